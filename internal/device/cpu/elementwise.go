package cpu

import (
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu/simd"
)

const valuesPerTask = 512 * lanes

func (d *Device) elu(op device.ELU) func() {
	values := view[float32](d, op.Values)
	return func() {
		d.parallel(len(values), valuesPerTask, func(begin, end int) { d.kernels.ELU(values[begin:end]) })
	}
}

func (d *Device) eluGradient(op device.ELUGradient) func() {
	values, gradient := view[float32](d, op.Values), view[float32](d, op.Grad)
	return func() {
		d.parallel(len(values), valuesPerTask, func(begin, end int) { d.kernels.Slope(gradient[begin:end], values[begin:end], 1) })
	}
}

func (d *Device) blend(op device.Blend) func() {
	input, output, terms := view[float32](d, op.Input), view[float32](d, op.Output), device.Cast[simd.Term](op.Terms)
	return func() {
		d.each(op.Tiles, 1, func(tile int) {
			d.kernels.Blend(item(output, tile, op.Out*lanes), item(input, tile, op.In*lanes), terms)
		})
	}
}
