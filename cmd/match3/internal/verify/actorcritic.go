package verify

import (
	"fmt"
	"math"

	"github.com/match3-sim/match3/internal/check/autodiff"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/learn/actorcritic"
	"github.com/match3-sim/match3/internal/learn/algorithms"
)

// actorCriticReference follows PPO or A3C. Of a rollout it takes on trust only the actions.
type actorCriticReference struct {
	*learnerReference
	learner             *actorcritic.Learner
	replayer            *replayer
	epochs, minibatches int

	// The latest rollout as the device stored it, and as the reference has it.
	stored []storedMove
	played []playedMove
	// used marks the moves that this epoch has had in a minibatch.
	used []bool
	// terms are the means over the rollout's updates.
	terms device.PolicyTally
}

// storedMove is a move of a rollout, as the device has it.
type storedMove struct {
	board string
	device.Move
	device.Prediction
}

func followActorCritic(d device.Device, s learn.Settings, rollouts int) (Errors, error) {
	// With several workers, the weights that a gradient came from would not be known.
	s.Workers = 1
	s.ReportEvery = algorithms.Rollout(s)
	learner, err := actorcritic.New(d, s)
	if err != nil {
		return Errors{}, err
	}
	r := &actorCriticReference{learner: learner, replayer: newReplayer(s), epochs: 1, minibatches: 1}
	if s.Algorithm == learn.PPO {
		r.epochs = s.Epochs
		r.minibatches = s.Buffer / s.Batch
	}
	r.learnerReference, err = newLearnerReference(s, learner.Network, rollouts*r.epochs*r.minibatches)
	if err != nil {
		return Errors{}, err
	}
	learner.Watch(func() error {
		if err := r.follow(); err != nil {
			return fmt.Errorf("update %d: %w", r.done+1, err)
		}
		return nil
	})
	for range rollouts {
		if err := learner.Step(); err != nil {
			return r.errors, err
		}
		if err := r.compareReport(); err != nil {
			return r.errors, err
		}
	}
	if r.done != r.updates {
		return r.errors, fmt.Errorf("it made %d updates, not %d", r.done, r.updates)
	}
	return r.errors, nil
}

// follow checks the update that the learner has just made.
func (r *actorCriticReference) follow() error {
	update, d := r.learner.LastUpdate()
	if r.done%(r.epochs*r.minibatches) == 0 {
		if err := r.compareRollout(d, update.Rollout); err != nil {
			return err
		}
	}
	if r.done%r.minibatches == 0 {
		r.used = make([]bool, len(r.stored))
	}
	batch, err := readMoves(d, update.Boards, update.Moves, update.Predictions)
	if err != nil {
		return err
	}
	loss := autodiff.PolicyLoss{ValueWeight: r.settings.ValueWeight, EntropyWeight: r.settings.EntropyWeight}
	if r.settings.Algorithm == learn.PPO {
		loss.Clip = r.settings.Clip
	}
	var observations []float32
	for i, sample := range batch {
		move, found := r.takeMove(sample)
		if !found {
			return fmt.Errorf("sample %d is none of the rollout's moves that this epoch has yet to use", i)
		}
		observations = append(observations, move.before...)
		loss.Samples = append(loss.Samples, move.PolicySample)
	}
	outputs, err := r.compareOutputs(observations, d, update.Outputs)
	if err != nil {
		return err
	}
	if err := r.addTerms(loss, outputs); err != nil {
		return err
	}
	return r.compareUpdate(observations, loss, d, update.Gradient)
}

func readMoves(d device.Device, boards device.Boards, moves device.Buffer[device.Move], predictions device.Buffer[device.Prediction]) ([]storedMove, error) {
	allBoards, err := device.Read[byte](d, boards.Buffer)
	if err != nil {
		return nil, err
	}
	allMoves, err := device.Read[device.Move](d, moves)
	if err != nil {
		return nil, err
	}
	allPredictions, err := device.Read[device.Prediction](d, predictions)
	if err != nil {
		return nil, err
	}
	boardBytes := len(allBoards) / boards.Count
	stored := make([]storedMove, boards.Count)
	for i := range stored {
		board := allBoards[i*boardBytes:][:boardBytes]
		stored[i] = storedMove{board: string(board), Move: allMoves[i], Prediction: allPredictions[i]}
	}
	return stored, nil
}

// takeMove finds a minibatch's sample among the moves that this epoch has yet to use.
func (r *actorCriticReference) takeMove(sample storedMove) (move playedMove, found bool) {
	for i, stored := range r.stored {
		if stored == sample && !r.used[i] {
			r.used[i] = true
			return r.played[i], true
		}
	}
	return playedMove{}, false
}

