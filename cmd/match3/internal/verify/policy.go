package verify

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/match3-sim/match3/internal/check/autodiff"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/learn/actorcritic"
	"github.com/match3-sim/match3/internal/learn/algorithms"
)

// policyTwin follows PPO or A3C. Of a rollout it takes on trust only the actions.
type policyTwin struct {
	*twin
	learner         *actorcritic.Learner
	replayer        *replayer
	epochs, batches int

	// The latest rollout as the device stored it, and as the reference has it.
	stored []storedMove
	played []playedMove
	// dealt marks the moves that this epoch has had.
	dealt []bool
	// terms are the means over the rollout's updates.
	terms device.PolicyTally
}

type storedMove struct {
	board string
	device.Move
	device.Prediction
}

func followPolicy(d device.Device, s learn.Settings, rollouts int) (Errors, error) {
	// With several workers, the weights that a gradient came from would not be known.
	s.Workers, s.ReportEvery = 1, algorithms.Rollout(s)
	learner, err := actorcritic.New(d, s)
	if err != nil {
		return Errors{}, err
	}
	t := &policyTwin{learner: learner, replayer: newReplayer(s), epochs: 1, batches: 1}
	if s.Algorithm == learn.PPO {
		t.epochs, t.batches = s.Epochs, s.Buffer/s.Batch
	}
	if t.twin, err = newTwin(s, learner.Network, rollouts*t.epochs*t.batches); err != nil {
		return Errors{}, err
	}
	learner.Watch(func() error {
		if err := t.follow(); err != nil {
			return fmt.Errorf("update %d: %w", t.done+1, err)
		}
		return nil
	})
	for rollout := 0; rollout < rollouts && err == nil; rollout++ {
		if err = learner.Step(); err == nil {
			err = t.compareReport()
		}
	}
	if err == nil && t.done != t.updates {
		err = fmt.Errorf("it made %d updates, not %d", t.done, t.updates)
	}
	return t.errors, err
}

func (t *policyTwin) follow() error {
	update, d := t.learner.LastUpdate()
	if t.done%(t.epochs*t.batches) == 0 {
		if err := t.compareRollout(d, update.Rollout); err != nil {
			return err
		}
	}
	if t.done%t.batches == 0 {
		t.dealt = make([]bool, len(t.stored))
	}
	batch, err := readMoves(d, update.Boards, update.Moves, update.Predictions)
	if err != nil {
		return err
	}
	loss := autodiff.PolicyLoss{ValueWeight: t.settings.ValueWeight, EntropyWeight: t.settings.EntropyWeight}
	if t.settings.Algorithm == learn.PPO {
		loss.Clip = t.settings.Clip
	}
	var observations []float32
	for i, sample := range batch {
		move, found := t.deal(sample)
		if !found {
			return fmt.Errorf("sample %d is none of the rollout's moves that this epoch has yet to use", i)
		}
		observations, loss.Samples = append(observations, move.before...), append(loss.Samples, move.PolicySample)
	}
	outputs, err := t.compareOutputs(observations, d, update.Outputs)
	if err != nil {
		return err
	}
	return cmp.Or(t.addTerms(loss, outputs), t.compareUpdate(observations, loss, d, update.Gradient))
}

func readMoves(d device.Device, boards device.Boards, moves device.Buffer[device.Move], estimates device.Buffer[device.Prediction]) ([]storedMove, error) {
	bytes, boardErr := device.Read[byte](d, boards.Buffer)
	itsMoves, moveErr := device.Read[device.Move](d, moves)
	itsEstimates, estimateErr := device.Read[device.Prediction](d, estimates)
	var stored []storedMove
	for i, board := range slices.Collect(slices.Chunk(bytes, len(bytes)/boards.Count)) {
		stored = append(stored, storedMove{string(board), itsMoves[i], itsEstimates[i]})
	}
	return stored, cmp.Or(boardErr, moveErr, estimateErr)
}

func (t *policyTwin) deal(sample storedMove) (move playedMove, found bool) {
	for i, stored := range t.stored {
		if stored == sample && !t.dealt[i] {
			t.dealt[i] = true
			return t.played[i], true
		}
	}
	return move, false
}

func (t *policyTwin) compareRollout(d device.Device, rollout device.Rollout) (err error) {
	if t.stored, err = readMoves(d, rollout.Before, rollout.Moves, rollout.Predictions); err != nil {
		return err
	}
	var actions []int
	for _, move := range t.stored {
		actions = append(actions, int(move.Action))
	}
	if t.played, err = t.replayer.rollOut(actions, t.online); err != nil {
		return err
	}
	names := []string{"reward", "log probability", "value", "advantage", "return"}
	got, want := make([][]float64, len(names)), make([][]float64, len(names))
	for i, stored := range t.stored {
		played := t.played[i]
		if (stored.Terminal == 1) != played.terminal || (stored.Truncated == 1) != played.truncated {
			return fmt.Errorf("move %d has the wrong ending: %+v", i, stored.Move)
		}
		for j, value := range []float32{stored.Reward, stored.LogProbability, stored.Value, stored.Advantage, stored.Return} {
			got[j] = append(got[j], float64(value))
		}
		for j, value := range []float64{played.reward, played.LogProbability, played.value, played.Advantage, played.Return} {
			want[j] = append(want[j], value)
		}
	}
	for j, name := range names {
		err = cmp.Or(err, compare(&t.errors.Outputs, got[j], want[j], "the rollout's "+name))
	}
	if t.terms = (device.PolicyTally{}); t.settings.Algorithm == learn.PPO {
		normalize(t.played)
	}
	return err
}

func (t *policyTwin) addTerms(loss autodiff.PolicyLoss, outputs []float64) error {
	terms, err := loss.Terms(outputs)
	share, sum := 1/float64(t.epochs*len(t.played)), &t.terms
	for i, ratio := range terms.Ratio {
		sum.Policy, sum.Value, sum.Entropy = sum.Policy-share*terms.Gain[i], sum.Value+share*terms.SquaredError[i], sum.Entropy+share*terms.Entropy[i]
		sum.Divergence += share * (ratio - 1 - math.Log(ratio))
		if advantage := loss.Samples[i].Advantage; loss.Clip > 0 && (advantage > 0 && ratio > 1+loss.Clip || advantage < 0 && ratio < 1-loss.Clip) {
			sum.Clipped += share
		}
	}
	return err
}

func (t *policyTwin) compareReport() error {
	got, err := t.learner.Report()
	check := func(name string, got, want float64) {
		// Some of these are sums that nearly cancel.
		const leastSize = 0.1
		err = cmp.Or(err, record(&t.errors.Outputs, relative(math.Abs(got-want), max(math.Abs(want), leastSize)), "the reported "+name))
	}
	check("policy loss", got.PolicyLoss, t.terms.Policy)
	check("value loss", got.ValueLoss, t.terms.Value)
	check("entropy", got.Entropy, t.terms.Entropy)
	check("divergence", got.Divergence, t.terms.Divergence)
	check("share of clipped samples", got.Clipped, t.terms.Clipped)
	if r := t.replayer; r.ended > 0 && r.Level.HasGoals() {
		check("win rate", got.WinRate, r.wins/r.ended)
		check("reward of a game", got.GameReward, r.reward/r.ended)
		if r.Level.Goals().Jelly > 0 {
			check("jelly left", got.JellyLeft, r.jellyLeft/r.ended)
		}
	}
	return err
}
