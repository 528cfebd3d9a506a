// Command gen writes package simd's assembly. It is a module of its own to keep avo out of the
// product's dependencies.
package main

import (
	"flag"
	"fmt"
	"log"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	cacheLine    = 64
	rowBytes     = 32 * 4
	segmentBytes = 3 * 4
	prefetchRows = 48
)

// isa is what differs between the instruction sets.
type isa struct {
	name        string
	vector      func() reg.VecVirtual
	vectorBytes int
	// productRows lists the heights of a product's register blocks, which are two vectors wide.
	productRows []int
	dotRows     int
	multiplyAdd func(...Op)
}

func main() {
	avx512 := isa{"AVX512", ZMM, 64, []int{12, 8, 4, 1}, 6, VFMADD231PS}
	avx2 := isa{"AVX2", YMM, 32, []int{6, 4, 2, 1}, 3, VFMADD231PS}
	bf16 := avx512
	bf16.name, bf16.multiplyAdd = "BF16", VPDPWSSD
	for _, set := range []isa{avx512, avx2, bf16} {
		set.product("product", 4, rowBytes)
		set.product("productTransposed", rowBytes, 4)
		for _, rows := range []int{1, set.dotRows} {
			set.dots(rows, 1)
			set.dots(rows, 4)
		}
	}
	for _, set := range []isa{avx512, avx2} {
		set.addScaled()
		set.adam()
		set.gather()
		set.spread()
		set.collect()
		set.expand()
		set.elu()
		set.blend()
	}
	// These move short or unaligned rows, so AVX-512 shares them.
	avx2.scatter()
	avx2.compress()
	avx2.turn()
	avx2.turnBack()
	// This one waits for memory.
	avx2.slope()
	bf16.pair()
	Generate()
	if err := encodeBF16(flag.Lookup("out").Value.String()); err != nil {
		log.Fatal(err)
	}
}

func (set isa) function(name, signature string) {
	TEXT(name+set.name, 0, signature)
	Pragma("noescape")
}

func (set isa) vectors(count int) []reg.VecVirtual {
	vectors := make([]reg.VecVirtual, count)
	for i := range vectors {
		vectors[i] = set.vector()
	}
	return vectors
}

func (set isa) broadcast(param string) reg.VecVirtual {
	vector := set.vector()
	VBROADCASTSS(address(param), vector)
	return vector
}

func address(param string) Mem {
	resolved, err := Param(param).Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

func load(param string) reg.Register { return Load(Param(param), GP64()) }

func at(base reg.Register, offset int) Mem { return Mem{Base: base, Disp: offset} }

func zero(vectors ...reg.VecVirtual) {
	for _, vector := range vectors {
		VXORPS(vector, vector, vector)
	}
}

var labels int

func newLabel(name string) string {
	labels++
	return fmt.Sprintf("%s%d", name, labels)
}

// countDown emits a loop that runs until the counter, which starts above zero, reaches it.
func countDown(counter reg.Register, step int, body func()) {
	top := newLabel("loop")
	Label(top)
	body()
	SUBQ(U8(step), counter)
	JG(LabelRef(top))
}

// when emits code that runs only if a register is not zero.
func when(value reg.Register, body func()) {
	skip := newLabel("skip")
	TESTQ(value, value)
	JZ(LabelRef(skip))
	body()
	Label(skip)
}

// eachSegment emits a loop that gives its body each segment's address, and pointers into a and b.
func eachSegment(a, b reg.Register, body func(segment, a, b reg.Register)) {
	segment, count := load("segments"), load("count")
	countDown(count, 1, func() {
		nextA, nextB := GP64(), GP64()
		MOVLQSX(at(segment, 0), nextA)
		MOVLQSX(at(segment, 4), nextB)
		LEAQ(Mem{Base: a, Index: nextA, Scale: 4}, nextA)
		LEAQ(Mem{Base: b, Index: nextB, Scale: 4}, nextB)
		body(segment, nextA, nextB)
		ADDQ(U8(segmentBytes), segment)
	})
}

func leave() {
	VZEROUPPER()
	RET()
}
