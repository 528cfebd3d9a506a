package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These are for AVX2. They go through the rows in order, eight at a time, since those come from
// beyond the second cache and the lines do not.
const turnRows = 8

// turning emits a turn. For each block of rows it calls `eight` for each eight lanes, with a
// function that finds one of their lines.
func (set isa) turning(name string, eight func(rows, gate Mem, line func(i int) Mem)) {
	set.function(name, "func(rows, lines, gate *float32, count, stride, ahead int, relu bool)")
	rows, lines, gate, stride, threeStrides := load("rows"), load("lines"), load("gate"), load("stride"), GP64()
	SHLQ(U8(2), stride)
	LEAQ(Mem{Base: stride, Index: stride, Scale: 2}, threeStrides)
	ahead := load("ahead")
	TESTQ(gate, gate)
	CMOVQEQ(rows, gate)
	countDown(load("count"), turnRows, func() {
		halves := [2]reg.Register{GP64(), GP64()}
		MOVQ(lines, halves[0])
		for quarter := range 4 {
			for offset := 0; offset < 2*rowBytes; offset += cacheLine {
				for _, base := range []reg.Register{rows, gate} {
					PREFETCHT1(Mem{Base: base, Index: ahead, Scale: 4, Disp: 2*quarter*rowBytes + offset})
				}
			}
			LEAQ(Mem{Base: halves[0], Index: stride, Scale: 4}, halves[1])
			eight(at(rows, quarter*set.vectorBytes), at(gate, quarter*set.vectorBytes), func(i int) Mem {
				base := halves[i/4]
				return [...]Mem{{Base: base}, {Base: base, Index: stride, Scale: 1}, {Base: base, Index: stride, Scale: 2}, {Base: base, Index: threeStrides, Scale: 1}}[i%4]
			})
			LEAQ(Mem{Base: halves[0], Index: stride, Scale: 8}, halves[0])
		}
		ADDQ(U32(turnRows*rowBytes), rows)
		ADDQ(U32(turnRows*rowBytes), gate)
		ADDQ(U8(turnRows*4), lines)
	})
	leave()
}

// transposed loads an 8 × 8 and returns its columns. Each half of a register turns a 4 × 4.
func (set isa) transposed(row func(i int) Mem) (columns []reg.VecVirtual) {
	for offset := 0; offset < set.vectorBytes; offset += 16 {
		in := set.vectors(4)
		for i, vector := range in {
			VBROADCASTF128(row(i).Offset(offset), vector)
			VINSERTF128(U8(1), row(i+4).Offset(offset), vector, vector)
		}
		for _, interleave := range []func(...Op){VUNPCKLPS, VUNPCKHPS} {
			first, second := set.operate(interleave, in[0], in[1]), set.operate(interleave, in[2], in[3])
			columns = append(columns, set.operate(VUNPCKLPD, first, second), set.operate(VUNPCKHPD, first, second))
		}
	}
	return columns
}

func (set isa) turn() {
	set.turning("turn", func(rows, _ Mem, line func(int) Mem) {
		for i, column := range set.transposed(func(i int) Mem { return rows.Offset(i * rowBytes) }) {
			VMOVUPS(column, line(i))
		}
	})
}

func (set isa) turnBack() {
	set.turning("turnBack", func(rows, gate Mem, line func(int) Mem) {
		columns := set.transposed(line)
		set.rectify(columns, load("gate"), func(i int) Mem { return gate.Offset(i * rowBytes) })
		for i, column := range columns {
			VMOVUPS(column, rows.Offset(i*rowBytes))
		}
	})
}
