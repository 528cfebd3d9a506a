package abi

import "github.com/match3-sim/match3/internal/device"

// This file says how a layer's product is shared out. It goes with kernels/nn/products.cuh.

// A warp works on a Tile × Tile part of a product, in steps StepDepth deep.
const (
	Tile      = 32
	StepDepth = 16
	JobWarps  = JobThreads / WarpSize
)

// Method is a way to compute a product, or a step of one.
type Method int64

const (
	// WarpTiles serves every layer: a warp loads its own operands, as gemm.cuh describes.
	WarpTiles Method = iota
	// DenseTiles is for large dense layers, in dense.cuh.
	DenseTiles
	// BandTiles is for narrow convolutions on tensor cores, in convolution.cuh.
	BandTiles
	// AddParts follows either of those two, if it has left Parts.
	AddParts
)

// Tiling holds a product's Method, and the plan that goes with it. The other plans are empty.
type Tiling struct {
	Method  Method
	Split   Split
	Dense   DenseTiling
	Banding Banding
	Parts   Parts
}

// Split is the plan of WarpTiles. Each tile has Warps warps, a power of two, in each of
// Blocks blocks. Blocks share a tile only if all their warps do. Then Parts holds every block's part
// of each tile, and Done counts the parts that are there.
type Split struct {
	TileCols, Warps, Blocks Divisor
	Steps, WarpSteps        uint32
	Parts                   device.Buffer[float32]
	Done                    device.Buffer[uint32]
}

const (
	// DenseBlockSide is the height and width of a block's tile, with DenseTiles.
	DenseBlockSide = 128
	// DenseSlabDepth is how much of the depth such a block stages at a time.
	DenseSlabDepth = 32
	// BandSamples is the number of samples that a block has, with BandTiles.
	BandSamples = 8
	// PartsAtOnce is how many parts a thread of AddParts loads in one trip to memory.
	PartsAtOnce = 6
	// StagingBytes is a block's shared memory for operands. With a chain of jobs, it fits in 48 KiB.
	StagingBytes = 44 << 10
)

// DenseTiling is the plan of DenseTiles. The result is BlockCols tiles wide. Each tile has Parts
// blocks, which take PartSlabs each of the depth's Slabs.
type DenseTiling struct {
	BlockCols, Parts Divisor
	Slabs, PartSlabs uint32
}

// Banding is the plan of BandTiles. An image has Bands bands of Rows rows, an even number.
type Banding struct {
	// ResultQuads counts the rows of the product's result, in fours.
	Bands, ResultQuads Divisor
	// FilterQuads is the filter's number of taps, times the Patch's Quads.
	Rows, FilterQuads uint32
	// Patch is what the filter moves over. The weights' gradient also has a GradPatch, of the output's gradient.
	Patch, GradPatch Patch
}

// Patch is a band of activations in shared memory, with Border cells of zeros around it.
type Patch struct {
	// Quads counts the Channels in fours.
	Quads    Divisor
	Channels int32
	// Cols includes the border.
	Cols, Border uint32
	// HalfSquares is the patch's cells times Quads: its Squares for four of the eight samples.
	HalfSquares uint32
	// TileStride leads from one tile of samples to the next, in floats.
	TileStride uint32
}

// Parts are the Count partial results that blocks leave where they share a product's depth.
// AddParts gives each 32 quads of the result to Warps warps, and a row has RowQuads quads.
type Parts struct {
	Warps, RowQuads Divisor
	Count           int
	Values          device.Buffer[float32]
}
