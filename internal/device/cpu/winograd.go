package cpu

import (
	"math"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu/simd"
)

const (
	span  = simd.WinogradInputs
	reach = simd.WinogradOutputs
)

// suitsWinograd tells whether a convolution takes less work in blocks of 4 × 4 outputs. Transforms
// cost about as much as four multiplications a value.
func (g *geometry) suitsWinograd() bool {
	blocks, taps := ceilDiv(g.Rows, reach)*ceilDiv(g.Cols, reach), (3*g.Rows-2)*(3*g.Cols-2)
	return g.Size == 3 && blocks*span*span*(g.In*g.Out+4*(g.In+g.Out)) < taps*g.In*g.Out
}

// winograd is a 3 × 3 convolution in Winograd's form, which on 8 × 8 takes 144 multiplications
// for each pair of channels instead of 484.
type winograd struct {
	geometry
	kernels *simd.Kernels
	// factors is [panel][6][6][input channel][lane].
	factors, weights []float32
	// zeros stands for the cells beyond the board.
	zeros []float32
}

func (d *Device) winogradForward(g geometry, weights, input, output []float32) func() {
	w := &winograd{
		g, &d.kernels, view[float32](d, device.Make[float32](d, g.panels()*span*span*g.In*lanes)), weights,
		view[float32](d, device.Make[float32](d, g.Cols*g.In*lanes)),
	}
	scratch := (span+1)*(g.Cols+1)*(g.In+g.Out)*lanes + 4*span*skew
	return func() {
		d.each(g.panels()*span*span, span, w.makeFactor)
		d.eachWithScratch(g.pictures(), scratch, func(picture int, scratch []float32) {
			for top := 0; top < g.Rows; top += reach {
				w.band(g.input(input, picture), g.output(output, picture), top, scratch)
			}
		})
	}
}

func (w *winograd) makeFactor(index int) {
	factor, filter := item(w.factors, index, w.In*lanes), w.panel(w.weights, index/(span*span))
	clear(factor)
	for tap := range 9 {
		if scale := filterScale(index%(span*span), tap); scale != 0 {
			w.kernels.AddScaled(factor, item(filter, tap, len(factor)), scale)
		}
	}
}

// filterScale returns a tap's weight in the factor at one of the 6 × 6 points.
func filterScale(point, tap int) float32 {
	return float32(simd.WinogradFilter[point/span][tap/3] * simd.WinogradFilter[point%span][tap%3])
}

// lines returns six items of a size from `first` on, with `beyond` for those that are not there.
func lines(to *simd.Lines, values []float32, first, size int, beyond []float32) *simd.Lines {
	for i := range to {
		if at := (first + i) * size; at >= 0 && at < len(values) {
			to[i] = values[at:][:size]
		} else {
			to[i] = beyond[:size]
		}
	}
	return to
}

// skew keeps lines whose size is a multiple of a page from falling into the same sets of a cache.
const skew = 2 * lanes

// band computes four rows of a picture. Down the columns it transforms whole rows at once. Along
// the rows it takes a block at a time, which then stays in the first cache until it is collected.
func (w *winograd) band(input, output []float32, top int, scratch []float32) {
	inCell, outCell := w.In*lanes, w.Out*lanes
	var operands [6]simd.Lines
	take := func(lines *simd.Lines, size int) *simd.Lines {
		for i := range lines {
			lines[i], scratch = scratch[skew:][:size], scratch[skew+size:]
		}
		return lines
	}
	spreadRows, productRows := take(&operands[0], w.Cols*inCell), take(&operands[1], w.Cols*outCell)
	spread, products := take(&operands[2], inCell), take(&operands[3], outCell)
	to, from, unwanted := &operands[4], &operands[5], scratch[:w.Cols*outCell]
	depth, noFloor := []simd.Segment{segment(0, 0, w.In)}, float32(math.Inf(-1))

	w.kernels.Spread(spreadRows, lines(from, input, top-1, w.Cols*inCell, w.zeros))
	for row := range span {
		for left := 0; left < w.Cols; left += reach {
			w.kernels.Spread(spread, lines(from, spreadRows[row], left-1, inCell, w.zeros))
			for panel := range w.panels() {
				for col := range span {
					p := simd.Product{
						C: products[col][panel*lanes*lanes:], A: item(w.factors, (panel*span+row)*span+col, inCell), B: spread[col],
						Segments: depth, Rows: w.panelWidth(panel),
					}
					if row == simd.WinogradUnit && col == simd.WinogradUnit {
						p.Bias = w.panel(w.weights, panel)[w.FanIn()*lanes:]
					}
					w.kernels.Product(p)
				}
			}
			w.kernels.Collect(lines(to, productRows[row], left, outCell, unwanted), products, noFloor)
		}
	}
	floor := noFloor
	if w.ReLU {
		floor = 0
	}
	w.kernels.Collect(lines(to, output, top, w.Cols*outCell, unwanted), productRows, floor)
}
