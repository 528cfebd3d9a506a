package gpu

import "github.com/match3-sim/match3/internal/device/abi"

// This file plans the products of kernels/nn/dense.cuh.

const (
	// A block's tile is sixteen times as large as a warp's own, so with fewer blocks than this most
	// of a card would be idle.
	fewestDenseBlocks = 16
	// A block's part of the depth has at least this many slabs. Parts are written and read again,
	// which then adds no more than a third to the bytes of the operands.
	fewestPartSlabs = 11
)

// planDense tiles a dense layer's product through shared memory, if it is large enough.
func planDense(p product, tensorCores bool, residentBlocks int) (plan productPlan, ok bool) {
	// Float32 is bound by arithmetic, and wants the whole card. Tensor cores are bound by memory, to
	// which parts add. One block on each multiprocessor can keep that busy, and DQN's three passes
	// share a launch.
	wantedBlocks := residentBlocks
	if tensorCores {
		const passes = 3
		wantedBlocks = residentBlocks / abi.JobBlocksPerMultiprocessor / passes
	}
	blockCols := ceilDiv(p.cols, abi.DenseBlockSide)
	tiles := ceilDiv(p.rows, abi.DenseBlockSide) * blockCols
	slabs := ceilDiv(p.depth, abi.DenseSlabDepth)
	parts := max(1, min(slabs/fewestPartSlabs, wantedBlocks/tiles))
	partSlabs := ceilDiv(slabs, parts)
	// Rounding a part's slabs up can leave the last parts with none.
	parts = ceilDiv(slabs, partSlabs)

	plan.Method = abi.DenseTiles
	plan.Dense = abi.DenseTiling{
		BlockCols: newDivisor(blockCols),
		Parts:     newDivisor(parts),
		Slabs:     uint32(slabs),
		PartSlabs: uint32(partSlabs),
	}
	if parts > 1 {
		plan.Parts.Count = parts
	}
	plan.blocks = tiles * parts
	return plan, p.rows > abi.DenseBlockSide/2 && plan.blocks >= fewestDenseBlocks
}
