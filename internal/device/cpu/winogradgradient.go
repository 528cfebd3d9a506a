package cpu

import (
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu/simd"
)

// gradientsSuitWinograd asks for more channels than the output needs, since gradients in Winograd's
// form make extra passes over memory.
func (g *geometry) gradientsSuitWinograd() bool { return g.suitsWinograd() && min(g.In, g.Out) >= 16 }

// winogradInputGradient convolves the output's gradient with the filters turned upside down.
func (d *Device) winogradInputGradient(g geometry, weights, input, outputGrad, inputGrad []float32) func() {
	back := g
	back.In, back.Out, back.InputStride, back.OutputStride, back.ReLU = g.Out, g.In, g.OutputStride, g.InputStride, false
	turned := view[float32](d, device.Make[float32](d, back.Weights()))
	convolve := d.winogradForward(back, turned, outputGrad, inputGrad)
	return func() {
		d.each(9, 1, func(tap int) {
			for out := range g.Out {
				from, row := weights[g.WeightAt(tap*g.In, out):], (8-tap)*g.Out+out
				for in := range g.In {
					turned[back.WeightAt(row, in)] = from[in*lanes]
				}
			}
		})
		convolve()
		if g.InputReLU {
			d.each(g.pictures(), 1, func(picture int) { d.kernels.Slope(g.input(inputGrad, picture), g.input(input, picture), 0) })
		}
	}
}

// spectrum holds the transformed blocks of some pictures: [6][6][block][channel][lane].
type spectrum struct {
	values       []float32
	cell, stride int
}

func (s spectrum) at(point int) []float32 { return s.values[point*s.stride:] }

// winogradWeightGradient transforms both operands, takes their dot products at each of the 36
// points, and transforms those back into taps.
func (d *Device) winogradWeightGradient(g geometry, input, outputGrad, weightGrad []float32) func() {
	// A point's operands fit in the second cache. Dots is fastest on whole register blocks, so it
	// takes in a few channels too many, whose results are dropped.
	const points, blocksPerGroup, rowBlock, colBlock = span * span, 36, 6, 4
	blocks := ceilDiv(g.Rows, reach) * ceilDiv(g.Cols, reach)
	group := min(g.pictures(), max(1, blocksPerGroup/blocks))
	newSpectrum := func(operand, channels int) spectrum {
		stride := (group*blocks*channels + rowBlock) * lanes
		return spectrum{d.shared(operand, points*stride), channels * lanes, stride}
	}
	inputs, slopes := newSpectrum(0, g.In), newSpectrum(1, g.Out)
	var everyBlock, everyBlockOfOnes []simd.Segment
	for block := range group * blocks {
		everyBlock, everyBlockOfOnes = append(everyBlock, segment(block*g.In, block*g.Out, 1)), append(everyBlockOfOnes, segment(0, block*g.Out, 1))
	}
	// A sum has a row for each input, and one for the biases.
	sumSize, ones := (g.In+1)*lanes, g.ones()
	sums := view[float32](d, device.Make[float32](d, points*g.panels()*sumSize))
	zeros := view[float32](d, device.Make[float32](d, g.Cols*max(g.In, g.Out)*lanes))
	return func() {
		clear(sums)
		for first := 0; first < g.pictures(); first += group {
			count := min(group, g.pictures()-first)
			d.eachWithScratch(2*count, span*(len(zeros)+skew), func(task int, scratch []float32) {
				if i := task / 2; task%2 == 0 {
					g.transform(inputs, i*blocks, g.input(input, first+i), d.kernels.Spread, 1, zeros, scratch)
				} else {
					g.transform(slopes, i*blocks, g.output(outputGrad, first+i), d.kernels.Expand, 0, zeros, scratch)
				}
			})
			d.eachWithScratch(points, sumSize+rowBlock*lanes, func(point int, part []float32) {
				for panel := range g.panels() {
					clear(part)
					dots := simd.Dots{
						C: part, A: inputs.at(point), B: slopes.at(point)[panel*lanes*lanes:], Segments: everyBlock[:count*blocks],
						Rows: roundUp(g.In, rowBlock), Cols: roundUp(g.panelWidth(panel), colBlock),
					}
					d.kernels.Dots(dots)
					if point == simd.WinogradUnit*(span+1) {
						dots.C, dots.A, dots.Segments, dots.Rows = part[g.In*lanes:], ones, everyBlockOfOnes[:count*blocks], 1
						d.kernels.Dots(dots)
					}
					d.kernels.AddScaled(item(sums, panel*points+point, sumSize), part, 1)
				}
			})
		}
		d.each(g.panels(), 1, func(panel int) { d.collectTaps(g, panel, weightGrad, item(sums, panel, points*sumSize)) })
	}
}

// transform puts a picture's blocks, each widened by a border, into a spectrum from a block on.
func (g *geometry) transform(to spectrum, block int, picture []float32, apply func(to, from *simd.Lines), border int, zeros, scratch []float32) {
	var rows, from, points simd.Lines
	for i := range rows {
		rows[i] = scratch[i*(g.Cols*to.cell+skew):][:g.Cols*to.cell]
	}
	for top := 0; top < g.Rows; top += reach {
		apply(&rows, lines(&from, picture, top-border, g.Cols*to.cell, zeros))
		for left := 0; left < g.Cols; left, block = left+reach, block+1 {
			for row := range span {
				for col := range points {
					points[col] = item(to.at(row*span+col), block, to.cell)
				}
				apply(&points, lines(&from, rows[row], left-border, to.cell, zeros))
			}
		}
	}
}

// collectTaps turns the sums at the 36 points into a panel of the gradient.
func (d *Device) collectTaps(g geometry, panel int, weightGrad, sums []float32) {
	gradient, sumSize := g.panel(weightGrad, panel), (g.In+1)*lanes
	clear(gradient)
	for tap := range 9 {
		for point := range span * span {
			if scale := filterScale(point, tap); scale != 0 {
				d.kernels.AddScaled(item(gradient, tap, g.In*lanes), item(sums, point, sumSize), scale)
			}
		}
	}
	copy(gradient[g.FanIn()*lanes:], item(sums, simd.WinogradUnit*(span+1), sumSize)[g.In*lanes:])
	for row := range g.FanIn() + 1 {
		clear(item(gradient, row, lanes)[g.panelWidth(panel):])
	}
}
