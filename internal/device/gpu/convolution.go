package gpu

import (
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/abi"
)

// This file plans the products of kernels/nn/convolution.cuh.

const (
	// Bands are made thinner until they give about a block for each multiprocessor of a large card.
	wantedBandBlocks = 128
	// With fewer blocks than this, most of a card would be idle.
	fewestBandBlocks = 32
	// Half of a thinner band's patch would be its border.
	fewestBandRows = 4
)

// planBands stages a convolution's product in bands of rows, if they fit in shared memory.
func planBands(p product) (plan productPlan, ok bool) {
	l := p.layer
	if max(l.In, l.Out) > abi.Tile {
		return productPlan{}, false
	}
	// The weights' gradient in bands takes a second launch to add up its parts. A layer with so few
	// inputs is a network's first, whose gradient comes last, so nothing could share that launch.
	if p.direction == toWeights && l.In < 4 {
		return productPlan{}, false
	}
	// In the weights' gradient each warp has eight quads of the filter. A block must hold the whole
	// filter, and one more quad for the biases.
	if p.direction == toWeights && l.Size*l.Size*ceilDiv(l.In, 4) >= abi.JobWarps*abi.Tile/4 {
		return productPlan{}, false
	}
	for bands := 1; ; bands++ {
		rows := roundUp(ceilDiv(l.Rows, bands), 2)
		plan = planBandsOf(p, rows)
		fits := bandBytes(p, plan.Banding) <= abi.StagingBytes
		wantsMoreBlocks := p.direction != toWeights && plan.blocks < wantedBandBlocks
		if rows <= fewestBandRows || fits && !wantsMoreBlocks {
			return plan, fits && plan.blocks >= fewestBandBlocks
		}
	}
}

func planBandsOf(p product, rows int) productPlan {
	l := p.layer
	patchOf := func(channels, tileStride, border int) abi.Patch {
		cols := l.Cols + 2*border
		quads := ceilDiv(channels, 4)
		return abi.Patch{
			Cols:        uint32(cols),
			Quads:       newDivisor(quads),
			Channels:    int32(channels),
			Border:      uint32(border),
			HalfSquares: uint32((rows + 2*border) * cols * quads),
			TileStride:  uint32(tileStride),
		}
	}
	bands := ceilDiv(l.Rows, rows)
	plan := productPlan{blocks: l.Tiles * l.Images * bands * device.Lanes / abi.BandSamples}
	plan.Method = abi.BandTiles
	plan.Banding = abi.Banding{Bands: newDivisor(bands), Rows: uint32(rows), ResultQuads: newDivisor(ceilDiv(p.rows, 4))}
	switch p.direction {
	case toOutput:
		plan.Banding.Patch = patchOf(l.In, l.InputStride, l.Size/2)
	case toInput:
		plan.Banding.Patch = patchOf(l.Out, l.OutputStride, l.Size/2)
	case toWeights:
		plan.Banding.Patch = patchOf(l.In, l.InputStride, l.Size/2)
		plan.Banding.GradPatch = patchOf(l.Out, l.OutputStride, 0)
		// A block goes through all the bands of its image.
		plan.blocks /= bands
		plan.Parts.Count = plan.blocks
	}
	plan.Banding.FilterQuads = uint32(l.Size*l.Size) * plan.Banding.Patch.Quads.Value
	return plan
}

// bandBytes returns the shared memory that multiply_bands lays out.
func bandBytes(p product, b abi.Banding) int {
	const (
		halves      = abi.BandSamples / 4
		squareBytes = 32 // 4 × 4 values in bf16
		reachBytes  = 4
	)
	patchBytes := halves * int(b.Patch.HalfSquares) * squareBytes
	if p.direction == toWeights {
		// The extra Square holds the biases' input.
		return patchBytes + squareBytes + halves*int(b.GradPatch.HalfSquares)*squareBytes
	}
	filterQuads := roundUp(int(b.FilterQuads), abi.StepDepth/4)
	return patchBytes + filterQuads*(int(b.ResultQuads.Value)*squareBytes+reachBytes)
}
