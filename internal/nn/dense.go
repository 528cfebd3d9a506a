package nn

import (
	"fmt"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/format/onnx"
)

// dense connects every value of its input to each of its outputs.
type dense struct{ LayerSpec }

// denseLayers returns dense layers, each followed by its activation.
func denseLayers(specs []LayerSpec) sequence {
	var layers sequence
	for _, spec := range specs {
		layers = append(layers, dense{spec}, activations[spec.Activation])
	}
	return layers
}

// denseName names the dense layer at an index of the Head.
func denseName(index int) string { return fmt.Sprint("dense", index+1) }

// denseOutput is the last layer of a network that ends with dense layers.
func denseOutput(a Architecture) LayerSpec {
	return LayerSpec{Name: denseName(len(a.Head)), Out: a.Actions() + a.valueOutputs(), Activation: Linear}
}

func (l dense) plan(p *plan) { l.planWithFilter(p, []int{p.lastWidth()}) }

// planWithFilter takes the shape that one output's weights have in a model file.
func (l dense) planWithFilter(p *plan, filter []int) {
	input := p.output
	shape := device.Layer{Rows: 1, Cols: 1, Size: 1, Images: 1, In: p.lastWidth(), Out: l.Out, InputReLU: input.afterReLU}
	from, to := p.addArray(l.Out, list())
	p.addProduct(product{from: from, to: to, shape: shape, name: l.Name, filter: filter, row: input.position, gain: defaultGain})
}

func (l dense) export(e exporter, x onnx.Value) onnx.Value {
	return e.OpWith("Gemm", withWeights(x, l.Name), onnx.Int("transB", 1))
}
