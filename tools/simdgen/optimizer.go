package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// eachVector emits a loop over `count` floats that moves the given pointers along.
func (set isa) eachVector(body func(), pointers ...reg.Register) {
	countDown(load("count"), set.vectorBytes/4, func() {
		body()
		for _, pointer := range pointers {
			ADDQ(U8(set.vectorBytes), pointer)
		}
	})
}

func (set isa) addScaled() {
	set.function("addScaled", "func(to, from *float32, count int, scale float32)")
	to, from, scale := load("to"), load("from"), set.broadcast("scale")
	set.eachVector(func() {
		sum := set.vector()
		VMOVUPS(at(to, 0), sum)
		VFMADD231PS(at(from, 0), scale, sum)
		VMOVUPS(sum, at(to, 0))
	}, to, from)
	leave()
}

func (set isa) adam() {
	set.function("adam", "func(weights, gradient, means, squares *float32, count int, beta1, rest1, beta2, rest2, rate, rootScale, epsilon float32)")
	weights, gradient, means, squares := load("weights"), load("gradient"), load("means"), load("squares")
	beta1, rest1, beta2, rest2 := set.broadcast("beta1"), set.broadcast("rest1"), set.broadcast("beta2"), set.broadcast("rest2")
	rate, rootScale, epsilon := set.broadcast("rate"), set.broadcast("rootScale"), set.broadcast("epsilon")

	const flushSubnormals = 0x8040 // MXCSR's FTZ and DAZ bits
	modes := AllocLocal(8)
	VSTMXCSR(modes)
	VSTMXCSR(modes.Offset(4))
	ORL(U32(flushSubnormals), modes.Offset(4))
	VLDMXCSR(modes.Offset(4))

	set.eachVector(func() {
		slope, mean, square, scratch := set.vector(), set.vector(), set.vector(), set.vector()
		VMOVUPS(at(gradient, 0), slope)
		VMULPS(at(means, 0), beta1, mean)
		VFMADD231PS(slope, rest1, mean)
		VMOVUPS(mean, at(means, 0))
		VMULPS(at(squares, 0), beta2, square)
		VMULPS(slope, rest2, scratch)
		VFMADD231PS(slope, scratch, square)
		VMOVUPS(square, at(squares, 0))
		VSQRTPS(square, square)
		VFMADD213PS(epsilon, rootScale, square)
		VDIVPS(square, mean, mean)
		VFNMADD213PS(at(weights, 0), rate, mean)
		VMOVUPS(mean, at(weights, 0))
	}, weights, gradient, means, squares)

	VLDMXCSR(modes)
	leave()
}
