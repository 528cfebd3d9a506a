package cpu

import (
	"slices"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu/simd"
)

// Most of a trained network's ReLUs are closed on any one sample, so most of its activations and
// their gradients are zero. A sparse product lists the rest, and works on those alone. It adds rows
// that lie along channels, so it first turns its other operand to have the sample vary slowest.

// A sparse product does a half to a third as many multiplications a second as a full one, and bf16
// or Winograd's form makes the full one twice as quick. These are the shares of values not zero up to which it is the faster.
const (
	sparseLimit      = 0.4
	sparseLimitQuick = 0.2
)

// whenSparse returns a function that looks at an operand, whose tiles are `stride` apart and hold
// `rows` rows each, and runs the faster product. The choice depends on the values alone.
func whenSparse(operand []float32, tiles, rows, stride int, quick bool, sparse, full func()) func() {
	const probes = 512
	limit := sparseLimit
	if quick {
		limit = sparseLimitQuick
	}
	return func() {
		found := 0
		for probe := range uint32(probes) {
			// Steps of the golden ratio spread evenly over channels and cells of any number.
			row := int(uint64(probe*0x9e3779b9) * uint64(rows) >> 32)
			if operand[int(probe)/lanes%tiles*stride+row*lanes+int(probe)%lanes] != 0 {
				found++
			}
		}
		if float64(found) <= limit*probes {
			sparse()
		} else {
			full()
		}
	}
}

// entriesIn keeps entries in a room of two floats for each.
func entriesIn(room []float32) simd.Entries {
	return simd.Entries{Values: room[:len(room)/2], Places: device.Cast[int32](room[len(room)/2:])}
}

// lister collects lists, leaving out the empty ones.
type lister struct {
	kernels *simd.Kernels
	entries simd.Entries
	lists   []simd.List
	ends    []int32
}

// add makes c's lists. They go with the rows from `first` on, which are `width` apart.
func (l *lister) add(c simd.Compress, first, width int) {
	if len(l.lists) > 0 {
		c.At = int(l.lists[len(l.lists)-1].End)
	}
	l.ends = slices.Grow(l.ends[:0], c.Count)[:c.Count]
	c.To, c.Ends = l.entries, l.ends
	l.kernels.Compress(c)
	begin := int32(c.At)
	for i, end := range l.ends {
		if end > begin {
			l.lists = append(l.lists, simd.List{Begin: begin, End: end, Row: int32((first + i) * width)})
		}
		begin = end
	}
}

// multiples returns 0, step, 2·step and so on.
func multiples(count, step int) []int32 {
	places := make([]int32, count)
	for i := range places {
		places[i] = int32(i * step)
	}
	return places
}
