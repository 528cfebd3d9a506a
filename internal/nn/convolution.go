package nn

import (
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/format/onnx"
)

// convolution has square filters, and pads the board with zeros to keep its shape. All of a sample's
// images go through the same weights.
type convolution struct {
	LayerSpec
	// gain scales the starting weights.
	gain float32
}

// convolutions returns convolutions, each followed by its activation.
func convolutions(specs []LayerSpec, gain float32) sequence {
	var layers sequence
	for _, spec := range specs {
		layers = append(layers, convolution{spec, gain}, activations[spec.Activation])
	}
	return layers
}

func (l convolution) plan(p *plan) { p.addProduct(l.addOutput(p)) }

// addOutput adds the array of the layer's outputs, and returns the product that would fill it.
func (l convolution) addOutput(p *plan) product {
	input, cells := p.output, p.arch.cells()
	from, to := p.addArray(input.images*cells*l.Out, featureMaps(input.images, cells, l.Out))
	return product{
		from: from,
		to:   to,
		shape: device.Layer{
			Rows: p.arch.Rows, Cols: p.arch.Cols, Size: l.Size, Images: input.images,
			In: input.channels, Out: l.Out, InputReLU: input.afterReLU,
		},
		name:   l.Name,
		filter: []int{input.channels, l.Size, l.Size},
		// A filter is laid out as one image is, with taps for cells.
		row:  featureMaps(1, l.Size*l.Size, input.channels).position,
		gain: l.gain,
	}
}

func (l convolution) export(e exporter, x onnx.Value) onnx.Value {
	pad := l.Size / 2
	return e.OpWith("Conv", withWeights(x, l.Name), onnx.Ints("kernel_shape", l.Size, l.Size), onnx.Ints("pads", pad, pad, pad, pad))
}
