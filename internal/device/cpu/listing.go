package cpu

import (
	"slices"

	"github.com/match3-sim/match3/internal/device/cpu/simd"
)

// blockFloats is as much of a dense operand as stays in the first cache.
const blockFloats = 6 << 10

// listing is a dense layer's sparse operand. A sum's terms are taken a block at a time, and the sums
// a group at a time; each group has, for each block, a list for each of its sums.
type listing struct {
	width, depth, blocks, groupSums int
	// find adds one group's lists for one block. It may use `lines`, room for a turned tile's block.
	find     func(group, block int, lines []float32, found *lister)
	products []simd.Sparse
	found    []lister
}

func (d *Device) newListing(terms, groups, groupSums int) *listing {
	l := &listing{width: d.kernels.GatherWidth, depth: roundUp(blockFloats/d.kernels.GatherWidth, lanes), groupSums: groupSums}
	l.blocks = ceilDiv(terms, l.depth)
	l.products, l.found = make([]simd.Sparse, groups*l.blocks), make([]lister, groups*l.blocks)
	room := d.shared(0, len(l.products)*l.room())
	if d.err == nil {
		for i := range l.products {
			l.products[i].Entries = entriesIn(item(room, i, l.room()))
		}
	}
	return l
}

func (l *listing) room() int { return 2*l.groupSums*l.depth + 2*simd.Step }

// product returns the product of a group's lists for a block, without its dense operand.
func (l *listing) product(group, block int, sums []float32, width int) simd.Sparse {
	p := l.products[group*l.blocks+block]
	p.Rows, p.Width = sums, width
	return p
}

func (d *Device) list(l *listing) {
	d.eachWithScratch(len(l.products), l.room()+lanes*l.depth, func(i int, scratch []float32) {
		found := &l.found[i]
		claim(&l.products[i])
		found.kernels, found.entries, found.lists = &d.kernels, entriesIn(scratch[:l.room()]), found.lists[:0]
		l.find(i/l.blocks, i%l.blocks, scratch[l.room():], found)
		copyByLength(&l.products[i], found)
	})
}

// claim writes to each cache line of the last entries. Other cores have read them, and giving them
// up takes so long that it is best started early.
func claim(p *simd.Sparse) {
	const perLine = 16
	for i := int32(0); len(p.Lists) > 0 && i < p.Lists[len(p.Lists)-1].End; i += perLine {
		p.Values[i], p.Places[i] = 0, 0
	}
}

// copyByLength puts the shorter lists first. The processor can then foresee where each ends, and a
// wrong guess costs it as much as five entries.
func copyByLength(to *simd.Sparse, from *lister) {
	const longest = 63
	var starts [longest + 2]int32
	for _, list := range from.lists {
		starts[min(list.End-list.Begin, longest)+1]++
	}
	for length := range longest {
		starts[length+1] += starts[length]
	}
	to.Lists = slices.Grow(to.Lists[:0], len(from.lists))[:len(from.lists)]
	for _, list := range from.lists {
		start := &starts[min(list.End-list.Begin, longest)]
		to.Lists[*start] = list
		*start++
	}
	// The entries follow, so that they are read in order. Each copy may overshoot.
	const step = simd.Step
	end := int32(0)
	for i, list := range to.Lists {
		to.Lists[i].Begin, to.Lists[i].End = end, end+list.End-list.Begin
		for at := list.Begin; at < list.End; at, end = at+step, end+step {
			values, places := [step]float32(from.entries.Values[at:]), [step]int32(from.entries.Places[at:])
			*(*[step]float32)(to.Values[end:]), *(*[step]int32)(to.Places[end:]) = values, places
		}
		end = to.Lists[i].End
	}
}
