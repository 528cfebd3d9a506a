package gpu

import (
	"math/bits"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/abi"
)

// This file launches a layer's products, which are in kernels/nn/products.cuh.

func (d *Device) forward(op device.Forward) []task {
	return d.productTasks(forwardProduct(op.Layer), op.Output.Span, func(tiling abi.Tiling) abi.JobArgs {
		return abi.ForwardArgs{Tiling: tiling, Layer: shapeOf(op.Layer), Weights: op.Weights, Input: op.Input, Output: op.Output}
	})
}

func (d *Device) inputGradient(op device.InputGradient) []task {
	return d.productTasks(inputGradientProduct(op.Layer), op.InputGrad.Span, func(tiling abi.Tiling) abi.JobArgs {
		return abi.InputGradientArgs{
			Tiling: tiling, Layer: shapeOf(op.Layer), Weights: op.Weights, Input: op.Input, OutputGrad: op.OutputGrad, InputGrad: op.InputGrad,
		}
	})
}

func (d *Device) weightGradient(op device.WeightGradient) []task {
	return d.productTasks(weightGradientProduct(op.Layer), op.WeightGrad.Span, func(tiling abi.Tiling) abi.JobArgs {
		return abi.WeightGradientArgs{
			Tiling: tiling, Layer: shapeOf(op.Layer), Input: op.Input, OutputGrad: op.OutputGrad, WeightGrad: op.WeightGrad,
		}
	})
}

// direction tells which of a layer's three products is meant.
type direction int

const (
	toOutput direction = iota
	toInput
	toWeights
)

// product gives the sizes of a matrix product: its result is rows × cols, and each sum has depth terms.
// They are those of Forward, InputGradient or WeightGradient in kernels/nn/layer.cuh.
type product struct {
	layer             device.Layer
	direction         direction
	rows, cols, depth int
}

// places counts the cells of all the images of all the samples, up to the end of the last tile.
func places(l device.Layer) int { return l.Tiles * l.Images * l.Rows * l.Cols * device.Lanes }

// paddedOut rounds the output channels up to whole quads.
func paddedOut(l device.Layer) int { return roundUp(l.Out, 4) }

func forwardProduct(l device.Layer) product {
	return product{layer: l, direction: toOutput, rows: l.Out, cols: places(l), depth: l.FanIn()}
}

func inputGradientProduct(l device.Layer) product {
	return product{layer: l, direction: toInput, rows: l.In, cols: places(l), depth: l.Size * l.Size * paddedOut(l)}
}

func weightGradientProduct(l device.Layer) product {
	return product{layer: l, direction: toWeights, rows: l.FanIn() + 1, cols: paddedOut(l), depth: places(l)}
}

// productPlan is the way that a product is computed, and the number of blocks that it takes.
type productPlan struct {
	abi.Tiling
	blocks int
}

// planStaged returns a plan that stages the operands in shared memory, if the product suits one.
func planStaged(p product, tensorCores bool, residentBlocks int) (plan productPlan, ok bool) {
	l := p.layer
	switch {
	case l.Size == 1 && l.Rows*l.Cols*l.Images == 1:
		return planDense(p, tensorCores, residentBlocks)
	case l.Size > 1 && tensorCores:
		return planBands(p)
	default:
		return productPlan{}, false
	}
}

// productTasks returns a product's job, and one that adds up its parts if it leaves any.
func (d *Device) productTasks(p product, result device.Span, args func(abi.Tiling) abi.JobArgs) []task {
	tensorCores := p.layer.Mixed && d.Mixed()
	job := func(plan productPlan) task {
		t := blockJob(plan.blocks, args(plan.Tiling))
		t.kernel = floatJobs
		if tensorCores {
			t.kernel = tensorJobs
		}
		return t
	}
	plan := d.planProduct(p, result, tensorCores)
	if plan.Parts.Count == 0 {
		return []task{job(plan)}
	}
	return []task{job(plan), job(planAddParts(p, plan.Parts))}
}

// plannedProduct identifies the products that can share a plan and its memory: those with one
// result never run side by side.
type plannedProduct struct {
	product
	result device.Span
}

func (d *Device) planProduct(p product, result device.Span, tensorCores bool) productPlan {
	key := plannedProduct{p, result}
	if plan, found := d.productPlans[key]; found {
		return plan
	}
	plan, staged := planStaged(p, tensorCores, d.residentBlocks())
	if !staged {
		plan = d.planWarpTiles(p)
	}
	if plan.Parts.Count > 0 {
		plan.Parts.Values = device.Make[float32](d, plan.Parts.Count*p.rows*p.cols)
	}
	d.productPlans[key] = plan
	return plan
}

// planAddParts gives each quad of the result a thread, or one in every warp of a block where a
// single thread would make more than two trips to memory.
func planAddParts(p product, parts abi.Parts) productPlan {
	warps := 1
	if parts.Count > 2*abi.PartsAtOnce {
		warps = abi.JobWarps
	}
	rowQuads := p.cols / 4
	parts.Warps = newDivisor(warps)
	parts.RowQuads = newDivisor(rowQuads)
	return productPlan{
		Tiling: abi.Tiling{Method: abi.AddParts, Parts: parts},
		blocks: ceilDiv(p.rows*rowQuads*warps, abi.JobThreads),
	}
}

// residentBlocks returns the number of a job kernel's blocks that the card runs at once.
func (d *Device) residentBlocks() int {
	const turing = 75
	if d.context.Capability() == turing { // Its shared memory holds only one block.
		return d.multiprocessors
	}
	return d.multiprocessors * abi.JobBlocksPerMultiprocessor
}

// newDivisor rounds 2^(32+shift) / value up to 33 bits, of which Magic is the lower 32.
func newDivisor(value int) abi.Divisor {
	shift := bits.Len32(uint32(value - 1))
	return abi.Divisor{Value: uint32(value), Magic: uint32((1<<shift-value)<<32/value + 1), Shift: uint32(shift)}
}

func shapeOf(l device.Layer) abi.Layer {
	return abi.Layer{
		Rows: newDivisor(l.Rows), Cols: newDivisor(l.Cols), Size: newDivisor(l.Size),
		In: newDivisor(l.In), PaddedOut: newDivisor(paddedOut(l)), Images: newDivisor(l.Images),
		Out: int32(l.Out), FanIn: int32(l.FanIn()), Places: int32(places(l)),
		InputStride: uint32(l.InputStride), OutputStride: uint32(l.OutputStride),
		ReLU: oneIf(l.ReLU), InputReLU: oneIf(l.InputReLU),
	}
}

func oneIf(condition bool) int32 {
	if condition {
		return 1
	}
	return 0
}

func roundUp(n, unit int) int { return ceilDiv(n, unit) * unit }
