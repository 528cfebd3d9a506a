package sampler

import (
	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/env/packed"
	"github.com/match3-sim/match3/internal/plan/search"
)

// reference is what the bitboards are checked against, and what a build without cgo runs.
type reference struct {
	layout packed.Layout
	value  search.Value
}

func newReference(layout packed.Layout) reference {
	return reference{layout, search.NewValue(layout.Level, nil)}
}

func (r reference) restore(board []uint64, move int, future Future) *game.Game {
	state, _ := r.layout.Unpack(board)
	state.Moves = move - 1
	return game.Restore(r.layout.Level, future.Seed, future.Index, state)
}

func (r reference) play(board []uint64, move, action int, future Future) (worth int64, over bool) {
	g := r.restore(board, move, future)
	result, _ := g.Step(action) // The action is legal.
	state := g.State()
	r.layout.Pack(board, state, g.Legal())
	over = state.Status != game.Playing
	if over {
		worth = r.value.BuiltIn(state)
	}
	return worth + r.value.Reward(result.Score), over
}

func (r reference) rate(board []uint64, move int, choices []Choice) int {
	g := r.restore(board, move, Future{})
	before, legal := g.State().Score, g.Legal()
	for i, action := range legal {
		after, _ := g.Afterstate(action) // The action is legal.
		choices[i] = Choice{Action: int64(action), Worth: r.value.Reward(after.Score-before) + r.value.BuiltIn(after)}
	}
	return len(legal)
}
