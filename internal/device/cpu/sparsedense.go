package cpu

import "github.com/match3-sim/match3/internal/device/cpu/simd"

// groupTiles is the number of tiles whose samples go through a block together.
const groupTiles = 8

// listBySample plans a list for each sample of an operand with `terms` rows a tile. Its places are
// `step` apart.
func (d *Device) listBySample(operand []float32, tiles, terms, stride, tilesPerGroup, step int) *listing {
	l := d.newListing(terms, ceilDiv(tiles, tilesPerGroup), tilesPerGroup*lanes)
	places := multiples(l.depth, step)
	l.find = func(group, block int, lines []float32, found *lister) {
		count := min(l.depth, terms-block*l.depth)
		if count%simd.Step != 0 {
			clear(lines)
		}
		for tile := range min(tilesPerGroup, tiles-group*tilesPerGroup) {
			d.kernels.Turn(simd.Turn{Rows: operand[(group*tilesPerGroup+tile)*stride+block*l.depth*lanes:][:count*lanes], Lines: lines, Stride: l.depth, Ahead: stride})
			found.add(simd.Compress{From: lines, Places: places, Count: lanes, Step: l.depth, Rows: 1, Width: roundUp(count, simd.Step)}, tile*lanes, l.width)
		}
	}
	return l
}

// sparseForward adds up, for each sample, the weights of its inputs that are not zero.
func (d *Device) sparseForward(g geometry, weights, input, output []float32) func() {
	width := d.kernels.GatherWidth
	columns := ceilDiv(g.Out, width)
	tilesPerGroup := min(groupTiles, g.Tiles, ceilDiv(g.Tiles*columns, d.threads))
	l := d.listBySample(input, g.Tiles, g.In, g.InputStride, tilesPerGroup, lanes)
	return func() {
		d.list(l)
		d.eachWithScratch(columns*ceilDiv(g.Tiles, tilesPerGroup), l.groupSums*width, func(task int, sums []float32) {
			firstOut, group := task%columns*width, task/columns
			outs, firstPanel := min(width, g.Out-firstOut), firstOut/lanes
			panels := ceilDiv(outs, lanes)
			for sample := range l.groupSums {
				for panel := range panels {
					copy(sums[sample*width+panel*lanes:], g.panel(weights, firstPanel+panel)[g.In*lanes:])
				}
			}
			for block := range l.blocks {
				p := l.product(group, block, sums, panels*lanes)
				p.Dense, p.Gap = weights[g.WeightAt(block*l.depth, firstOut):], g.In*lanes
				// Each part of the lists fetches one panel of the next block.
				for panel, all := 0, p.Lists; panel < panels; panel++ {
					p.Lists = all[panel*len(all)/panels : (panel+1)*len(all)/panels]
					p.Ahead = g.panel(weights, firstPanel+panel)[min((block+1)*l.depth, g.In)*lanes:]
					d.kernels.Gather(p)
				}
			}
			for tile := range min(tilesPerGroup, g.Tiles-group*tilesPerGroup) {
				rows := g.output(output, group*tilesPerGroup+tile)[firstOut*lanes:][:outs*lanes]
				d.kernels.TurnBack(simd.Turn{Rows: rows, Lines: sums[tile*lanes*width:], Stride: width, ReLU: g.ReLU})
			}
		})
	}
}

// stack is tiles of activations or panels of weights: `count` parts with a row for each input.
type stack struct {
	values      []float32
	count, step int
}

func (g *geometry) tileStack(values []float32) stack { return stack{values, g.Tiles, g.InputStride} }
func (g *geometry) panelStack(values []float32) stack {
	return stack{values, g.panels(), (g.In + 1) * lanes}
}

// byInputs finds a gradient for a stretch of inputs at a time. The lanes of `dense` are the lists'
// terms, and those of `result` their sums. A gate, if there is one, is shaped like the result.
func (d *Device) byInputs(g geometry, l *listing, dense, result stack, gate []float32) {
	partsPerBlock, partsPerGroup := l.depth/lanes, l.groupSums/lanes
	d.eachWithScratch(ceilDiv(g.In, l.width), (l.depth+l.groupSums)*l.width, func(task int, scratch []float32) {
		first, inputs := task*l.width, min(l.width, g.In-task*l.width)
		turn := func(s stack, part int, lines []float32) simd.Turn {
			return simd.Turn{Rows: s.values[part*s.step+first*lanes:][:inputs*lanes], Lines: lines, Stride: l.width, Ahead: s.step}
		}
		block, sums := scratch[:l.depth*l.width], scratch[l.depth*l.width:]
		for group := range len(l.products) / l.blocks {
			clear(sums)
			for b := range l.blocks {
				for i := range min(partsPerBlock, dense.count-b*partsPerBlock) {
					d.kernels.Turn(turn(dense, b*partsPerBlock+i, block[i*lanes*l.width:]))
				}
				p := l.product(group, b, sums, roundUp(inputs, simd.Step))
				p.Dense = block
				d.kernels.Gather(p)
			}
			for i := range min(partsPerGroup, result.count-group*partsPerGroup) {
				part := group*partsPerGroup + i
				back := turn(result, part, sums[i*lanes*l.width:])
				if gate != nil {
					back.Gate = gate[part*result.step+first*lanes:]
				}
				d.kernels.TurnBack(back)
			}
		}
	})
}

// sparseInputGradient adds up, for each sample, the weights of its outputs that have a gradient.
func (d *Device) sparseInputGradient(g geometry, weights, input, outputGrad, inputGrad []float32) func() {
	l := d.listBySample(outputGrad, g.Tiles, g.Out, g.OutputStride, min(groupTiles, g.Tiles), d.kernels.GatherWidth)
	if !g.InputReLU {
		input = nil
	}
	return func() {
		d.list(l)
		d.byInputs(g, l, g.panelStack(weights), g.tileStack(inputGrad), input)
	}
}

// sparseWeightGradient adds up, for each output, the inputs of the samples in which it has a gradient.
func (d *Device) sparseWeightGradient(g geometry, input, outputGrad, weightGrad []float32) func() {
	const groupPanels = 16
	l := d.newListing(g.Tiles*lanes, ceilDiv(g.panels(), groupPanels), min(groupPanels, g.panels())*lanes)
	places, tilesPerBlock := multiples(l.depth, l.width), l.depth/lanes
	l.find = func(group, block int, _ []float32, found *lister) {
		found.add(simd.Compress{
			From: outputGrad[block*tilesPerBlock*g.OutputStride+group*l.groupSums*lanes:], Places: places,
			Count: min(l.groupSums, g.Out-group*l.groupSums), Step: lanes,
			Rows: min(tilesPerBlock, g.Tiles-block*tilesPerBlock), Width: lanes, Stride: g.OutputStride,
		}, 0, l.width)
	}
	biasDots := d.biasDots(g, g.Tiles, g.OutputStride/lanes)
	return func() {
		d.list(l)
		d.each(g.panels(), 1, func(panel int) {
			biases := g.panel(weightGrad, panel)[g.In*lanes:]
			clear(biases)
			biasDots(biases, outputGrad, panel)
		})
		d.byInputs(g, l, g.tileStack(input), g.panelStack(weightGrad), nil)
	}
}
