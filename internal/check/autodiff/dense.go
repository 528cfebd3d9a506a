package autodiff

import (
	G "gorgonia.org/gorgonia"

	"github.com/match3-sim/match3/internal/nn"
)

// denseLayers applies dense layers, each with its activation, to [sample][value].
func (b *builder) denseLayers(specs []nn.LayerSpec, x *G.Node) *G.Node {
	for _, spec := range specs {
		weight, bias := b.parameters(spec.Name, 1, spec.Out)
		x = G.Must(G.Mul(x, G.Must(G.Transpose(weight))))
		x = G.Must(G.BroadcastAdd(x, bias, nil, []byte{0}))
		x = activations[spec.Activation](b, x)
	}
	return x
}
