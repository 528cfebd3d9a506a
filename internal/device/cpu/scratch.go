package cpu

import (
	"unsafe"

	"github.com/match3-sim/match3/internal/device"
)

// aligned returns zeroed memory that starts on a cache line.
func aligned(bytes int) []byte {
	const cacheLine = 64
	block := make([]byte, bytes+cacheLine)
	return block[-uintptr(unsafe.Pointer(&block[0]))%cacheLine:][:bytes]
}

// shared returns room for a copy of one of an operation's two operands. Operations run one at a
// time, so they all use the same.
func (d *Device) shared(operand, floats int) []float32 {
	if len(d.operands[operand]) < floats {
		d.operands[operand] = view[float32](d, device.Make[float32](d, floats))
		if d.err != nil {
			return nil
		}
	}
	return d.operands[operand][:floats]
}

// eachWithScratch is each for work that needs memory of its own, which holds anything at first. A
// thread always gets the same, so that it stays in its cache.
func (d *Device) eachWithScratch(count, floats int, work func(i int, scratch []float32)) {
	d.share(count, 1, func(thread, i, _ int) {
		if len(d.scratch[thread]) < floats {
			d.scratch[thread] = device.Cast[float32](aligned(floats * device.SizeOf[float32]()))
		}
		work(i, d.scratch[thread][:floats])
	})
}
