package gpu

import (
	"slices"

	"github.com/match3-sim/match3/internal/device/abi"
)

// A chain is one task, or several chainable ones that one block runs in order. The chains of a wave
// do not depend on each other, so its jobs take one launch.
type (
	chain []*task
	wave  []chain
)

// slot is a task's place: its wave, and the index of its chain's first task.
type slot struct{ wave, chain int }

// schedule arranges tasks in few waves, with the same results as if they ran one by one.
func schedule(tasks []task) []wave {
	slots, followers := make([]slot, len(tasks)), make([][]int, len(tasks))
	lengths, waveCount := make([]int, len(tasks)), 0

	// 1. A task goes right after the last that it depends on: in the same chain, or else the next wave.
	for i := range tasks {
		last, canChain := slot{wave: -1}, false
		for j := range i {
			if !tasks[i].conflicts(&tasks[j]) {
				continue
			}
			followers[j] = append(followers[j], i)
			if slots[j].wave > last.wave {
				last, canChain = slots[j], tasks[i].chainable && tasks[j].chainable
			} else if slots[j].wave == last.wave && slots[j] != last {
				canChain = false
			}
		}
		slots[i] = last
		if !canChain || lengths[last.chain] == abi.MaxChain {
			slots[i] = slot{last.wave + 1, i}
		}
		lengths[slots[i].chain]++
		waveCount = max(waveCount, slots[i].wave+1)
	}

	// 2. A chain holds up its whole wave, so a task that nothing needs yet leaves it for the next.
	for i, at := range slices.Backward(slots) {
		needed := slices.ContainsFunc(followers[i], func(j int) bool { return slots[j].wave <= at.wave+1 })
		if at.chain != i && at.wave+1 < waveCount && !needed {
			slots[i] = slot{at.wave + 1, i}
		}
	}

	chains := make([]chain, len(tasks))
	for i, at := range slots {
		chains[at.chain] = append(chains[at.chain], &tasks[i])
	}
	waves := make([]wave, waveCount)
	for first, c := range chains {
		if c != nil {
			waves[slots[first].wave] = append(waves[slots[first].wave], c)
		}
	}
	return waves
}
