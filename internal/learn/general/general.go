// Package general trains the general value, which serves all levels with goals. docs/value.md describes
// the method.
package general

import (
	"context"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/chance"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/env/packed"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/plan/valuefile"
)

const (
	boards       = 256
	rolloutMoves = 16
	// RolloutSize is the number of moves between two rounds of updates.
	RolloutSize = boards * rolloutMoves
	// compared is the number of afterstates in a comparison: a board's best ones, or those of rival games.
	compared = 4

	replayComparisons = 20 * RolloutSize
	batchComparisons  = 128
	// A comparison is in about two minibatches. More only fit the noise of its targets.
	updatesPerRollout = 5 * RolloutSize / (2 * batchComparisons)
	learningRate      = 0.001
	weightDecay       = 0.01

	firstTrainingGame = 1 << 63
)

// Progress is how far a run is, with means over its last rollout.
type Progress struct {
	Moves int
	// WinRate is that of the games that ended, and Chance is what the value expected of those that began.
	WinRate, Chance float64
}

type learner struct {
	device  device.Device
	network *network
	backup  device.Backup
	move    device.Program
	groups  [boards / compared]rivals
	// replay holds the latest comparisons.
	replay []comparison
	draws  chance.Stream
}

// Train plays so many moves of some levels with goals, rounded up to whole rollouts, and returns what it has learned.
func Train(ctx context.Context, d device.Device, levels []*game.Level, seed uint64, moves int, report func(Progress)) (*valuefile.Network, error) {
	rollouts := (moves + RolloutSize - 1) / RolloutSize
	optimizer := device.Optimizer{Rate: learningRate, Beta1: 0.9, Beta2: 0.999, Epsilon: 1e-8, Span: uint64(rollouts * updatesPerRollout)}
	l, err := newLearner(d, levels, seed, optimizer)
	if err != nil {
		return nil, err
	}
	for rollout := range rollouts {
		// 1. Play with the latest weights.
		played, err := l.playRollout(ctx)
		if err != nil {
			return nil, err
		}
		if rollout == 0 {
			l.network.centerOn(played.comparisons)
		}
		l.replay = append(l.replay, played.comparisons...)
		l.replay = l.replay[max(len(l.replay)-replayComparisons, 0):]

		// 2. Learn from the last few rollouts. The weights decay as under AdamW, but once for all these updates.
		if err := l.update(); err != nil {
			return nil, err
		}
		rate := optimizer.RateAfter(uint64(rollout * updatesPerRollout))
		if err := l.network.scaleWeights(1 - weightDecay*updatesPerRollout*rate); err != nil {
			return nil, err
		}
		report(Progress{
			Moves:   (rollout + 1) * RolloutSize,
			WinRate: played.won / max(played.ended, 1),
			Chance:  played.expected / max(played.begun, 1),
		})
	}
	return l.current()
}

func newLearner(d device.Device, levels []*game.Level, seed uint64, optimizer device.Optimizer) (*learner, error) {
	set, err := packed.NewSet(levels, nil, packed.Frame{})
	if err != nil {
		return nil, err
	}
	l := &learner{device: d, draws: chance.New(seed, chance.Replay, 0, 0)}
	l.network, err = newNetwork(d, seed, batchComparisons*compared, optimizer)
	if err != nil {
		return nil, err
	}

	// The best afterstate is all but always played, so that a game is a fair sample of the value's own play.
	const prior = 1000
	env := device.NewEnvOf(d, set.Layout(), boards)
	l.backup = device.Backup{
		Env:      env,
		Budget:   device.Budget{Width: compared, Samples: 1, Depth: 1, Prior: prior},
		Weights:  device.Make[device.ValueWeight](d, len(valuefile.NewNetwork().Rounded())).View(),
		Examples: device.Make[device.Example](d, boards*compared),
	}
	if err := device.Write(d, env.Series, device.Series{Seed: seed, FirstGame: firstTrainingGame}); err != nil {
		return nil, err
	}
	if err := device.Run(d, device.Reset{Env: env}); err != nil {
		return nil, err
	}
	var firsts []int
	for board := 0; board < boards; board += compared {
		firsts = append(firsts, board)
	}
	if err := l.startRivals(firsts); err != nil {
		return nil, err
	}
	l.move, err = d.Compile(l.backup, device.Step{Env: env})
	return l, err
}

func (l *learner) current() (*valuefile.Network, error) {
	trained, err := l.network.download()
	if err == nil && !trained.Finite() {
		return nil, learn.ErrDiverged
	}
	return trained, err
}

// update takes a rollout's steps of Adam, each on a minibatch of comparisons from the replay buffer.
func (l *learner) update() error {
	n := l.network
	inputs := make([]float32, n.input.Len())
	logOdds, gradient := make([]float32, n.output.Len()), make([]float32, n.output.Len())
	minibatch := make([]*comparison, batchComparisons)
	for range updatesPerRollout {
		for i := range minibatch {
			minibatch[i] = &l.replay[l.draws.Below(len(l.replay))]
			for place := range compared {
				n.encode(inputs, i*compared+place, &minibatch[i].examples[place])
			}
		}
		if err := device.Write(l.device, n.input, inputs...); err != nil {
			return err
		}
		if err := n.forward(); err != nil {
			return err
		}
		if err := l.device.Download(device.Cast[byte](logOdds), n.output.Span); err != nil {
			return err
		}
		for i, c := range minibatch {
			c.lossGradient(logOdds[i*compared:][:compared], gradient[i*compared:][:compared])
		}
		if err := device.Write(l.device, n.outputGrad, gradient...); err != nil {
			return err
		}
		if err := n.backward(); err != nil {
			return err
		}
	}
	return nil
}
