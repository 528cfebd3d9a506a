package cpu

import (
	"math"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu/simd"
)

const weightsPerTask = 1024 * lanes

// update runs a rule over the weights in parts, and refreshes the target when that is due.
func (d *Device) update(op device.SGD, rule func(number uint64, weights, gradient []float32, at int)) func() {
	weights, gradient, target := view[float32](d, op.Weights), view[float32](d, op.Gradient), view[float32](d, op.Target)
	updates := d.counter(op.Updates)
	return func() {
		number := *updates + 1
		d.parallel(len(weights), weightsPerTask, func(begin, end int) {
			rule(number, weights[begin:end], gradient[begin:end], begin)
			if op.Optimizer.TargetEvery > 0 && number%op.Optimizer.TargetEvery == 0 {
				copy(target[begin:end], weights[begin:end])
			}
		})
	}
}

func (d *Device) sgd(op device.SGD) func() {
	return d.update(op, func(number uint64, weights, gradient []float32, _ int) {
		d.kernels.AddScaled(weights, gradient, -op.Optimizer.RateAfter(number-1))
	})
}

func (d *Device) adam(op device.Adam) func() {
	means, squares, o := view[float32](d, op.Means), view[float32](d, op.Squares), op.Optimizer
	return d.update(op.SGD, func(number uint64, weights, gradient []float32, at int) {
		correction := func(beta float32) float64 { return 1 - math.Pow(float64(beta), float64(number)) }
		d.kernels.Adam(weights, gradient, means[at:], squares[at:], simd.AdamStep{
			Beta1: o.Beta1, Beta2: o.Beta2, Epsilon: o.Epsilon,
			Rate: o.RateAfter(number-1) / float32(correction(o.Beta1)), RootScale: float32(1 / math.Sqrt(correction(o.Beta2))),
		})
	})
}
