package gpu

import (
	"math/bits"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/abi"
)

// This file plans the general products of kernels/nn/gemm.cuh.

func (p product) tiles() int { return ceilDiv(p.rows, abi.Tile) * ceilDiv(p.cols, abi.Tile) }
func (p product) steps() int { return ceilDiv(p.depth, abi.StepDepth) }

// sharers splits a tile's depth among warps, and then among blocks, until the card is full. Each warp
// keeps enough steps to pay for adding up the parts. That costs more between blocks, where it takes
// two trips to memory.
func (p product) sharers(residentBlocks int) (warps, blocks int) {
	const stepsWithinBlock, stepsBetweenBlocks, maxBlocks = 2, 3, 64
	room := residentBlocks * abi.JobWarps / p.tiles()
	warps = 1 << (bits.Len(uint(max(1, min(room, p.steps()/stepsWithinBlock, abi.JobWarps)))) - 1)
	blocks = max(1, min(room/abi.JobWarps, p.steps()/stepsBetweenBlocks/abi.JobWarps, maxBlocks))
	// Rounding a warp's steps up can leave the last blocks with none.
	return warps, ceilDiv(p.steps(), warps*ceilDiv(p.steps(), warps*blocks))
}

// planWarpTiles shares out any product.
func (d *Device) planWarpTiles(p product) productPlan {
	warps, blocks := p.sharers(d.residentBlocks())
	split := abi.Split{
		TileCols:  newDivisor(ceilDiv(p.cols, abi.Tile)),
		Warps:     newDivisor(warps),
		Blocks:    newDivisor(blocks),
		Steps:     uint32(p.steps()),
		WarpSteps: uint32(ceilDiv(p.steps(), warps*blocks)),
	}
	if blocks > 1 {
		split.Parts = device.Make[float32](d, p.tiles()*blocks*abi.Tile*abi.Tile)
		split.Done = device.Make[uint32](d, p.tiles())
	}
	return productPlan{
		Tiling: abi.Tiling{Method: abi.WarpTiles, Split: split},
		blocks: ceilDiv(p.tiles()*warps, abi.JobWarps) * blocks,
	}
}
