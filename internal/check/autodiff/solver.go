package autodiff

import (
	"slices"

	G "gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// Solver is one of gorgonia's optimizers.
type Solver struct{ solver G.Solver }

// SGD returns plain gradient descent.
func SGD(rate float64) Solver { return Solver{G.NewVanillaSolver(G.WithLearnRate(rate))} }

// Adam returns Adam.
func Adam(rate, beta1, beta2, epsilon float64) Solver {
	return Solver{G.NewAdamSolver(G.WithLearnRate(rate), G.WithBeta1(beta1), G.WithBeta2(beta2), G.WithEps(epsilon))}
}

// SetRate changes the learning rate.
func (s Solver) SetRate(rate float64) { G.WithLearnRate(rate)(s.solver) }

// Step returns the weights after an update.
func (s Solver) Step(weights, gradient Values) (Values, error) {
	all := parameter{vector(weights), vector(gradient)}
	if err := s.solver.Step([]G.ValueGrad{all}); err != nil {
		return nil, err
	}
	rest := floats(all.value)
	stepped := make(Values, len(weights))
	for i, values := range weights {
		stepped[i] = rest[:len(values)]
		rest = rest[len(values):]
	}
	return stepped, nil
}

func vector(values Values) G.Value { return tensor.New(tensor.WithBacking(slices.Concat(values...))) }

// parameter is all the weights as one vector, in the form that solvers take.
type parameter struct{ value, gradient G.Value }

func (p parameter) Value() G.Value         { return p.value }
func (p parameter) Grad() (G.Value, error) { return p.gradient, nil }
