package cpu

import (
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu/simd"
)

const lanes = device.Lanes

// Block sizes, in rows of 32 floats, that keep a dense layer's operands in the first two caches.
const (
	depthPerPass  = 128
	inputsPerTask = 48
)

// geometry finds things in a layer's buffers. A picture is one image of one tile of samples.
type geometry struct {
	device.Layer
	// paired tells that the operands hold pairs of bf16.
	paired bool
}

func (d *Device) products(g geometry) simd.Products {
	if g.paired {
		return d.kernels.BF16
	}
	return d.kernels.Products
}

func (g *geometry) cells() int    { return g.Rows * g.Cols }
func (g *geometry) pictures() int { return g.Tiles * g.Images }
func (g *geometry) panels() int   { return device.Tiles(g.Out) }
func (g *geometry) dense() bool   { return g.cells() == 1 && g.Size == 1 && g.Images == 1 }

func (g *geometry) panelWidth(panel int) int { return min(lanes, g.Out-panel*lanes) }

func (g *geometry) input(values []float32, picture int) []float32 {
	return item(values[picture/g.Images*g.InputStride:], picture%g.Images, g.cells()*g.In*lanes)
}

func (g *geometry) output(values []float32, picture int) []float32 {
	return item(values[picture/g.Images*g.OutputStride:], picture%g.Images, g.cells()*g.Out*lanes)
}

func (g *geometry) panel(weights []float32, panel int) []float32 {
	return item(weights, panel, (g.FanIn()+1)*lanes)
}

// links calls visit for each output cell and each tap of its filter that reads a cell on the board.
// Taps that fall on the padding are left out, which saves a sixth of a 3×3 filter's work on 8×8.
func (g *geometry) links(visit func(output, tap, input int)) {
	for cell := range g.cells() {
		for tap := range g.Size * g.Size {
			row, col := cell/g.Cols+tap/g.Size-g.Size/2, cell%g.Cols+tap%g.Size-g.Size/2
			if 0 <= row && row < g.Rows && 0 <= col && col < g.Cols {
				visit(cell, tap, row*g.Cols+col)
			}
		}
	}
}

// segment takes its offsets in rows.
func segment(a, b, depth int) simd.Segment {
	return simd.Segment{A: int32(a * lanes), B: int32(b * lanes), Depth: int32(depth)}
}

// extend appends a segment, or joins it to the last if it follows on in both operands.
func extend(segments []simd.Segment, next simd.Segment) []simd.Segment {
	if len(segments) > 0 {
		last := &segments[len(segments)-1]
		if last.A+last.Depth*lanes == next.A && last.B+last.Depth*lanes == next.B {
			last.Depth += next.Depth
			return segments
		}
	}
	return append(segments, next)
}

func (d *Device) forward(g geometry, weights, input, output []float32) func() {
	if g.dense() {
		return d.denseForward(g, weights, input, output)
	}
	reads := make([][]simd.Segment, g.cells())
	g.links(func(output, tap, input int) {
		reads[output] = extend(reads[output], segment(tap*g.In, input*g.In, g.In))
	})
	return func() {
		d.each(g.pictures(), 1, func(picture int) {
			for panel := range g.panels() {
				p, multiply := g.forwardProduct(weights, input, output, picture, panel), d.products(g).Product
				first := p.C
				for cell, segments := range reads {
					p.C, p.Segments = first[cell*g.Out*lanes:], segments
					multiply(p)
				}
			}
		})
	}
}

// forwardProduct returns the product for a picture's first cell, without its segments.
func (g *geometry) forwardProduct(weights, input, output []float32, picture, panel int) simd.Product {
	weights = g.panel(weights, panel)
	return simd.Product{
		C: g.output(output, picture)[panel*lanes*lanes:], A: weights, B: g.input(input, picture),
		Rows: g.panelWidth(panel), Bias: weights[g.FanIn()*lanes:], ReLU: g.ReLU,
	}
}

// denseForward goes through the depth in passes, so that a pass's weights serve every tile, and
// its inputs several panels, while they are in cache.
func (d *Device) denseForward(g geometry, weights, input, output []float32) func() {
	var passes []simd.Segment
	for first := 0; first < g.In; first += depthPerPass {
		passes = append(passes, segment(first, first, min(depthPerPass, g.In-first)))
	}
	const maxPanels, maxTiles = 4, 8
	panelsPerTask := min(maxPanels, ceilDiv(g.panels(), 2*d.threads))
	groups := ceilDiv(g.panels(), panelsPerTask)
	return func() {
		d.each(groups*ceilDiv(g.Tiles, maxTiles), 1, func(task int) {
			firstPanel, firstTile := task%groups*panelsPerTask, task/groups*maxTiles
			for pass := range passes {
				for tile := firstTile; tile < min(firstTile+maxTiles, g.Tiles); tile++ {
					for panel := firstPanel; panel < min(firstPanel+panelsPerTask, g.panels()); panel++ {
						p := g.forwardProduct(weights, input, output, tile, panel)
						p.Segments = passes[pass : pass+1]
						if pass > 0 {
							p.Bias, p.Accumulate = nil, true
						}
						p.ReLU = p.ReLU && pass == len(passes)-1
						d.products(g).Product(p)
					}
				}
			}
		})
	}
}

func (d *Device) inputGradient(g geometry, weights, input, outputGrad, inputGrad []float32) func() {
	readers := make([][]simd.Segment, g.cells())
	g.links(func(output, tap, input int) {
		for panel := range g.panels() {
			readers[input] = append(readers[input], segment(panel*(g.FanIn()+1)+tap*g.In, output*g.Out+panel*lanes, g.panelWidth(panel)))
		}
	})
	grain := 1
	if g.dense() {
		grain = g.Tiles // One thread takes a block of weights through every tile.
	}
	return func() {
		d.each(ceilDiv(g.In, inputsPerTask)*g.pictures(), grain, func(task int) {
			first, picture := task/g.pictures()*inputsPerTask, task%g.pictures()
			for cell, segments := range readers {
				at := (cell*g.In + first) * lanes
				p := simd.Product{
					C: g.input(inputGrad, picture)[at:], A: weights[first*lanes:], B: g.output(outputGrad, picture),
					Segments: segments, Rows: min(inputsPerTask, g.In-first), Transposed: true,
				}
				if g.InputReLU {
					p.Gate = g.input(input, picture)[at:]
				}
				d.products(g).Product(p)
			}
		})
	}
}
