package abi

import "github.com/match3-sim/match3/internal/device"

// This file goes with kernels/nn/layer.cuh and gemm.cuh.

// A warp works on a Tile × Tile part of a product, in steps StepDepth deep.
const (
	Tile      = 32
	StepDepth = 16
	JobWarps  = JobThreads / WarpSize
)

// Divisor divides numbers below 2³¹ by a multiplication.
type Divisor struct{ Value, Magic, Shift uint32 }

// Layer is a layer's shape. Strides are in floats, and PaddedOut is a multiple of 4.
type Layer struct {
	Rows, Cols, Size, In, PaddedOut, Images Divisor
	Out, FanIn, Places                      int32
	InputStride, OutputStride               uint32
	ReLU, InputReLU                         int32
}

// Split says how a product is shared out. Each tile has Warps warps, a power of two, in each of
// Blocks blocks. Blocks share a tile only if all their warps do. Then Parts holds every block's part
// of each tile, and Done counts the parts that are there.
type Split struct {
	TileCols, Warps, Blocks Divisor
	Steps, WarpSteps        uint32
	Parts                   device.Buffer[float32]
	Done                    device.Buffer[uint32]
}

//abi:block
type ForwardArgs struct {
	Split   Split
	Layer   Layer
	Weights device.View[device.Weight]
	Input   device.View[device.Activation]
	Output  device.Buffer[device.Activation]
}

//abi:block
type InputGradientArgs struct {
	Split      Split
	Layer      Layer
	Weights    device.View[device.Weight]
	Input      device.View[device.Activation]
	OutputGrad device.View[device.ActivationGrad]
	InputGrad  device.Buffer[device.ActivationGrad]
}

//abi:block
type WeightGradientArgs struct {
	Split      Split
	Layer      Layer
	Input      device.View[device.Activation]
	OutputGrad device.View[device.ActivationGrad]
	WeightGrad device.Buffer[device.WeightGrad]
}
