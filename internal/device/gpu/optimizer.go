package gpu

import (
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/abi"
)

// This file launches kernels/learn/optimizer.cuh, with a thread for every few quads of the weights.

func optimizerBlocks(op device.SGD) int {
	return ceilDiv(op.Weights.Len(), quadFloats*abi.OptimizerQuads*abi.JobThreads)
}

// stepSize returns the job that reads the count of updates, and the arguments of the pass over the
// weights that follows it. That pass does not read the count, so the count can advance, and the next
// update can sample, without waiting for it.
func (d *Device) stepSize(op device.SGD, corrected bool) (task, abi.SGDArgs) {
	size := device.Make[abi.StepSize](d, 1)
	job := itemJob(1, abi.StepSizeArgs{Optimizer: op.Optimizer, Corrected: int(oneIf(corrected)), Updates: op.Updates, StepSize: size})
	return job, abi.SGDArgs{Size: op.Weights.Len(), StepSize: size.View(), Gradient: op.Gradient, Weights: op.Weights, Target: op.Target}
}

func (d *Device) sgd(op device.SGD) []task {
	size, args := d.stepSize(op, false)
	return []task{size, blockJob(optimizerBlocks(op), args)}
}

func (d *Device) adam(op device.Adam) []task {
	size, sgd := d.stepSize(op.SGD, true)
	args := abi.AdamArgs{SGD: sgd, Optimizer: op.Optimizer, Means: op.Means, Squares: op.Squares}
	return []task{size, blockJob(optimizerBlocks(op.SGD), args)}
}
