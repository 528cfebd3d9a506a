package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// elu emits max(x, 0) + e^min(x, 0) − 1. With x = n·ln 2 + r, the second part is
// 2ⁿ·(e^r − 1) + (2ⁿ − 1), which keeps its digits near 0.
func (set isa) elu() {
	set.function("elu", "func(values *float32, count int)")
	values := load("values")
	zeros, one, lowest := set.constant(0), set.constant(1), set.constant(-30)
	log2E, minusLn2 := set.constant(math.Log2E), set.constant(-math.Ln2)
	var taylor []reg.VecVirtual
	for _, factorial := range []float32{720, 120, 24, 6, 2} {
		taylor = append(taylor, set.constant(1/factorial))
	}
	set.eachVector(func() {
		x, n := set.vector(), set.vector()
		VMOVUPS(at(values, 0), x)
		r := set.operate(VMAXPS, set.operate(VMINPS, x, zeros), lowest)
		VCVTPS2DQ(set.operate(VMULPS, r, log2E), n)
		power := set.vector()
		VPSLLD(U8(23), n, power)
		VPADDD(one, power, power)
		VCVTDQ2PS(n, n)
		VFMADD231PS(minusLn2, n, r)
		series := set.plusScaled(taylor[1], taylor[0], r)
		for _, term := range append(taylor[2:], one) {
			VFMADD213PS(term, r, series)
		}
		VMULPS(r, series, series)
		VFMADD213PS(set.minus(power, one), power, series)
		// In this order a NaN gets through.
		VMOVUPS(set.plus(set.operate(VMAXPS, zeros, x), series), at(values, 0))
	}, values)
	leave()
}

func (set isa) slope() {
	set.function("slope", "func(gradient, outputs *float32, count int, shift float32)")
	gradient, outputs := load("gradient"), load("outputs")
	zeros, one, shift := set.constant(0), set.constant(1), set.broadcast("shift")
	set.eachVector(func() {
		const lessThan = 0x11
		output, open := set.vector(), set.vector()
		VMOVUPS(at(outputs, 0), output)
		VCMPPS(U8(lessThan), output, zeros, open)
		slope := set.operate(VMAXPS, zeros, set.plus(output, shift))
		VBLENDVPS(open, one, slope, slope)
		VMULPS(at(gradient, 0), slope, slope)
		VMOVUPS(slope, at(gradient, 0))
	}, gradient, outputs)
	leave()
}

func (set isa) blend() {
	const termBytes = 4 * 4
	set.function("blend", "func(to, from *float32, terms *int32, count int)")
	to, from, term := load("to"), load("from"), load("terms")
	sums := set.vectors(rowBytes / set.vectorBytes)
	zero(sums...)
	rowAt := func(field int) reg.Register {
		row := GP64()
		MOVLQSX(at(term, 4*field), row)
		IMUL3Q(U32(rowBytes), row, row)
		ADDQ(from, row)
		return row
	}
	countDown(load("count"), 1, func() {
		weight, factors, row := set.vector(), set.vectors(len(sums)), rowAt(1)
		VBROADCASTSS(at(term, 12), weight)
		for i, factor := range factors {
			VMOVUPS(at(row, i*set.vectorBytes), factor)
		}
		single, more := newLabel("single"), newLabel("more")
		CMPL(at(term, 8), U8(0))
		JL(LabelRef(single))
		partner := rowAt(2)
		for i, factor := range factors {
			VMULPS(at(partner, i*set.vectorBytes), factor, factor)
		}
		Label(single)
		for i, factor := range factors {
			VFMADD231PS(factor, weight, sums[i])
		}
		CMPL(at(term, 0), U8(0))
		JE(LabelRef(more))
		for i, sum := range sums {
			VMOVUPS(sum, at(to, i*set.vectorBytes))
		}
		zero(sums...)
		ADDQ(U32(rowBytes), to)
		Label(more)
		ADDQ(U8(termBytes), term)
	})
	leave()
}
