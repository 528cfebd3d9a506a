package gpu

import (
	"math/bits"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/abi"
)

// This file launches the products of kernels/nn/layer.cuh. gemm.cuh says how a warp works on a tile.

func (d *Device) forward(op device.Forward) task {
	split, blocks := d.split(forwardProduct(op.Layer))
	return d.productJob(op.Layer, blocks, abi.ForwardArgs{
		Split: split, Layer: shapeOf(op.Layer), Weights: op.Weights, Input: op.Input, Output: op.Output,
	})
}

func (d *Device) inputGradient(op device.InputGradient) task {
	split, blocks := d.split(inputGradientProduct(op.Layer))
	return d.productJob(op.Layer, blocks, abi.InputGradientArgs{
		Split: split, Layer: shapeOf(op.Layer), Weights: op.Weights, Input: op.Input, OutputGrad: op.OutputGrad, InputGrad: op.InputGrad,
	})
}

func (d *Device) weightGradient(op device.WeightGradient) task {
	split, blocks := d.split(weightGradientProduct(op.Layer))
	return d.productJob(op.Layer, blocks, abi.WeightGradientArgs{
		Split: split, Layer: shapeOf(op.Layer), Input: op.Input, OutputGrad: op.OutputGrad, WeightGrad: op.WeightGrad,
	})
}

func (d *Device) productJob(l device.Layer, blocks int, args abi.JobArgs) task {
	t := blockJob(blocks, args)
	t.kernel = floatJobs
	if l.Mixed && d.Mixed() {
		t.kernel = tensorJobs
	}
	return t
}

// newDivisor rounds 2^(32+shift) / value up to 33 bits, of which Magic is the lower 32.
func newDivisor(value int) abi.Divisor {
	shift := bits.Len32(uint32(value - 1))
	return abi.Divisor{Value: uint32(value), Magic: uint32((1<<shift-value)<<32/value + 1), Shift: uint32(shift)}
}

func shapeOf(l device.Layer) abi.Layer {
	flag := map[bool]int32{true: 1}
	return abi.Layer{
		Rows: newDivisor(l.Rows), Cols: newDivisor(l.Cols), Size: newDivisor(l.Size),
		In: newDivisor(l.In), PaddedOut: newDivisor(paddedOut(l)), Images: newDivisor(l.Images),
		Out: int32(l.Out), FanIn: int32(l.FanIn()), Places: int32(places(l)),
		InputStride: uint32(l.InputStride), OutputStride: uint32(l.OutputStride),
		ReLU: flag[l.ReLU], InputReLU: flag[l.InputReLU],
	}
}

// product gives the sizes of the structs of the same names in kernels/nn/layer.cuh.
type product struct {
	rows, cols, depth int
}

func places(l device.Layer) int    { return l.Tiles * l.Images * l.Rows * l.Cols * device.Lanes }
func paddedOut(l device.Layer) int { return ceilDiv(l.Out, 4) * 4 }

func forwardProduct(l device.Layer) product {
	return product{l.Out, places(l), l.FanIn()}
}

func inputGradientProduct(l device.Layer) product {
	return product{l.In, places(l), l.Size * l.Size * paddedOut(l)}
}

func weightGradientProduct(l device.Layer) product {
	return product{l.FanIn() + 1, paddedOut(l), places(l)}
}

func (p product) tiles() int { return ceilDiv(p.rows, abi.Tile) * ceilDiv(p.cols, abi.Tile) }
func (p product) steps() int { return ceilDiv(p.depth, abi.StepDepth) }

// sharers splits a tile's depth among warps, and then among blocks, until the card is full. A warp
// keeps enough steps to be worth adding up, which between blocks takes two trips to memory.
func (p product) sharers(multiprocessors int) (warps, blocks int) {
	const stepsWithinBlock, stepsBetweenBlocks, maxBlocks = 2, 3, 64
	room := multiprocessors * abi.JobBlocksPerMultiprocessor * abi.JobWarps / p.tiles()
	warps = 1 << (bits.Len(uint(max(1, min(room, p.steps()/stepsWithinBlock, abi.JobWarps)))) - 1)
	blocks = max(1, min(room/abi.JobWarps, p.steps()/stepsBetweenBlocks/abi.JobWarps, maxBlocks))
	// Rounding a warp's steps up can leave the last blocks with none.
	return warps, ceilDiv(p.steps(), warps*ceilDiv(p.steps(), warps*blocks))
}

const turing = 75

// split shares a product out among some blocks.
func (d *Device) split(p product) (split abi.Split, jobBlocks int) {
	multiprocessors := d.context.Multiprocessors()
	if d.context.Capability() == turing { // Its shared memory holds only one block.
		multiprocessors = ceilDiv(multiprocessors, abi.JobBlocksPerMultiprocessor)
	}
	warps, blocks := p.sharers(multiprocessors)
	split = abi.Split{
		TileCols: newDivisor(ceilDiv(p.cols, abi.Tile)), Warps: newDivisor(warps), Blocks: newDivisor(blocks),
		Steps: uint32(p.steps()), WarpSteps: uint32(ceilDiv(p.steps(), warps*blocks)),
	}
	if blocks > 1 {
		split.Parts = device.Make[float32](d, p.tiles()*blocks*abi.Tile*abi.Tile)
		split.Done = device.Make[uint32](d, p.tiles())
	}
	return split, ceilDiv(p.tiles()*warps, abi.JobWarps) * blocks
}
