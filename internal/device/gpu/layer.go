package gpu

import (
	"math/bits"

	"github.com/match3-sim/match3/internal/device"
)

// divisor mirrors Divisor in kernels/nn/gemm.cuh.
type divisor struct{ value, magic, shift uint32 }

// newDivisor rounds 2^(32+shift) / value up to 33 bits, of which magic is the lower 32.
func newDivisor(value int) divisor {
	shift := bits.Len32(uint32(value - 1))
	return divisor{uint32(value), uint32((1<<shift-value)<<32/value + 1), uint32(shift)}
}

// layerShape mirrors Layer in kernels/nn/layer.cuh.
type layerShape struct {
	rows, cols, size, in, paddedOut, images divisor
	out, fanIn, places                      int32
	inputStride, outputStride               int32
	relu, inputReLU                         int32
}

func shapeOf(l device.Layer) layerShape {
	flag := map[bool]int32{true: 1}
	return layerShape{
		newDivisor(l.Rows), newDivisor(l.Cols), newDivisor(l.Size), newDivisor(l.In), newDivisor(paddedOut(l)), newDivisor(l.Images),
		int32(l.Out), int32(l.FanIn()), int32(places(l)),
		int32(l.InputStride), int32(l.OutputStride),
		flag[l.ReLU], flag[l.InputReLU],
	}
}

// product gives the sizes of the structs of the same names in kernels/nn/layer.cuh.
type product struct {
	kind              jobKind
	layer             device.Layer
	rows, cols, depth int
}

func places(l device.Layer) int    { return l.Tiles * l.Images * l.Rows * l.Cols * device.Lanes }
func paddedOut(l device.Layer) int { return ceilDiv(l.Out, 4) * 4 }

func forwardProduct(l device.Layer) product {
	return product{forwardJob, l, l.Out, places(l), l.FanIn()}
}

func inputGradientProduct(l device.Layer) product {
	return product{inputGradientJob, l, l.In, places(l), l.Size * l.Size * paddedOut(l)}
}

func weightGradientProduct(l device.Layer) product {
	return product{weightGradientJob, l, l.FanIn() + 1, paddedOut(l), places(l)}
}

// These are the constants of kernels/nn/gemm.cuh, and the launch bound in jobs.cuh.
const (
	tileSize, stepDepth     = 32, 16
	jobWarps                = jobThreads / 32
	blocksPerMultiprocessor = 2
)

func (p product) tiles() int { return ceilDiv(p.rows, tileSize) * ceilDiv(p.cols, tileSize) }
func (p product) steps() int { return ceilDiv(p.depth, stepDepth) }

// sharers splits a tile's depth among warps, and then among blocks, until the card is full. A warp
// keeps enough steps to be worth adding up, which between blocks takes two trips to memory.
func (p product) sharers(multiprocessors int) (warps, blocks int) {
	const stepsWithinBlock, stepsBetweenBlocks, maxBlocks = 2, 3, 64
	room := multiprocessors * blocksPerMultiprocessor * jobWarps / p.tiles()
	warps = 1 << (bits.Len(uint(max(1, min(room, p.steps()/stepsWithinBlock, jobWarps)))) - 1)
	blocks = max(1, min(room/jobWarps, p.steps()/stepsBetweenBlocks/jobWarps, maxBlocks))
	// Rounding a warp's steps up can leave the last blocks with none.
	return warps, ceilDiv(p.steps(), warps*ceilDiv(p.steps(), warps*blocks))
}

// split mirrors Split in kernels/nn/gemm.cuh, up to its pointers.
type split struct {
	tileCols, warps, blocks divisor
	steps, warpSteps        uint32
}

const turing = 75

func (d *Device) productJob(p product, buffers ...any) task {
	multiprocessors := d.context.Multiprocessors()
	if d.context.Capability() == turing { // Its shared memory holds only one block.
		multiprocessors = ceilDiv(multiprocessors, blocksPerMultiprocessor)
	}
	warps, blocks := p.sharers(multiprocessors)
	var parts, done device.Span
	if blocks > 1 {
		parts, done = device.Make[float32](d, p.tiles()*blocks*tileSize*tileSize).Span, device.Make[uint32](d, p.tiles()).Span
	}
	shares := split{
		newDivisor(ceilDiv(p.cols, tileSize)), newDivisor(warps), newDivisor(blocks),
		uint32(p.steps()), uint32(ceilDiv(p.steps(), warps*blocks)),
	}
	t := blockJob(p.kind, ceilDiv(p.tiles()*warps, jobWarps)*blocks, append([]any{shares, out(parts), out(done), shapeOf(p.layer)}, buffers...)...)
	if t.kernel = floatJobs; p.layer.Mixed && d.Mixed() {
		t.kernel = tensorJobs
	}
	return t
}
