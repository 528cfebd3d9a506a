package cpu

import (
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu/simd"
)

// canvas is a picture turned to [sample][row][col][channel], with a border for the filter, so that
// what one row of a filter covers is a single stretch. Neighbors share their borders.
type canvas struct {
	geometry
	channels int
	// The floats from one row to the next, from one sample to the next, and under a filter's row.
	rowStep, sampleStep, stretch int
	// corners has, for each cell and sample, where the filter that is centered there starts.
	corners []int32
}

func newCanvas(g geometry, channels int) *canvas {
	c := &canvas{geometry: g, channels: channels, rowStep: (g.Cols + g.Size/2) * channels, stretch: roundUp(g.Size*channels, simd.Step)}
	c.sampleStep = (g.Rows + g.Size/2) * c.rowStep
	for cell := range g.cells() {
		for lane := range lanes {
			c.corners = append(c.corners, int32(lane*c.sampleStep+cell/g.Cols*c.rowStep+cell%g.Cols*channels))
		}
	}
	return c
}

func (c *canvas) size() int { return lanes*c.sampleStep + c.rowStart(0) + c.stretch }

// rowStart returns where a row of the first sample's board starts.
func (c *canvas) rowStart(row int) int { return (row+c.Size/2)*c.rowStep + c.Size/2*c.channels }

// listByChannel returns a product with a list for each channel of a picture. Its places are the
// corners, and its rows a stretch each.
func (d *Device) listByChannel(c *canvas, picture []float32, channels int, room []float32) simd.Sparse {
	found := lister{kernels: &d.kernels, entries: entriesIn(room)}
	found.add(simd.Compress{From: picture, Places: c.corners, Count: channels, Step: lanes, Rows: c.cells(), Width: lanes, Stride: channels * lanes}, 0, c.stretch)
	return simd.Sparse{Entries: found.entries, Lists: found.lists, Width: c.stretch}
}

// turnOf pairs a row of a picture with its place on the canvas.
func (c *canvas) turnOf(row int, picture, canvas []float32) simd.Turn {
	size := c.Cols * c.channels * lanes
	return simd.Turn{Rows: item(picture, row, size), Lines: canvas[c.rowStart(row):], Stride: c.sampleStep, Ahead: size}
}

// sparseConvInputGradient stamps an output's filter on the canvas wherever it has a gradient.
func (d *Device) sparseConvInputGradient(g geometry, weights, input, outputGrad, inputGrad []float32) func() {
	c := newCanvas(g, g.In)
	filters := view[float32](d, device.Make[float32](d, g.Size*g.Out*c.stretch))
	return func() {
		for tapRow := range g.Size {
			for out := range g.Out {
				for i := range g.Size * g.In {
					filters[(tapRow*g.Out+out)*c.stretch+i] = weights[g.WeightAt(tapRow*g.Size*g.In+i, out)]
				}
			}
		}
		d.eachWithScratch(g.pictures(), c.size()+2*g.cells()*g.Out*lanes, func(picture int, scratch []float32) {
			sums := scratch[:c.size()]
			clear(sums)
			p := d.listByChannel(c, g.output(outputGrad, picture), g.Out, scratch[c.size():])
			for tapRow := range g.Size {
				p.Rows, p.Dense = filters[tapRow*g.Out*c.stretch:], sums[tapRow*c.rowStep:]
				d.kernels.Scatter(p)
			}
			for row := range g.Rows {
				turn := c.turnOf(row, g.input(inputGrad, picture), sums)
				if g.InputReLU {
					turn.Gate = item(g.input(input, picture), row, len(turn.Rows))
				}
				d.kernels.TurnBack(turn)
			}
		})
	}
}

// sparseConvWeightGradient lists one operand, the input if byInput is set, and adds up what the
// filter covers of the other around each entry. Seen from an input, the filter is upside down.
func (d *Device) sparseConvWeightGradient(g geometry, byInput bool, input, outputGrad, weightGrad []float32) func() {
	listed, painted := g.Out, g.In
	if byInput {
		listed, painted = painted, listed
	}
	c, taps := newCanvas(g, painted), g.Size*g.Size
	patches := roundUp(g.Size*listed*c.stretch, lanes)
	shareSize, biasDots := patches+g.panels()*lanes, d.biasDots(g, g.cells(), g.Out)
	shares := view[float32](d, device.Make[float32](d, g.pictures()*shareSize))
	return func() {
		d.eachWithScratch(g.pictures(), c.size()+2*g.cells()*listed*lanes, func(picture int, scratch []float32) {
			sparse, dense := g.output(outputGrad, picture), g.input(input, picture)
			if byInput {
				sparse, dense = dense, sparse
			}
			share, turned := item(shares, picture, shareSize), scratch[:c.size()]
			clear(turned)
			clear(share)
			for row := range g.Rows {
				d.kernels.Turn(c.turnOf(row, dense, turned))
			}
			p := d.listByChannel(c, sparse, listed, scratch[c.size():])
			for tapRow := range g.Size {
				p.Rows, p.Dense = share[tapRow*listed*c.stretch:], turned[tapRow*c.rowStep:]
				d.kernels.Gather(p)
			}
			for panel := range g.panels() {
				biasDots(share[patches+panel*lanes:], g.output(outputGrad, picture), panel)
			}
		})
		total := shares[:shareSize]
		for picture := 1; picture < g.pictures(); picture++ {
			d.kernels.AddScaled(total, item(shares, picture, shareSize), 1)
		}
		clear(weightGrad[:g.Weights()])
		for out := range g.Out {
			weightGrad[g.WeightAt(g.FanIn(), out)] = total[patches+out]
			for row := range g.FanIn() {
				tap, list, channel := row/g.In, out, row%g.In
				if byInput {
					tap, list, channel = taps-1-tap, channel, list
				}
				weightGrad[g.WeightAt(row, out)] = total[(tap/g.Size*listed+list)*c.stretch+tap%g.Size*painted+channel]
			}
		}
	}
}
