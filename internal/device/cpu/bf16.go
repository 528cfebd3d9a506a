package cpu

import (
	"github.com/match3-sim/match3/internal/device"
)

// A bf16 product takes two terms of a sum in each float's place. So each product here first folds
// the dimension that it sums over in half, pairing term i with term i + half in both operands, and
// then runs as the float32 product of a layer that is half as large.

// usesBF16 tells whether a product that sums over a dimension of this length is folded.
func (d *Device) usesBF16(l device.Layer, length int) bool {
	return l.Mixed && d.Mixed() && length > 1
}

var zeros [64 * lanes]float32

// pair fills `to` from low and high, with zeros where high runs out.
func (d *Device) pair(to, low, high []float32) {
	done := min(len(to), len(high))
	if done > 0 {
		d.kernels.Pair(to[:done], low, high)
	}
	for ; done < len(to); done += len(zeros) {
		d.kernels.Pair(to[done:min(done+len(zeros), len(to))], low[done:], zeros[:])
	}
}

// foldGroups folds each of a number of equal groups of rows, such as the channels of every cell.
func (d *Device) foldGroups(to, from []float32, groups int) {
	half, whole := len(to)/groups, len(from)/groups
	for group := range groups {
		rows := item(from, group, whole)
		d.pair(item(to, group, half), rows, rows[half:])
	}
}

// foldThen returns a function that folds the parts of two operands, and then multiplies.
func (d *Device) foldThen(multiply func(), firsts int, foldFirst func(int), seconds int, foldSecond func(int)) func() {
	return func() {
		d.each(firsts+seconds, 1, func(task int) {
			if task < firsts {
				foldFirst(task)
			} else {
				foldSecond(task - firsts)
			}
		})
		multiply()
	}
}

func (d *Device) fullForward(g geometry, weights, input, output []float32) func() {
	if !d.usesBF16(g.Layer, g.In) {
		return d.forward(g, weights, input, output)
	}
	half := geometry{g.Layer, true}
	half.In = ceilDiv(g.In, 2)
	half.InputStride = g.Images * g.cells() * half.In * lanes
	halfWeights, halfInput := d.shared(0, half.Weights()), d.shared(1, g.Tiles*half.InputStride)
	return d.foldThen(d.forward(half, halfWeights, halfInput, output),
		g.pictures(), func(picture int) {
			d.foldGroups(half.input(halfInput, picture), g.input(input, picture), g.cells())
		},
		g.panels(), func(panel int) {
			to, from := half.panel(halfWeights, panel), g.panel(weights, panel)
			d.foldGroups(to[:half.FanIn()*lanes], from[:g.FanIn()*lanes], g.Size*g.Size)
			copy(to[half.FanIn()*lanes:], from[g.FanIn()*lanes:])
		})
}

func (d *Device) fullInputGradient(g geometry, weights, input, outputGrad, inputGrad []float32) func() {
	if !d.usesBF16(g.Layer, g.Out) {
		return d.inputGradient(g, weights, input, outputGrad, inputGrad)
	}
	// Outputs run along the weights' lanes: whole panels are paired, or one panel's halves.
	half := geometry{g.Layer, true}
	half.Out = ceilDiv(g.Out, 2)
	if g.panels() > 1 {
		half.Out = ceilDiv(g.panels(), 2) * lanes
	}
	half.OutputStride = g.Images * g.cells() * half.Out * lanes
	halfWeights, halfGrad := d.shared(0, half.Weights()), d.shared(1, g.Tiles*half.OutputStride)
	return d.foldThen(d.inputGradient(half, halfWeights, input, halfGrad, inputGrad),
		g.pictures(), func(picture int) {
			d.foldGroups(half.output(halfGrad, picture), g.output(outputGrad, picture), g.cells())
		},
		half.panels(), func(panel int) {
			partners := min(g.WeightAt(0, panel*lanes+half.Out), g.Weights())
			d.pair(half.panel(halfWeights, panel)[:g.FanIn()*lanes], g.panel(weights, panel), weights[partners:g.Weights()])
		})
}

func (d *Device) fullWeightGradient(g geometry, input, outputGrad, weightGrad []float32) func() {
	if !d.usesBF16(g.Layer, g.Tiles) {
		return d.weightGradient(g, input, outputGrad, weightGrad)
	}
	half := geometry{g.Layer, true}
	half.Tiles = ceilDiv(g.Tiles, 2)
	half.InputStride, half.OutputStride = g.Images*g.cells()*g.In*lanes, g.Images*g.cells()*g.Out*lanes
	halfInput, halfGrad := d.shared(0, half.Tiles*half.InputStride), d.shared(1, half.Tiles*half.OutputStride)
	foldPictures := func(find func(*geometry, []float32, int) []float32, to, from []float32) func(int) {
		return func(picture int) {
			var partner []float32
			if picture+half.pictures() < g.pictures() {
				partner = find(&g, from, picture+half.pictures())
			}
			d.pair(find(&half, to, picture), find(&g, from, picture), partner)
		}
	}
	return d.foldThen(d.weightGradient(half, halfInput, halfGrad, weightGrad),
		half.pictures(), foldPictures((*geometry).input, halfInput, input),
		half.pictures(), foldPictures((*geometry).output, halfGrad, outputGrad))
}
