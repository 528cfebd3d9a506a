package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	// maxSparseVectors is the widest row that a sparse product keeps in registers.
	maxSparseVectors = 12
	listBytes        = 3 * 4
)

// sparse emits a product with a loop over lists for each width. It loads a list's row, gives
// `entry` each vector of it with its partner in the dense operand, and stores the row if asked to.
func (set isa) sparse(name string, stores bool, entry func(held, value reg.VecVirtual, dense Mem)) {
	set.function(name, "func(rows, dense, values *float32, places, lists *int32, count, vectors, rowStep int, ahead *float32)")
	rows, base, values, places, lists := load("rows"), load("dense"), load("values"), load("places"), load("lists")
	count, rowStep, ahead := load("count"), load("rowStep"), load("ahead")
	for width := maxSparseVectors; width > 0; width-- {
		narrower := newLabel("narrower")
		CMPQ(address("vectors"), U8(width))
		JNE(LabelRef(narrower))
		countDown(count, 1, func() {
			next, row, held, top := GP64(), GP64(), set.vectors(width), newLabel("entry")
			MOVLQSX(at(lists, 0), next)
			MOVLQSX(at(lists, 8), row)
			LEAQ(Mem{Base: rows, Index: row, Scale: 4}, row)
			for i, vector := range held {
				VMOVUPS(at(row, i*set.vectorBytes), vector)
			}
			PREFETCHT1(at(ahead, 0))
			PREFETCHT1(at(ahead, cacheLine))
			Label(top)
			value, dense := set.vector(), GP64()
			MOVLQSX(Mem{Base: places, Index: next, Scale: 4}, dense)
			VBROADCASTSS(Mem{Base: values, Index: next, Scale: 4}, value)
			LEAQ(Mem{Base: base, Index: dense, Scale: 4}, dense)
			for i, vector := range held {
				if i > 0 && i*set.vectorBytes%rowBytes == 0 {
					LEAQ(Mem{Base: dense, Index: rowStep, Scale: 4}, dense)
				}
				entry(vector, value, at(dense, i*set.vectorBytes%rowBytes))
			}
			INCQ(next)
			CMPL(next.As32(), at(lists, 4))
			JL(LabelRef(top))
			for i := 0; stores && i < width; i++ {
				VMOVUPS(held[i], at(row, i*set.vectorBytes))
			}
			ADDQ(U8(listBytes), lists)
			ADDQ(U32(rowBytes), ahead)
		})
		Label(narrower)
	}
	leave()
}

func (set isa) gather() {
	set.sparse("gather", true, func(sum, value reg.VecVirtual, dense Mem) { VFMADD231PS(dense, value, sum) })
}

func (set isa) scatter() {
	set.sparse("scatter", false, func(held, value reg.VecVirtual, dense Mem) {
		sum := set.vector()
		VMOVUPS(dense, sum)
		VFMADD231PS(held, value, sum)
		VMOVUPS(sum, dense)
	})
}

// compress is for AVX2. `orders` has, for each set of eight bits, their indexes, a byte each.
func (set isa) compress() {
	set.function("compress", "func(values *float32, toPlaces *int32, from *float32, places, ends *int32, orders *uint64, at, count, step, rows, width, stride int)")
	values, toPlaces, first, ends, orders, end := load("values"), load("toPlaces"), load("from"), load("ends"), load("orders"), GP64()
	Load(Param("at"), end)
	zeros := set.vector()
	zero(zeros)
	compressVector := func(from, places reg.Register) {
		const notEqualOrNaN = 0x04
		value, order, moved, kept := set.vector(), set.vector(), set.vector(), GP64()
		VMOVUPS(at(from, 0), value)
		VCMPPS(U8(notEqualOrNaN), zeros, value, order)
		VMOVMSKPS(order, kept.As32())
		VPMOVZXBD(Mem{Base: orders, Index: kept, Scale: 8}, order)
		VPERMPS(value, order, moved)
		VMOVUPS(moved, Mem{Base: values, Index: end, Scale: 4})
		VPERMD(at(places, 0), order, moved)
		VMOVUPS(moved, Mem{Base: toPlaces, Index: end, Scale: 4})
		POPCNTQ(kept, kept)
		ADDQ(kept, end)
	}
	countDown(load("count"), 1, func() {
		row, places := GP64(), load("places")
		MOVQ(first, row)
		countDown(load("rows"), 1, func() {
			from := GP64()
			MOVQ(row, from)
			// The next list is mostly of the next rows.
			PREFETCHT0(at(row, rowBytes))
			PREFETCHT0(at(row, rowBytes+cacheLine))
			countDown(load("width"), set.vectorBytes/4, func() {
				compressVector(from, places)
				ADDQ(U8(set.vectorBytes), from)
				ADDQ(U8(set.vectorBytes), places)
			})
			LEAQ(Mem{Base: row, Index: load("stride"), Scale: 4}, row)
		})
		MOVL(end.As32(), at(ends, 0))
		ADDQ(U8(4), ends)
		LEAQ(Mem{Base: first, Index: load("step"), Scale: 4}, first)
	})
	leave()
}
