package autodiff

import (
	"slices"

	G "gorgonia.org/gorgonia"
)

// Loss is a function of a batch's outputs, [sample][output].
type Loss interface{ of(outputs *G.Node) *G.Node }

// SquaredError is the mean squared distance of each sample's chosen output from its target.
type SquaredError struct {
	Chosen  []int
	Targets []float64
}

func (l SquaredError) of(outputs *G.Node) *G.Node {
	graph, samples, width := outputs.Graph(), len(l.Chosen), outputs.Shape()[1]
	picks := matrix(graph, samples, width, func(i, output int) float64 { return oneIf(output == l.Chosen[i]) })
	goals := matrix(graph, samples, width, func(i, output int) float64 { return oneIf(output == l.Chosen[i]) * l.Targets[i] })
	return scaled(G.Must(G.Sum(G.Must(G.Square(minus(times(outputs, picks), goals))))), 1/float64(samples))
}

// PolicySample is a move, with what was made of it when it was played.
type PolicySample struct {
	Legal                             []int
	Action                            int
	LogProbability, Advantage, Return float64
}

// PolicyLoss is PPO's loss, or A3C's if Clip is 0, for outputs that are logits and then a value.
// It needs two samples or more.
type PolicyLoss struct {
	Samples                          []PolicySample
	Clip, ValueWeight, EntropyWeight float64
}

// PolicyTerms has each sample's parts of a PolicyLoss, and the ratio of its action's new probability to the old.
type PolicyTerms struct{ Gain, SquaredError, Entropy, Ratio []float64 }

// Terms evaluates the loss's parts.
func (l PolicyLoss) Terms(outputs []float64) (PolicyTerms, error) {
	values, err := evaluate(l.terms(input(G.NewGraph(), outputs, len(l.Samples), len(outputs)/len(l.Samples))))
	if err != nil {
		return PolicyTerms{}, err
	}
	return PolicyTerms{values[0], values[1], values[2], values[3]}, nil
}

func (l PolicyLoss) of(outputs *G.Node) *G.Node {
	gain, squaredError, entropy, _ := l.terms(outputs)
	return G.Must(G.Mean(minus(minus(scaled(squaredError, l.ValueWeight), gain), scaled(entropy, l.EntropyWeight))))
}

func (l PolicyLoss) terms(outputs *G.Node) (gain, squaredError, entropy, ratio *G.Node) {
	graph, width := outputs.Graph(), outputs.Shape()[1]
	column := func(of func(PolicySample) float64) *G.Node {
		var values []float64
		for _, sample := range l.Samples {
			values = append(values, of(sample))
		}
		return input(graph, values, len(values))
	}
	sumWhere := func(x *G.Node, wanted func(s PolicySample, output int) bool) *G.Node {
		mask := matrix(graph, len(l.Samples), width, func(i, output int) float64 { return oneIf(wanted(l.Samples[i], output)) })
		return G.Must(G.Sum(times(x, mask), 1))
	}
	legal := func(s PolicySample, output int) bool { return slices.Contains(s.Legal, output) }

	value := sumWhere(outputs, func(_ PolicySample, output int) bool { return output == width-1 })
	squaredError = G.Must(G.Square(minus(value, column(func(s PolicySample) float64 { return s.Return }))))

	// A board with no legal move gets a total of 1, to keep its logarithm finite, and no advantage.
	total := plus(sumWhere(G.Must(G.Exp(outputs)), legal), column(func(s PolicySample) float64 { return oneIf(len(s.Legal) == 0) }))
	advantage := column(func(s PolicySample) float64 { return oneIf(len(s.Legal) > 0) * s.Advantage })
	logProbabilities := G.Must(G.BroadcastSub(outputs, G.Must(G.Log(total)), nil, []byte{1}))
	entropy = G.Must(G.Neg(sumWhere(times(G.Must(G.Exp(logProbabilities)), logProbabilities), legal)))
	chosen := sumWhere(logProbabilities, func(s PolicySample, output int) bool { return output == s.Action && legal(s, output) })
	ratio = G.Must(G.Exp(minus(chosen, column(func(s PolicySample) float64 { return s.LogProbability }))))
	if l.Clip == 0 {
		return times(chosen, advantage), squaredError, entropy, ratio
	}
	low, high := column(func(PolicySample) float64 { return 1 - l.Clip }), column(func(PolicySample) float64 { return 1 + l.Clip })
	return lesser(times(ratio, advantage), times(lesser(greater(ratio, low), high), advantage)), squaredError, entropy, ratio
}

func lesser(a, b *G.Node) *G.Node  { return plus(a, times(minus(b, a), above(a, b))) }
func greater(a, b *G.Node) *G.Node { return plus(a, times(minus(b, a), above(b, a))) }
