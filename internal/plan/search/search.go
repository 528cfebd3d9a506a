// Package search has values, search and TD learning on the reference rules. It is what the headers are
// checked against, and what a build without cgo runs.
package search

import (
	"cmp"
	"slices"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/chance"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/env/packed"
)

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
	key := keyOf(state.Board)
	first, samples := int64(0), budget.Samples
	for len(left) > 1 {
		for i := range left {
			for sample := first; sample < first+samples; sample++ {
				imagined := game.Restore(v.level, key, uint64(sample), state)
				left[i].value += v.follow(imagined, left[i].action, budget)
			}
		}
		bestFirst(left)
		left = left[:(len(left)+1)/2]
		first += samples
		samples *= 2
	}
	return left[0].action
}

// keyOf returns the seed of the games that are imagined from a board.
func keyOf(board game.Board) (key uint64) {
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

// follow returns the value of one imagined future: the action, and then the best afterstate at every move.
func (v Value) follow(g *game.Game, action int, budget device.Budget) (blended int64) {
	// The value is a blend of what each depth finds. `share` is the part of the whole that is not yet given out.
	const whole = 256
	total, share := int64(0), int64(whole)
	for ply := int64(1); ; ply++ {
		result, _ := g.Step(action) // The action is legal.
		total += v.Reward(result.Score)
		if g.Status() != game.Playing {
			return blended + (total+v.ofEnding(g.State()))*share/whole
		}
		floor := 0
		if v.extends() {
			floor = v.bestCertain(g.State()) - trailingPieces
		}
		best := v.rank(g, v.extended, floor)[0]
		if ply == budget.Depth {
			return blended + (total+best.value)*share/whole
		}
		part := share * budget.Blend / 100
		blended += (total + best.value) * part / whole
		share -= part
		action = best.action
	}
}
