package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// product emits simd.Product for one order of A, given as the bytes between rows and between terms.
func (set isa) product(name string, rowStep, termStep int) {
	set.function(name, "func(c, a, b *float32, segments *int32, count, rows int, bias, gate *float32, accumulate, relu bool)")
	c, a, rows, bias, gate := load("c"), load("a"), load("rows"), load("bias"), load("gate")
	for _, height := range set.productRows {
		top, next := newLabel("block"), newLabel("smaller")
		Label(top)
		CMPQ(rows, U8(height))
		JL(LabelRef(next))
		for offset := 0; offset < rowBytes; offset += 2 * set.vectorBytes {
			block := productBlock{set, set.vectors(2 * height), offset}
			block.start(c, bias, gate)
			block.add(a, rowStep, termStep)
			block.finish(c, gate)
		}
		ADDQ(U32(height*rowBytes), c)
		ADDQ(U32(height*rowStep), a)
		when(bias, func() { ADDQ(U32(height*4), bias) })
		when(gate, func() { ADDQ(U32(height*rowBytes), gate) })
		SUBQ(U8(height), rows)
		JMP(LabelRef(top))
		Label(next)
	}
	leave()
}

// productBlock holds two vectors of each of some rows of C, starting `offset` bytes into the rows.
type productBlock struct {
	isa
	sums   []reg.VecVirtual
	offset int
}

func (p productBlock) place(base reg.Register, sum int) Mem {
	return at(base, sum/2*rowBytes+p.offset+sum%2*p.vectorBytes)
}

func (p productBlock) start(c, bias, gate reg.Register) {
	// What finish needs arrives from memory while the sums are made.
	prefetch := func(base reg.Register) {
		for i := 0; i < len(p.sums); i += cacheLine / p.vectorBytes {
			PREFETCHT0(p.place(base, i))
		}
	}
	prefetch(c)
	when(gate, func() { prefetch(gate) })
	zero(p.sums...)
	when(load("accumulate"), func() {
		for i, sum := range p.sums {
			VMOVUPS(p.place(c, i), sum)
		}
	})
	when(bias, func() {
		for i, sum := range p.sums {
			VBROADCASTSS(at(bias, i/2*4), sum)
		}
	})
}

func (p productBlock) add(a reg.Register, rowStep, termStep int) {
	eachSegment(a, load("b"), func(segment, a, b reg.Register) {
		depth := GP64()
		MOVLQSX(at(segment, 8), depth)
		countDown(depth, 1, func() {
			row, scale := p.vectors(2), p.vector()
			VMOVUPS(p.place(b, 0), row[0])
			VMOVUPS(p.place(b, 1), row[1])
			for i, sum := range p.sums {
				if i%2 == 0 {
					VBROADCASTSS(at(a, i/2*rowStep), scale)
				}
				p.multiplyAdd(row[i%2], scale, sum)
			}
			// B is read in order, past this segment too, and mostly from beyond the second cache.
			for i := 0; i < 2; i += cacheLine / p.vectorBytes {
				PREFETCHT0(p.place(b, i).Offset(prefetchRows * rowBytes))
			}
			ADDQ(U32(termStep), a)
			ADDQ(U32(rowBytes), b)
		})
	})
}

// rectify emits the ReLU if that parameter is set, and the gate if there is one.
func (set isa) rectify(sums []reg.VecVirtual, gate reg.Register, gateOf func(sum int) Mem) {
	zeros := set.vector()
	zero(zeros)
	when(load("relu"), func() {
		for _, sum := range sums {
			// In this order a NaN gets through to the loss, where it stops the run.
			VMAXPS(sum, zeros, sum)
		}
	})
	when(gate, func() {
		const lessThan = 0x11
		for i, sum := range sums {
			if set.vectorBytes == 64 {
				open := K()
				VCMPPS(U8(lessThan), gateOf(i), zeros, open)
				VMOVAPS_Z(sum, open, sum)
			} else {
				open := set.vector()
				VCMPPS(U8(lessThan), gateOf(i), zeros, open)
				VANDPS(open, sum, sum)
			}
		}
	})
}

func (p productBlock) finish(c, gate reg.Register) {
	p.rectify(p.sums, gate, func(i int) Mem { return p.place(gate, i) })
	for i, sum := range p.sums {
		VMOVUPS(sum, p.place(c, i))
	}
}

// dots emits simd.Dots for a block of exactly rows × cols, where cols is 1 or 4.
func (set isa) dots(rows, cols int) {
	set.function(fmt.Sprintf("dots%dx%d", rows, cols), "func(c, a, b *float32, segments *int32, count int)")
	sums := set.vectors(rows * cols)
	zero(sums...)
	eachSegment(load("a"), load("b"), func(_, a, b reg.Register) {
		for offset := 0; offset < rowBytes; offset += set.vectorBytes {
			left, right := set.vectors(rows), set.vector()
			for r, vector := range left {
				VMOVUPS(at(a, r*rowBytes+offset), vector)
			}
			for c := range cols {
				VMOVUPS(at(b, c*rowBytes+offset), right)
				for r, vector := range left {
					set.multiplyAdd(vector, right, sums[r*cols+c])
				}
			}
		}
	})

	// VHADDPS reaches only the first 16 registers, so the sums are folded on the stack.
	spilled := AllocLocal(len(sums) * 32)
	for i, sum := range sums {
		if set.vectorBytes == 64 {
			upper := YMM()
			VEXTRACTF32X8(U8(1), sum, upper)
			VADDPS(upper, sum.AsY(), sum.AsY())
		}
		VMOVUPS(sum.AsY(), spilled.Offset(i*32))
	}
	c := load("c")
	for r := range rows {
		sum := func(col int) Mem { return spilled.Offset((r*cols + col%cols) * 32) }
		VMOVUPS(sum(0), reg.Y0)
		VMOVUPS(sum(2), reg.Y1)
		VHADDPS(sum(1), reg.Y0, reg.Y0)
		VHADDPS(sum(3), reg.Y1, reg.Y1)
		VHADDPS(reg.Y1, reg.Y0, reg.Y0)
		VEXTRACTF128(U8(1), reg.Y0, reg.X1)
		VADDPS(reg.X1, reg.X0, reg.X0)
		if cols == 4 {
			VMOVUPS(reg.X0, at(c, r*rowBytes))
		} else {
			VMOVSS(reg.X0, at(c, r*rowBytes))
		}
	}
	leave()
}