// compareRollout plays a new rollout's actions again, and checks all that the device made of them.
func (r *actorCriticReference) compareRollout(d device.Device, rollout device.Rollout) error {
	stored, err := readMoves(d, rollout.Before, rollout.Moves, rollout.Predictions)
	if err != nil {
		return err
	}
	var actions []int
	for _, move := range stored {
		actions = append(actions, int(move.Action))
	}
	played, err := r.replayer.rollOut(actions, r.online)
	if err != nil {
		return err
	}
	if err := r.compareMoves(stored, played); err != nil {
		return err
	}
	if r.settings.Algorithm == learn.PPO {
		normalize(played)
	}
	r.stored = stored
	r.played = played
	r.terms = device.PolicyTally{}
	return nil
}

// column has one quantity of every move, from the device and from the reference.
type column struct {
	name      string
	got, want []float64
}

func (c *column) add(got float32, want float64) {
	c.got = append(c.got, float64(got))
	c.want = append(c.want, want)
}

func (r *actorCriticReference) compareMoves(stored []storedMove, played []playedMove) error {
	rewards := column{name: "reward"}
	logProbabilities := column{name: "log probability"}
	values := column{name: "value"}
	advantages := column{name: "advantage"}
	returns := column{name: "return"}
	for i, got := range stored {
		want := played[i]
		if (got.Terminal == 1) != want.terminal || (got.Truncated == 1) != want.truncated {
			return fmt.Errorf("move %d has the wrong ending: %+v", i, got.Move)
		}
		rewards.add(got.Reward, want.reward)
		logProbabilities.add(got.LogProbability, want.LogProbability)
		values.add(got.Value, want.value)
		advantages.add(got.Advantage, want.Advantage)
		returns.add(got.Return, want.Return)
	}
	for _, c := range []column{rewards, logProbabilities, values, advantages, returns} {
		if err := checkClose(&r.errors.Outputs, c.got, c.want, "the rollout's "+c.name); err != nil {
			return err
		}
	}
	return nil
}

// addTerms adds a minibatch's part to the means that the learner should report.
func (r *actorCriticReference) addTerms(loss autodiff.PolicyLoss, outputs []float64) error {
	terms, err := loss.Terms(outputs)
	if err != nil {
		return err
	}
	share := 1 / float64(r.epochs*len(r.played))
	for i, ratio := range terms.Ratio {
		r.terms.Policy -= share * terms.Gain[i]
		r.terms.Value += share * terms.SquaredError[i]
		r.terms.Entropy += share * terms.Entropy[i]
		r.terms.Divergence += share * (ratio - 1 - math.Log(ratio))

		advantage := loss.Samples[i].Advantage
		tooHigh := advantage > 0 && ratio > 1+loss.Clip
		tooLow := advantage < 0 && ratio < 1-loss.Clip
		if loss.Clip > 0 && (tooHigh || tooLow) {
			r.terms.Clipped += share
		}
	}
	return nil
}

// compareReport checks the metrics of the latest rollout.
func (r *actorCriticReference) compareReport() error {
	got, err := r.learner.Report()
	if err != nil {
		return err
	}
	type metric struct {
		name      string
		got, want float64
	}
	metrics := []metric{
		{"policy loss", got.PolicyLoss, r.terms.Policy},
		{"value loss", got.ValueLoss, r.terms.Value},
		{"entropy", got.Entropy, r.terms.Entropy},
		{"divergence", got.Divergence, r.terms.Divergence},
		{"share of clipped samples", got.Clipped, r.terms.Clipped},
	}
	level, totals := r.settings.Level, r.replayer.totals
	if totals.games > 0 && level.HasGoals() {
		metrics = append(metrics,
			metric{"win rate", got.WinRate, totals.wins / totals.games},
			metric{"reward of a game", got.GameReward, totals.reward / totals.games})
		if level.Goals().Jelly > 0 {
			metrics = append(metrics, metric{"jelly left", got.JellyLeft, totals.jellyLeft / totals.games})
		}
	}
	for _, m := range metrics {
		// Some of these are sums that nearly cancel.
		const leastSize = 0.1
		miss := relative(math.Abs(m.got-m.want), max(math.Abs(m.want), leastSize))
		if err := checkError(&r.errors.Outputs, miss, "the reported "+m.name); err != nil {
			return err
		}
	}
	return nil
}
