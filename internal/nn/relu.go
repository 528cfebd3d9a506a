package nn

import "github.com/match3-sim/match3/internal/format/onnx"

// ReLU is max(x, 0).
const ReLU Activation = "relu"

// relu has no step of its own. The product before it applies it while it stores its results, and the
// product after it applies its gradient.
type relu struct{}

func (relu) plan(p *plan) {
	for _, product := range p.products {
		if product.to.array == p.lastArray() {
			product.shape.ReLU = true
		}
	}
	p.output.afterReLU = true
}

func (relu) export(e exporter, x onnx.Value) onnx.Value { return e.Op("Relu", x) }
