package abi

import "github.com/match3-sim/match3/internal/device"

// This file goes with kernels/learn/optimizer.cuh.

// OptimizerQuads is the number of quads of each array that a thread loads before it stores any, to
// keep memory busy.
const OptimizerQuads = 4

type Optimizer = device.Optimizer

// SGDArgs gives each thread OptimizerQuads quads of the weights, of which there are Size.
//
//abi:block
type SGDArgs struct {
	Size      int
	Optimizer Optimizer
	Updates   device.View[device.UpdateCount]
	Gradient  device.View[device.WeightGrad]
	Weights   device.Buffer[device.Weight]
	Target    device.Buffer[device.TargetWeight]
}

// Corrections are an update's rate and the scale of its root mean squares, with Adam's bias corrections.
type Corrections struct{ Rate, RootScale float32 }

// CorrectionsArgs has one item.
//
//abi:item
type CorrectionsArgs struct {
	Optimizer   Optimizer
	Updates     device.View[device.UpdateCount]
	Corrections device.Buffer[Corrections]
}

// AdamArgs shares the weights out as SGDArgs does.
//
//abi:block
type AdamArgs struct {
	SGD         SGDArgs
	Means       device.Buffer[device.FirstMoment]
	Squares     device.Buffer[device.SecondMoment]
	Corrections device.View[Corrections]
}
