package cpu

import "github.com/match3-sim/match3/internal/device"

// The C library's operations have no reference form: without cgo there is no C library.

func (d *Device) accept(op device.Accept) func() {
	work := d.Bind(op.Boards.Layout.Engine, d.batch(op.Boards).Accept(op))
	return func() { work(0, op.Boards.Count) }
}

func (d *Device) conclude(op device.Conclude) func() {
	work := d.Bind(op.Boards.Layout.Engine, d.batch(op.Boards).Conclude(op))
	return d.unlessRefused(op.Call.View(), func() { d.parallel(op.Boards.Count, grainOf(op.Boards), work) })
}

func (d *Device) deliver(op device.Deliver) func() {
	work := d.Bind(op.Boards.Layout.Engine, d.batch(op.Boards).Deliver(op))
	return d.unlessRefused(op.Call, func() { d.parallel(op.Boards.Count, grainOf(op.Boards), work) })
}

// unlessRefused skips an operation whenever Accept has refused its Call, if it has one.
func (d *Device) unlessRefused(call device.View[device.Call], operation func()) func() {
	if call.Len() == 0 {
		return operation
	}
	current := &view[device.Call](d, call)[0]
	return func() {
		if current.Refused == 0 {
			operation()
		}
	}
}
