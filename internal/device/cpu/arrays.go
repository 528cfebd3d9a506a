//go:build cgo

package cpu

// #include "arrays.h"
import "C"

import (
	"unsafe"

	"github.com/match3-sim/match3/internal/device"
)

// planArrays plans the C library's operations, and passes on any other.
func (d *Device) planArrays(op device.Op) func() {
	at := func(b device.Region) unsafe.Pointer { return unsafe.Pointer(&view[byte](d, b)[0]) }
	switch op := op.(type) {
	case device.Accept:
		return func() {
			C.m3_accept(C.int64_t(op.Boards.Count), C.int(op.Boards.Layout.Actions()), at(op.Actions), at(op.Call))
		}
	case device.Conclude:
		b, level := op.Boards, op.Boards.Layout.Data()
		work := func(begin, end int) {
			C.m3_conclude(C.int(b.Layout.Engine), C.int64_t(begin), C.int64_t(end), C.int64_t(b.Count), C.int(op.MaxIllegal),
				unsafe.Pointer(&level), at(op.Series), at(b.Buffer), at(op.Progress), at(op.Outcomes), at(op.Streaks), at(op.Call))
		}
		return func() { d.parallel(b.Count, boardsPerTask, work) }
	case device.Deliver:
		b, level := op.Boards, op.Boards.Layout.Data()
		variant, compact := C.int(d.envVariant()), map[bool]C.int{true: 1}[op.Compact]
		work := func(begin, end int) {
			C.m3_deliver(C.int(b.Layout.Engine), variant, compact, C.int64_t(begin), C.int64_t(end),
				unsafe.Pointer(&level), at(b.Buffer), at(op.Outcomes), at(op.Call))
		}
		return func() { d.parallel(b.Count, boardsPerTask, work) }
	default:
		return d.env(op)
	}
}
