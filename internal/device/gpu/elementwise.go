package gpu

import (
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/abi"
)

// This file launches kernels/nn/elementwise.cuh, with a thread for each quad of results.

// quadFloats is the number of floats that one 16-byte access moves.
const quadFloats = 4

func elu(op device.ELU) task {
	return itemJob(op.Values.Len()/quadFloats, abi.ELUArgs{Values: op.Values})
}

func eluGradient(op device.ELUGradient) task {
	return itemJob(op.Values.Len()/quadFloats, abi.ELUGradientArgs{Values: op.Values, Grad: op.Grad})
}

func (d *Device) blend(op device.Blend) task {
	return itemJob(op.Tiles*op.Out*device.Lanes/quadFloats, abi.BlendArgs{
		In: op.In, Out: op.Out, Starts: constant(d, resultStarts(op.Terms)...), Terms: constant(d, op.Terms...),
		Input: op.Input, Output: op.Output,
	})
}

// resultStarts returns the index of each result's first term, and then the number of terms.
func resultStarts(terms []device.Term) []int32 {
	starts := []int32{0}
	for i, term := range terms {
		if term.Last == 1 {
			starts = append(starts, int32(i+1))
		}
	}
	return starts
}
