// Package search has values, search and TD learning on the reference rules. It is what the headers are
// checked against, and what a build without cgo runs.
package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/chance"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/env/packed"
)

// whole is 1 in the fixed point of shares and square roots.
const whole = 256

type candidate struct {
	action int
	value  int64
}

func bestFirst(candidates []candidate) {
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.value, a.value) })
}

// Choose returns the move for a state, or 0 if none is legal.
func (v Value) Choose(state game.State, budget device.Budget) int {
	if state.Status != game.Playing {
		return 0
	}
	g := game.Restore(v.level, 0, 0, state)
	if budget.Samples == 0 {
		return v.rank(g, v.ofAfterstate, 0)[0].action
	}

	// Successive halving: each round gives the better half of the candidates twice the samples.
	left := v.rank(g, v.extended, 0)
	left = left[:min(len(left), int(budget.Width))]
	for i := range left {
		left[i].value *= budget.Prior
	}
	key := KeyOf(state.Board)
	first, samples := int64(0), budget.Samples
	for places := len(left); places > 1; places = (places + 1) / 2 {
		left = withinMargin(left[:min(len(left), places)], budget.Prior+first, budget.Margin)
		if len(left) == 1 {
			break
		}
		for i := range left {
			for sample := first; sample < first+samples; sample++ {
				imagined := game.Restore(v.level, key, uint64(sample), state)
				left[i].value += v.follow(imagined, left[i].action, budget)
			}
		}
		bestFirst(left)
		first += samples
		samples *= 2
	}
	return left[0].action
}

// withinMargin drops the candidates that trail the first by more than luck is likely to explain. The luck
// in a sum grows with the square root of the number of its futures.
func withinMargin(ranked []candidate, futures, margin int64) []candidate {
	if margin == 0 {
		return ranked
	}
	allowed := margin * int64(math.Sqrt(float64(futures*whole*whole))) / whole
	lowest := ranked[0].value - allowed
	return slices.DeleteFunc(ranked, func(c candidate) bool { return c.value < lowest })
}

// KeyOf returns the seed of the games that are imagined from a board.
func KeyOf(board game.Board) (key uint64) {
	for bit := range 3 {
		var plane [2]uint64
		for i, cell := range board.Cells {
			if (cell.Color+1)>>bit&1 == 1 {
				packed.Set(plane[:], i)
			}
		}
		key = chance.Mix(chance.Mix(key+plane[0]) + plane[1])
	}
	return key
}

// rank lists the legal moves whose certain score reaches a floor, by the worth of their afterstates.
func (v Value) rank(g *game.Game, worth func(game.State) int64, floor int) (candidates []candidate) {
	before := g.State().Score
	for _, action := range g.Legal() {
		after, _ := g.Afterstate(action) // The action is legal.
		certain := after.Score - before
		if certain >= floor {
			candidates = append(candidates, candidate{action, v.Reward(certain) + worth(after)})
		}
	}
	bestFirst(candidates)
	return candidates
}

// Rate calls visit for each promising move of a game, best first, with the worth of its certain score and its
// afterstate. `ply` counts the imagined moves that led there, and with none every legal move is promising.
func (v Value) Rate(g *game.Game, ply int, visit func(action int, worth int64)) {
	for _, c := range v.rank(g, v.extended, v.leastPromising(g.State(), ply)) {
		visit(c.action, c.value)
	}
}

// OfMove returns the worth of a move's score, plus that of the ending if the move has ended the game.
func (v Value) OfMove(score int, after game.State) int64 {
	if after.Status == game.Playing {
		return v.Reward(score)
	}
	return v.Reward(score) + v.ofEnding(after)
}

// follow returns the value of one imagined future: the action, and then the best afterstate at every move.
func (v Value) follow(g *game.Game, action int, budget device.Budget) (blended int64) {
	// The value is a blend of what each depth finds. `share` is the part of the whole that is not yet given out.
	total, share := int64(0), int64(whole)
	for ply := int64(1); ; ply++ {
		result, _ := g.Step(action) // The action is legal.
		total += v.Reward(result.Score)
		if g.Status() != game.Playing {
			return blended + (total+v.ofEnding(g.State()))*share/whole
		}
		best := v.rank(g, v.extended, v.leastPromising(g.State(), int(ply)))[0]
		if ply == budget.Depth {
			return blended + (total+best.value)*share/whole
		}
		part := share * budget.Blend / 100
		blended += (total + best.value) * part / whole
		share -= part
		action = best.action
	}
}
