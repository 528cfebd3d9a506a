package search

import (
	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
)

// BackUp does a device.Backup for one board. It returns the move to play, if any is legal.
func (v Value) BackUp(state game.State, budget device.Budget, examples []device.Example) (action int, found bool) {
	clear(examples)
	if state.Status != game.Playing {
		return 0, false
	}
	g := game.Restore(v.level, 0, 0, state)
	candidates := v.rank(g, v.ofAfterstate, 0)
	candidates = candidates[:min(len(candidates), len(examples))]
	played := 0
	for place := range candidates {
		c := &candidates[place]
		total := int64(0)
		for sample := range uint64(budget.Samples) {
			total += v.follow(game.Restore(v.level, KeyOf(state.Board), sample, state), c.action, budget)
		}

		afterstate, _ := g.Afterstate(c.action) // The action is legal.
		examples[place] = device.Example{
			Inputs: v.observe(afterstate),
			Chance: int32(min(c.value, sureWin)),
			Target: int32(min(total/budget.Samples, sureWin)),
			Exists: oneIf(afterstate.Status != game.Won),
		}
		c.value = c.value*budget.Prior + total
		if c.value > candidates[played].value {
			played = place
		}
	}
	examples[played].Played = 1
	return candidates[played].action, true
}
