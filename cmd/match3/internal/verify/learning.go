package verify

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/match3-sim/match3/internal/check/autodiff"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/learn/algorithms"
	"github.com/match3-sim/match3/internal/learn/dqn"
)

// Learning runs the real learner in float32 for some steps, which are updates of DQN or rollouts of
// the others. It compares the outputs, the gradient and the step of each update with gorgonia's.
func Learning(settings learn.Settings, steps int, open device.Opener) (Errors, error) {
	settings.Steps, settings.Precision = steps*algorithms.Rollout(settings), "float32"
	d, err := open()
	if err != nil {
		return Errors{}, err
	}
	defer d.Close()
	if settings.WithDefaults().Algorithm == learn.DQN {
		return followDQN(d, settings, steps)
	}
	return followPolicy(d, settings, steps)
}

type dqnTwin struct {
	*twin
	device device.Device
	target autodiff.Network
}

func followDQN(d device.Device, s learn.Settings, updates int) (Errors, error) {
	s.Updates, s.Warmup, s.TargetEvery = 1, 0, 2
	learner, err := dqn.New(d, s)
	if err != nil {
		return Errors{}, err
	}
	t := dqnTwin{device: d}
	if t.twin, err = newTwin(s, learner.Network, updates); err != nil {
		return Errors{}, err
	}
	for update := range updates {
		if update%s.TargetEvery == 0 {
			t.target = t.online
		}
		if err := learner.Step(); err != nil {
			return t.errors, err
		}
		if err := t.follow(learner.LastUpdate()); err != nil {
			return t.errors, fmt.Errorf("update %d: %w", update+1, err)
		}
	}
	return t.errors, nil
}

func (t dqnTwin) follow(update dqn.Update) error {
	before, _, err := t.observe(update.Batch.Before)
	if err != nil {
		return err
	}
	if _, err := t.compareOutputs(before, t.device, update.Values); err != nil {
		return err
	}
	loss, err := t.loss(update.Batch)
	if err != nil {
		return err
	}
	return t.compareUpdate(before, loss, t.device, update.Gradient)
}

// observe returns the boards' observations and legal actions, both from the reference rules.
func (t dqnTwin) observe(boards device.Boards) (observations []float32, legal [][]int, err error) {
	words, err := device.Read[uint64](t.device, boards.Buffer)
	if err != nil {
		return nil, nil, err
	}
	for packedBoard := range slices.Chunk(words, boards.Layout.BoardWords()) {
		state, _ := boards.Layout.Unpack(packedBoard)
		legal = append(legal, state.Board.Legal())
		observations = append(observations, inputOf(t.settings, packedBoard)...)
	}
	return observations, legal, nil
}

// loss aims at reward + discount · the target network's value of the best legal next action. In
// double DQN the online network says which is best.
func (t dqnTwin) loss(batch device.Transitions) (loss autodiff.SquaredError, err error) {
	after, legal, err := t.observe(batch.After.Boards())
	if err != nil {
		return loss, err
	}
	values, err := t.target.Outputs(after)
	ratings := values
	if err == nil && t.settings.Double {
		ratings, err = t.online.Outputs(after)
	}
	if err != nil {
		return loss, err
	}
	moves, err := device.Read[device.Move](t.device, batch.Moves)
	for i, move := range moves {
		target, first := float64(move.Reward), i*t.target.Architecture.Outputs()
		if move.Terminal == 0 && len(legal[i]) > 0 {
			best := slices.MaxFunc(legal[i], func(a, b int) int { return cmp.Compare(ratings[first+a], ratings[first+b]) })
			target += t.settings.Discount * values[first+best]
		}
		loss.Chosen, loss.Targets = append(loss.Chosen, int(move.Action)), append(loss.Targets, target)
	}
	return loss, err
}
