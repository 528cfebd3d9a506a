package main

import (
	"cmp"
	"slices"

	"github.com/match3-sim/match3/internal/check/standin"
)

// costs are what some work asks of a card.
type costs struct {
	launches, blocks float64
	// instructions counts machine instructions once for each warp, and laneInstructions once for each
	// lane that takes part.
	instructions, laneInstructions float64
	ptxInstructions                float64 // once for each warp
	tensorProducts, bytes          float64
}

func (c *costs) add(other costs, times float64) {
	c.launches += times * other.launches
	c.blocks += times * other.blocks
	c.instructions += times * other.instructions
	c.laneInstructions += times * other.laneInstructions
	c.ptxInstructions += times * other.ptxInstructions
	c.tensorProducts += times * other.tensorProducts
	c.bytes += times * other.bytes
}

// lanesInUse is a share, from 0 to 1.
func (c *costs) lanesInUse() float64 {
	const warpSize = 32
	return c.laneInstructions / warpSize / c.instructions
}

func costsOf(launch standin.Launch, code machineCode) costs {
	c := costs{
		launches:       1,
		blocks:         float64(launch.Blocks),
		tensorProducts: float64(launch.TensorProducts),
		bytes:          float64(launch.GlobalBytes),
	}
	ran := map[int]standin.BasicBlock{} // by line of PTX
	for _, b := range launch.Code {
		c.ptxInstructions += float64(b.Warps) * float64(b.Instructions)
		for line := b.FirstLine; line <= b.LastLine; line++ {
			ran[line] = b
		}
	}
	for _, block := range code {
		runs := runsOf(block, ran)
		for _, in := range block {
			c.instructions += float64(runs.Warps) * float64(in.size)
			c.laneInstructions += float64(runs.Lanes) * float64(in.size)
		}
	}
	return c
}

// runsOf says how often a block of machine code ran. The assembler moves some instructions out of
// loops and branches, so the block goes by the median of its instructions' lines.
func runsOf(block []machineInstruction, ran map[int]standin.BasicBlock) standin.BasicBlock {
	var sources []standin.BasicBlock
	for _, in := range block {
		sources = append(sources, ran[in.line])
	}
	slices.SortFunc(sources, func(a, b standin.BasicBlock) int { return cmp.Compare(a.Warps, b.Warps) })
	return sources[len(sources)/2]
}
