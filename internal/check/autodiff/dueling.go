package autodiff

import G "gorgonia.org/gorgonia"

// dueling turns the actions' advantages, followed by the value, into Q-values.
func (b *builder) dueling(x *G.Node) *G.Node {
	actions := b.Actions()
	weightedSum := func(weight func(from, action int) float64) *G.Node {
		return G.Must(G.Mul(x, matrix(b.graph, actions+1, actions, weight)))
	}
	value := weightedSum(func(from, _ int) float64 { return oneIf(from == actions) })
	advantage := weightedSum(func(from, action int) float64 { return oneIf(from == action) })
	mean := weightedSum(func(from, _ int) float64 { return oneIf(from < actions) / float64(actions) })
	return plus(value, minus(advantage, mean))
}
