package abi

import "github.com/match3-sim/match3/internal/device"

// This file goes with kernels/nn/layer.cuh.

// Divisor divides numbers below 2³¹ by a multiplication.
type Divisor struct{ Value, Magic, Shift uint32 }

// Layer is a layer's shape. Strides are in floats, and PaddedOut is a multiple of 4.
type Layer struct {
	Rows, Cols, Size, In, PaddedOut, Images Divisor
	Out, FanIn, Places                      int32
	InputStride, OutputStride               uint32
	ReLU, InputReLU                         int32
}

//abi:block
type ForwardArgs struct {
	Tiling
	Layer   Layer
	Weights device.View[device.Weight]
	Input   device.View[device.Activation]
	Output  device.Buffer[device.Activation]
}

//abi:block
type InputGradientArgs struct {
	Tiling
	Layer      Layer
	Weights    device.View[device.Weight]
	Input      device.View[device.Activation]
	OutputGrad device.View[device.ActivationGrad]
	InputGrad  device.Buffer[device.ActivationGrad]
}

//abi:block
type WeightGradientArgs struct {
	Tiling
	Layer      Layer
	Input      device.View[device.Activation]
	OutputGrad device.View[device.ActivationGrad]
	WeightGrad device.Buffer[device.WeightGrad]
}
