package cpu

import "github.com/match3-sim/match3/internal/device"

// The C library's operations have no reference form: without cgo there is no C library.

func (d *Device) accept(op device.Accept) func() {
	work := d.Bind(op.Boards.Layout.Engine, d.batch(op.Boards).Accept(op))
	return func() { work(0, op.Boards.Count) }
}

func (d *Device) conclude(op device.Conclude) func() {
	work := d.Bind(op.Boards.Layout.Engine, d.batch(op.Boards).Conclude(op))
	return func() { d.parallel(op.Boards.Count, grainOf(op.Boards), work) }
}

func (d *Device) deliver(op device.Deliver) func() {
	work := d.Bind(op.Boards.Layout.Engine, d.batch(op.Boards).Deliver(op))
	return func() { d.parallel(op.Boards.Count, grainOf(op.Boards), work) }
}
