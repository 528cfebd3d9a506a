package verify

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/match3-sim/match3/internal/check/autodiff"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/learn/dqn"
)

// dqnReference follows the updates of DQN.
type dqnReference struct {
	*learnerReference
	device device.Device
	target autodiff.Network
}

func followDQN(d device.Device, s learn.Settings, updates int) (Errors, error) {
	s.Updates = 1
	s.Warmup = 0
	s.TargetEvery = 2
	learner, err := dqn.New(d, s)
	if err != nil {
		return Errors{}, err
	}
	base, err := newLearnerReference(s, learner.Network, updates)
	if err != nil {
		return Errors{}, err
	}
	r := dqnReference{learnerReference: base, device: d}
	for update := range updates {
		if update%s.TargetEvery == 0 {
			r.target = r.online
		}
		if err := learner.Step(); err != nil {
			return r.errors, err
		}
		if err := r.follow(learner.LastUpdate()); err != nil {
			return r.errors, fmt.Errorf("update %d: %w", update+1, err)
		}
	}
	return r.errors, nil
}

func (r dqnReference) follow(update dqn.Update) error {
	before, _, err := r.observe(update.Batch.Before)
	if err != nil {
		return err
	}
	if _, err := r.compareOutputs(before, r.device, update.Values); err != nil {
		return err
	}
	loss, err := r.loss(update.Batch)
	if err != nil {
		return err
	}
	return r.compareUpdate(before, loss, r.device, update.Gradient)
}

// observe returns the boards' observations and legal actions, both from the reference rules.
func (r dqnReference) observe(boards device.Boards) (observations []float32, legal [][]int, err error) {
	words, err := device.Read[uint64](r.device, boards.Buffer)
	if err != nil {
		return nil, nil, err
	}
	for packedBoard := range slices.Chunk(words, boards.Layout.BoardWords()) {
		state, _ := boards.Layout.Unpack(packedBoard)
		legal = append(legal, state.Board.Legal())
		observations = append(observations, inputOf(r.settings, packedBoard)...)
	}
	return observations, legal, nil
}

// loss aims at reward + discount · the target network's value of the best legal next action. In
// double DQN the online network says which is best.
func (r dqnReference) loss(batch device.Transitions) (loss autodiff.SquaredError, err error) {
	after, legal, err := r.observe(batch.After.Boards())
	if err != nil {
		return loss, err
	}
	values, err := r.target.Outputs(after)
	if err != nil {
		return loss, err
	}
	ratings := values
	if r.settings.Double {
		ratings, err = r.online.Outputs(after)
		if err != nil {
			return loss, err
		}
	}
	moves, err := device.Read[device.Move](r.device, batch.Moves)
	if err != nil {
		return loss, err
	}
	for i, move := range moves {
		target := float64(move.Reward)
		if move.Terminal == 0 && len(legal[i]) > 0 {
			first := i * r.target.Architecture.Outputs()
			best := slices.MaxFunc(legal[i], func(a, b int) int { return cmp.Compare(ratings[first+a], ratings[first+b]) })
			target += r.settings.Discount * values[first+best]
		}
		loss.Chosen = append(loss.Chosen, int(move.Action))
		loss.Targets = append(loss.Targets, target)
	}
	return loss, nil
}
