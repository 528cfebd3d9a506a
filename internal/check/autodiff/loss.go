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
	graph := outputs.Graph()
	samples, width := len(l.Chosen), outputs.Shape()[1]
	chosen := matrix(graph, samples, width, func(i, output int) float64 {
		return oneIf(output == l.Chosen[i])
	})
	targets := matrix(graph, samples, width, func(i, output int) float64 {
		return oneIf(output == l.Chosen[i]) * l.Targets[i]
	})
	squaredErrors := square(minus(times(outputs, chosen), targets))
	return scaled(G.Must(G.Sum(squaredErrors)), 1/float64(samples))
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
	samples := len(l.Samples)
	node := input(G.NewGraph(), outputs, samples, len(outputs)/samples)
	values, err := evaluate(l.terms(node))
	if err != nil {
		return PolicyTerms{}, err
	}
	return PolicyTerms{Gain: values[0], SquaredError: values[1], Entropy: values[2], Ratio: values[3]}, nil
}

func (l PolicyLoss) of(outputs *G.Node) *G.Node {
	gain, squaredError, entropy, _ := l.terms(outputs)
	loss := minus(scaled(squaredError, l.ValueWeight), gain)
	loss = minus(loss, scaled(entropy, l.EntropyWeight))
	return G.Must(G.Mean(loss))
}

func (l PolicyLoss) terms(outputs *G.Node) (gain, squaredError, entropy, ratio *G.Node) {
	graph, width := outputs.Graph(), outputs.Shape()[1]
	// perSample adds an input with a number for each sample.
	perSample := func(of func(PolicySample) float64) *G.Node {
		var values []float64
		for _, sample := range l.Samples {
			values = append(values, of(sample))
		}
		return input(graph, values, len(values))
	}
	// sumWhere adds up some of each sample's entries of x.
	sumWhere := func(x *G.Node, wanted func(s PolicySample, output int) bool) *G.Node {
		mask := matrix(graph, len(l.Samples), width, func(i, output int) float64 {
			return oneIf(wanted(l.Samples[i], output))
		})
		return G.Must(G.Sum(times(x, mask), 1))
	}
	isValue := func(_ PolicySample, output int) bool { return output == width-1 }
	isLegal := func(s PolicySample, output int) bool { return slices.Contains(s.Legal, output) }
	isChosen := func(s PolicySample, output int) bool { return output == s.Action && isLegal(s, output) }

	// The critic's error.
	value := sumWhere(outputs, isValue)
	returns := perSample(func(s PolicySample) float64 { return s.Return })
	squaredError = square(minus(value, returns))

	// The softmax over the legal actions. A board with none gets a total of 1, to keep its logarithm finite.
	stuck := perSample(func(s PolicySample) float64 { return oneIf(len(s.Legal) == 0) })
	total := plus(sumWhere(exp(outputs), isLegal), stuck)
	logProbabilities := G.Must(G.BroadcastSub(outputs, G.Must(G.Log(total)), nil, []byte{1}))
	entropy = G.Must(G.Neg(sumWhere(times(exp(logProbabilities), logProbabilities), isLegal)))

	// The actor's objective. A board with no legal action has no advantage.
	advantage := perSample(func(s PolicySample) float64 { return oneIf(len(s.Legal) > 0) * s.Advantage })
	logProbability := sumWhere(logProbabilities, isChosen)
	oldLogProbability := perSample(func(s PolicySample) float64 { return s.LogProbability })
	ratio = exp(minus(logProbability, oldLogProbability))
	if l.Clip == 0 {
		return times(logProbability, advantage), squaredError, entropy, ratio
	}
	low := perSample(func(PolicySample) float64 { return 1 - l.Clip })
	high := perSample(func(PolicySample) float64 { return 1 + l.Clip })
	clipped := lesser(greater(ratio, low), high)
	gain = lesser(times(ratio, advantage), times(clipped, advantage))
	return gain, squaredError, entropy, ratio
}
