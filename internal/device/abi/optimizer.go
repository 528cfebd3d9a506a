package abi

import "github.com/match3-sim/match3/internal/device"

// This file goes with kernels/learn/optimizer.cuh.

// OptimizerQuads is the number of quads of each array that a thread loads before it stores any, to
// keep memory busy.
const OptimizerQuads = 4

type Optimizer = device.Optimizer

// StepSize is what one update takes from the count of earlier ones. With Adam, Rate and RootScale
// include its bias corrections. RenewsTarget is 1 if the target network is due for a copy.
//
//abi:aligned
type StepSize struct {
	Rate, RootScale float32
	RenewsTarget    int32
	_               int32
}

// StepSizeArgs has one item. Corrected is 1 for Adam.
//
//abi:item
type StepSizeArgs struct {
	Optimizer Optimizer
	Corrected int
	Updates   device.View[device.UpdateCount]
	StepSize  device.Buffer[StepSize]
}

// SGDArgs gives each thread OptimizerQuads quads of the weights, of which there are Size.
//
//abi:block
type SGDArgs struct {
	Size     int
	StepSize device.View[StepSize]
	Gradient device.View[device.WeightGrad]
	Weights  device.Buffer[device.Weight]
	Target   device.Buffer[device.TargetWeight]
}

// AdamArgs shares the weights out as SGDArgs does.
//
//abi:block
type AdamArgs struct {
	SGD       SGDArgs
	Optimizer Optimizer
	Means     device.Buffer[device.FirstMoment]
	Squares   device.Buffer[device.SecondMoment]
}
