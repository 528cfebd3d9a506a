//go:build !cgo

package cpu

import "github.com/match3-sim/match3/internal/device"

// planArrays knows no operations of its own here: without cgo there is no C library.
func (d *Device) planArrays(op device.Op) func() { return d.env(op) }
