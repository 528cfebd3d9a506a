package abi

import "github.com/match3-sim/match3/internal/device"

// This file goes with kernels/nn/elementwise.cuh. Each job has an item for each quad of results.

//abi:item
type ELUArgs struct {
	Values device.Buffer[device.Activation]
}

//abi:item
type ELUGradientArgs struct {
	Values device.View[device.Activation]
	Grad   device.Buffer[device.ActivationGrad]
}

//abi:aligned
type Term = device.Term

// BlendArgs gives result r the terms from Starts[r] up to Starts[r+1].
//
//abi:item
type BlendArgs struct {
	In, Out int
	Starts  device.View[int32]
	Terms   device.View[Term]
	Input   device.View[device.Activation]
	Output  device.Buffer[device.Activation]
}
