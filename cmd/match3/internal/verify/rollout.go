package verify

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/chance"
	"github.com/match3-sim/match3/internal/check/autodiff"
	"github.com/match3-sim/match3/internal/env/packed"
	"github.com/match3-sim/match3/internal/learn"
)

const firstTrainingGame = 1 << 63

// playedMove is a move of a rollout, by the reference rules and gorgonia's network.
type playedMove struct {
	autodiff.PolicySample
	before, after            []float32
	reward, value, nextValue float64
	terminal, truncated      bool
}

// replayer plays a learner's actions again in package game.
type replayer struct {
	learn.Settings
	// Each board has a game in play, with its index.
	games   []*game.Game
	indexes []uint64
	moves   int
	// The latest rollout's totals: over the games that ended in it, and over its moves.
	ended, wins, jellyLeft, reward float64
}

func newReplayer(s learn.Settings) *replayer {
	r := &replayer{Settings: s}
	for i := range uint64(s.Boards) {
		r.games, r.indexes = append(r.games, game.New(s.Level, s.Seed, firstTrainingGame+i)), append(r.indexes, firstTrainingGame+i)
	}
	return r
}

// rollOut returns what should be made of a rollout's actions, [step][board], if this network drew them.
func (r *replayer) rollOut(actions []int, network autodiff.Network) ([]playedMove, error) {
	r.ended, r.wins, r.jellyLeft, r.reward = 0, 0, 0, 0
	moves := make([]playedMove, len(actions))
	var observations []float32
	for i := range moves {
		var err error
		if moves[i], err = r.play(i%r.Boards, actions[i]); err != nil {
			return nil, fmt.Errorf("move %d: %w", i, err)
		}
		observations = append(append(observations, moves[i].before...), moves[i].after...)
	}
	outputs, err := network.Outputs(observations)
	if err != nil {
		return nil, err
	}
	width := network.Architecture.Outputs()
	for i := range moves {
		before, after := outputs[2*i*width:][:width], outputs[(2*i+1)*width:][:width]
		moves[i].value, moves[i].nextValue = before[width-1], after[width-1]
		draws := chance.New(r.Seed, chance.Explore, uint64(r.moves+i), 0)
		if moves[i].LogProbability, err = drawnWith(moves[i].PolicySample, before, float64(draws.Fraction())); err != nil {
			return nil, fmt.Errorf("move %d: %w", i, err)
		}
	}
	r.moves += len(moves)
	for i := range moves {
		moves[i].Advantage = r.advantage(moves, i)
		moves[i].Return = moves[i].Advantage + moves[i].value
	}
	return moves, nil
}

func (r *replayer) play(board, action int) (move playedMove, err error) {
	g := r.games[board]
	before, result := g.State(), game.Result{}
	if move.Action, move.Legal = action, g.Legal(); len(move.Legal) > 0 {
		if result, err = g.Step(action); err != nil {
			return move, err
		}
	}
	after := g.State()
	move.before, move.after, move.reward = r.observe(before), r.observe(after), r.rewardFor(result, before, after)
	move.truncated = after.Status == game.OutOfMoves && r.Level.Plain()
	move.terminal = after.Status != game.Playing && !move.truncated
	r.reward += move.reward
	if after.Status == game.Won {
		r.wins++
	}
	if after.Status != game.Playing {
		r.ended, r.jellyLeft = r.ended+1, r.jellyLeft+float64(after.Board.JellyLeft())
		r.indexes[board] += uint64(r.Boards)
		r.games[board] = game.New(r.Level, r.Seed, r.indexes[board])
	}
	return move, nil
}

func (r *replayer) observe(state game.State) []float32 {
	layout := packed.LayoutOf(r.Level)
	words := make([]uint64, layout.BoardWords())
	layout.Pack(words, state, state.Board.Legal())
	return inputOf(r.Settings, words)
}

func (r *replayer) rewardFor(result game.Result, before, after game.State) float64 {
	switch r.Reward {
	case "score":
		return r.RewardScale * float64(result.Score)
	case "goals":
		gain := shareLeft(r.Level, before) - shareLeft(r.Level, after)
		if after.Status == game.Won {
			gain += r.WinReward
		}
		return gain
	default:
		return r.RewardScale * (float64(result.Certain) + r.ChanceWeight*float64(result.Score-result.Certain))
	}
}

// shareLeft is the mean, over a level's goals, of the part that is still to do.
func shareLeft(level *game.Level, state game.State) float64 {
	list := func(g game.Goals) []int { return append(g.Collect[:], g.Jelly, g.Score, g.Ingredients) }
	var shares []float64
	for i, goal := range list(level.Goals()) {
		if goal > 0 {
			shares = append(shares, float64(list(level.GoalsLeft(state))[i])/float64(goal))
		}
	}
	return stat.Mean(shares, nil)
}

// drawnWith returns the log probability of a move's action. With the legal actions' probabilities laid
// end to end, the fraction must fall in that action's.
func drawnWith(move autodiff.PolicySample, logits []float64, fraction float64) (float64, error) {
	if len(move.Legal) == 0 {
		return 0, nil
	}
	var earlier, total float64
	for _, action := range move.Legal {
		if action == move.Action {
			earlier = total
		}
		total += math.Exp(logits[action])
	}
	from, probability := earlier/total, math.Exp(logits[move.Action])/total
	if fraction < from-tolerance || fraction > from+probability+tolerance {
		return 0, fmt.Errorf("action %d was drawn by %.4f, but its share is from %.4f to %.4f", move.Action, fraction, from, from+probability)
	}
	return math.Log(probability), nil
}

// advantage is the sum of Schulman et al. (2016), taken forward from a move.
func (r *replayer) advantage(moves []playedMove, first int) (sum float64) {
	for i, weight := first, 1.0; i < len(moves); i, weight = i+r.Boards, weight*r.Discount*r.Lambda {
		move := moves[i]
		if sum += weight * (move.reward - move.value); !move.terminal {
			sum += weight * r.Discount * move.nextValue
		}
		if move.terminal || move.truncated || i/r.Boards%r.Horizon == r.Horizon-1 {
			break
		}
	}
	return sum
}

// normalize gives the advantages a mean of 0 and a standard deviation of 1.
func normalize(moves []playedMove) {
	var advantages []float64
	for _, move := range moves {
		advantages = append(advantages, move.Advantage)
	}
	mean, deviation := stat.PopMeanStdDev(advantages, nil)
	for i := range moves {
		moves[i].Advantage = (moves[i].Advantage - mean) / (deviation + 1e-8)
	}
}
