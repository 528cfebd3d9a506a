package gpu

import (
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/abi"
)

// This file launches kernels/learn/optimizer.cuh, with a thread for every few quads of the weights.

func optimizerBlocks(op device.SGD) int {
	return ceilDiv(op.Weights.Len(), quadFloats*abi.OptimizerQuads*abi.JobThreads)
}

func sgdArgs(op device.SGD) abi.SGDArgs {
	return abi.SGDArgs{
		Size: op.Weights.Len(), Optimizer: op.Optimizer,
		Updates: op.Updates, Gradient: op.Gradient, Weights: op.Weights, Target: op.Target,
	}
}

func sgd(op device.SGD) task { return blockJob(optimizerBlocks(op), sgdArgs(op)) }

func (d *Device) adam(op device.Adam) []task {
	corrections := device.Make[abi.Corrections](d, 1)
	return []task{
		itemJob(1, abi.CorrectionsArgs{Optimizer: op.Optimizer, Updates: op.Updates, Corrections: corrections}),
		blockJob(optimizerBlocks(op.SGD), abi.AdamArgs{
			SGD: sgdArgs(op.SGD), Means: op.Means, Squares: op.Squares, Corrections: corrections.View(),
		}),
	}
}
