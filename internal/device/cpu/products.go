package cpu

import "github.com/match3-sim/match3/internal/device"

// Each of a layer's three products has several methods, which agree up to rounding. These choose.

func (d *Device) planForward(op device.Forward) func() {
	g := geometry{Layer: op.Layer}
	weights, input, output := view[float32](d, op.Weights), view[float32](d, op.Input), view[float32](d, op.Output)
	if g.suitsWinograd() {
		return d.winogradForward(g, weights, input, output)
	}
	full := d.fullForward(g, weights, input, output)
	if !g.dense() {
		return full
	}
	return whenSparse(input, g.Tiles, g.In, g.InputStride, d.usesBF16(g.Layer, g.In), d.sparseForward(g, weights, input, output), full)
}

func (d *Device) planInputGradient(op device.InputGradient) func() {
	g := geometry{Layer: op.Layer}
	weights, input := view[float32](d, op.Weights), view[float32](d, op.Input)
	outputGrad, inputGrad := view[float32](d, op.OutputGrad), view[float32](d, op.InputGrad)
	sparse := d.sparseConvInputGradient
	if g.dense() {
		sparse = d.sparseInputGradient
	}
	full, quick := d.fullInputGradient, d.usesBF16(g.Layer, g.Out)
	if g.gradientsSuitWinograd() {
		full, quick = d.winogradInputGradient, true
	}
	return whenSparse(outputGrad, g.Tiles, g.Images*g.cells()*g.Out, g.OutputStride, quick,
		sparse(g, weights, input, outputGrad, inputGrad), full(g, weights, input, outputGrad, inputGrad))
}

func (d *Device) planWeightGradient(op device.WeightGradient) func() {
	g := geometry{Layer: op.Layer}
	input, outputGrad, weightGrad := view[float32](d, op.Input), view[float32](d, op.OutputGrad), view[float32](d, op.WeightGrad)
	planFull, quick := d.fullWeightGradient, d.usesBF16(g.Layer, g.Tiles)
	if g.gradientsSuitWinograd() {
		planFull, quick = d.winogradWeightGradient, true
	}
	full := planFull(g, input, outputGrad, weightGrad)
	var sparse func()
	switch {
	case g.dense():
		sparse = d.sparseWeightGradient(g, input, outputGrad, weightGrad)
	case g.InputReLU:
		sparse = d.sparseConvWeightGradient(g, false, input, outputGrad, weightGrad)
	default: // The input may be a first layer's, which is planes with few cells set.
		return whenSparse(input, g.Tiles, g.Images*g.cells()*g.In, g.InputStride, g.gradientsSuitWinograd(), d.sparseConvWeightGradient(g, true, input, outputGrad, weightGrad), full)
	}
	return whenSparse(outputGrad, g.Tiles, g.Images*g.cells()*g.Out, g.OutputStride, quick, sparse, full)
}
