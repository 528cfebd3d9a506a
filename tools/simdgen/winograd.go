package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const sliceBytes = 3 * 8

func (set isa) constant(value float32) reg.VecVirtual {
	bits, vector := GP32(), set.vector()
	MOVL(U32(math.Float32bits(value)), bits)
	VMOVD(bits, vector.AsX())
	VBROADCASTSS(vector.AsX(), vector)
	return vector
}

// operate emits a three-operand instruction into a new register.
func (set isa) operate(instruction func(...Op), a, b reg.VecVirtual) reg.VecVirtual {
	result := set.vector()
	instruction(b, a, result)
	return result
}

func (set isa) plus(a, b reg.VecVirtual) reg.VecVirtual  { return set.operate(VADDPS, a, b) }
func (set isa) minus(a, b reg.VecVirtual) reg.VecVirtual { return set.operate(VSUBPS, a, b) }

// plusScaled returns a + scale·b.
func (set isa) plusScaled(a, scale, b reg.VecVirtual) reg.VecVirtual {
	result := set.vector()
	VMOVAPS(a, result)
	VFMADD231PS(b, scale, result)
	return result
}

// transform emits a loop that turns a vector from each input line into one for each output.
func (set isa) transform(inputs, outputs int, body func(in []reg.VecVirtual, store func(int, reg.VecVirtual))) {
	lines := func(param string, count int) (pointers []reg.Register) {
		array := load(param)
		for i := range count {
			pointers = append(pointers, GP64())
			MOVQ(at(array, i*sliceBytes), pointers[i])
		}
		return pointers
	}
	from, to, offset := lines("from", inputs), lines("to", outputs), GP64()
	XORQ(offset, offset)
	top := newLabel("loop")
	Label(top)
	in := set.vectors(len(from))
	for i, line := range from {
		VMOVUPS(Mem{Base: line, Index: offset, Scale: 4}, in[i])
	}
	body(in, func(i int, value reg.VecVirtual) { VMOVUPS(value, Mem{Base: to[i], Index: offset, Scale: 4}) })
	ADDQ(U8(set.vectorBytes/4), offset)
	CMPQ(offset, address("count"))
	JL(LabelRef(top))
	leave()
}

func (set isa) spread() {
	set.function("spread", "func(to, from *[6][]float32, count int)")
	two, four, minusTwo, minusFour := set.constant(2), set.constant(4), set.constant(-2), set.constant(-4)
	set.transform(6, 6, func(d []reg.VecVirtual, store func(int, reg.VecVirtual)) {
		even1, odd1 := set.plusScaled(d[4], minusFour, d[2]), set.plusScaled(d[3], minusFour, d[1])
		store(1, set.plus(even1, odd1))
		store(2, set.minus(even1, odd1))
		even2, odd2 := set.minus(d[4], d[2]), set.minus(d[3], d[1])
		store(3, set.plusScaled(even2, two, odd2))
		store(4, set.plusScaled(even2, minusTwo, odd2))
		store(0, set.plusScaled(even2, four, set.minus(d[0], d[2])))
		store(5, set.plusScaled(set.minus(d[5], d[3]), minusFour, odd2))
	})
}

func (set isa) collect() {
	set.function("collect", "func(to, from *[6][]float32, count int, floor float32)")
	two, four, eight, floor := set.constant(2), set.constant(4), set.constant(8), set.broadcast("floor")
	set.transform(6, 4, func(m []reg.VecVirtual, store func(int, reg.VecVirtual)) {
		// In this order a NaN gets through.
		raise := func(i int, value reg.VecVirtual) { store(i, set.operate(VMAXPS, floor, value)) }
		even1, odd1, even2, odd2 := set.plus(m[1], m[2]), set.minus(m[1], m[2]), set.plus(m[3], m[4]), set.minus(m[3], m[4])
		raise(0, set.plus(set.plus(m[0], even1), even2))
		raise(1, set.plusScaled(odd1, two, odd2))
		raise(2, set.plusScaled(even1, four, even2))
		raise(3, set.plusScaled(set.plus(m[5], odd1), eight, odd2))
	})
}

func (set isa) expand() {
	set.function("expand", "func(to, from *[6][]float32, count int)")
	two, four, minusTwo := set.constant(2), set.constant(4), set.constant(-2)
	set.transform(4, 6, func(y []reg.VecVirtual, store func(int, reg.VecVirtual)) {
		even1, odd1, even2, odd2 := set.plus(y[0], y[2]), set.plus(y[1], y[3]), set.plusScaled(y[0], four, y[2]), set.plusScaled(y[1], four, y[3])
		store(0, y[0])
		store(1, set.plus(even1, odd1))
		store(2, set.minus(even1, odd1))
		store(3, set.plusScaled(even2, two, odd2))
		store(4, set.plusScaled(even2, minusTwo, odd2))
		store(5, y[3])
	})
}
