// Package autodiff is the reference for networks, losses and optimizers: gorgonia, in float64.
package autodiff

import (
	G "gorgonia.org/gorgonia"

	"github.com/match3-sim/match3/internal/nn"
)

// Values holds a network's weights, or their gradient, in the order of nn.Architecture.Tensors.
type Values [][]float64

// Widen converts tensors.
func Widen(tensors []nn.Tensor) Values {
	values := make(Values, len(tensors))
	for i, t := range tensors {
		values[i] = widen(t.Values)
	}
	return values
}

func widen(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, value := range values {
		wide[i] = float64(value)
	}
	return wide
}

// Network is a network with its weights.
type Network struct {
	Architecture nn.Architecture
	Weights      Values
	// Threshold is where ReLUs open. Moving it off 0 shows how much of a gradient hangs on units that
	// rounding could put on either side.
	Threshold float64
}

// Outputs runs the network on observations, [sample][plane][cell], and returns [sample][output].
func (n Network) Outputs(observations []float32) ([]float64, error) {
	b := n.newBuilder(observations)
	values, err := evaluate(b.outputs(observations))
	if err != nil {
		return nil, err
	}
	return values[0], nil
}

// Gradient differentiates a loss of the outputs.
func (n Network) Gradient(observations []float32, loss Loss) (Values, error) {
	b := n.newBuilder(observations)
	gradients, err := G.Grad(loss.of(b.outputs(observations)), b.weights...)
	if err != nil {
		return nil, err
	}
	return evaluate(gradients...)
}
