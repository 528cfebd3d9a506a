package cpu

import (
	"math"
	"slices"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu/simd"
)

// ones returns the row that biases see as their input.
func (g *geometry) ones() []float32 {
	if g.paired {
		return slices.Repeat([]float32{math.Float32frombits(0x3f80_3f80)}, lanes)
	}
	return slices.Repeat([]float32{1}, lanes)
}

// biasDots returns a function that adds up one panel's channels over the lanes of some places,
// which are `step` rows apart.
func (d *Device) biasDots(g geometry, places, step int) func(sums, outputGrad []float32, panel int) {
	var everyPlace []simd.Segment
	for place := range places {
		everyPlace = append(everyPlace, segment(0, place*step, 1))
	}
	ones := g.ones()
	return func(sums, outputGrad []float32, panel int) {
		d.products(g).Dots(simd.Dots{C: sums, A: ones, B: outputGrad[panel*lanes*lanes:], Segments: everyPlace, Rows: 1, Cols: g.panelWidth(panel)})
	}
}

func (d *Device) weightGradient(g geometry, input, outputGrad, weightGrad []float32) func() {
	if g.dense() {
		return d.denseWeightGradient(g, input, outputGrad, weightGrad)
	}

	// A filter has few weights and many uses, so each picture's share is found apart, as dot
	// products along the lanes, and the shares are then added in order.
	uses := make([][]simd.Segment, g.Size*g.Size)
	g.links(func(output, tap, input int) { uses[tap] = append(uses[tap], segment(input*g.In, output*g.Out, 1)) })
	biasDots := d.biasDots(g, g.cells(), g.Out)
	shares := view[float32](d, device.Make[float32](d, g.pictures()*g.Weights()))
	return func() {
		d.each(g.pictures(), 1, func(picture int) {
			for panel := range g.panels() {
				share := g.panel(item(shares, picture, g.Weights()), panel)
				dots := simd.Dots{A: g.input(input, picture), B: g.output(outputGrad, picture)[panel*lanes*lanes:], Rows: g.In, Cols: g.panelWidth(panel)}
				for tap, segments := range uses {
					dots.C, dots.Segments = share[tap*g.In*lanes:], segments
					if len(segments) > 0 {
						d.products(g).Dots(dots)
					}
				}
				biasDots(share[g.FanIn()*lanes:], g.output(outputGrad, picture), panel)
			}
		})
		total := weightGrad[:g.Weights()]
		clear(total)
		for share := range slices.Chunk(shares, g.Weights()) {
			d.kernels.AddScaled(total, share, 1)
		}
	}
}

// denseWeightGradient turns the output's gradient so that outputs run along the lanes, as they do
// in the weights. The rest is an ordinary product over the samples.
func (d *Device) denseWeightGradient(g geometry, input, outputGrad, weightGrad []float32) func() {
	const square = lanes * lanes
	turned := view[float32](d, device.Make[float32](d, g.panels()*g.Tiles*square))
	var samples, biasSamples []simd.Segment
	for tile := range g.Tiles {
		samples = append(samples, segment(tile*g.InputStride/lanes, tile*lanes, lanes))
		biasSamples = append(biasSamples, segment(0, tile*lanes, lanes))
	}
	product := func(panel, first, rows int, a []float32, segments []simd.Segment) {
		d.products(g).Product(simd.Product{
			C: g.panel(weightGrad, panel)[first*lanes:], A: a, B: item(turned, panel, g.Tiles*square),
			Segments: segments, Rows: rows, Transposed: true,
		})
	}
	return func() {
		d.each(g.panels(), 1, func(panel int) {
			for tile := range g.Tiles {
				from, to := g.output(outputGrad, tile)[panel*square:], (*[square]float32)(turned[(panel*g.Tiles+tile)*square:])
				for output := range g.panelWidth(panel) {
					for lane, value := range (*[lanes]float32)(from[output*lanes:]) {
						to[lane*lanes+output%lanes] = value
					}
				}
			}
			product(panel, g.In, 1, g.ones(), biasSamples)
		})
		d.parallel(g.In, 2*inputsPerTask, func(begin, end int) {
			for panel := range g.panels() {
				product(panel, begin, end-begin, input[begin*lanes:], samples)
			}
		})
	}
}
