package autodiff

import (
	G "gorgonia.org/gorgonia"

	"github.com/match3-sim/match3/internal/nn"
)

// activations defines every nn.Activation again.
var activations = map[nn.Activation]func(b *builder, x *G.Node) *G.Node{
	nn.Linear: linear,
	nn.ReLU:   relu,
	nn.ELU:    elu,
}

func linear(_ *builder, x *G.Node) *G.Node { return x }

func relu(b *builder, x *G.Node) *G.Node {
	return times(x, above(x, G.NewConstant(b.network.Threshold)))
}

func elu(_ *builder, x *G.Node) *G.Node {
	positive := times(x, above(x, G.NewConstant(0.0)))
	negative := minus(x, positive)
	return plus(positive, minus(exp(negative), G.NewConstant(1.0)))
}
