package gpu

import (
	"cmp"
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

// scheduler holds a slot for each task. For an item job, which it may move, it also holds the later
// tasks that depend on it.
type scheduler struct {
	tasks     []task
	slots     []slot
	followers [][]int
	waves     int
}

// schedule arranges tasks in few waves, with the same results as if they ran one by one.
func schedule(tasks []task) []wave {
	s := scheduler{tasks: tasks, slots: make([]slot, len(tasks)), followers: make([][]int, len(tasks))}
	s.placeEarly()
	s.shortenChains()
	s.delayItemJobs()

	chains := make([]chain, len(tasks))
	for i, at := range s.slots {
		chains[at.chain] = append(chains[at.chain], &tasks[i])
	}
	waves := make([]wave, s.waves)
	for first, c := range chains {
		if c != nil {
			number := s.slots[first].wave
			waves[number] = append(waves[number], c)
		}
	}
	return waves
}

// placeEarly puts each task right after the last that it depends on: in the same chain, or else in
// the next wave.
func (s *scheduler) placeEarly() {
	lengths := make([]int, len(s.tasks))
	for i := range s.tasks {
		last := slot{wave: -1}
		canChain := false
		for j := range i {
			if !s.tasks[i].conflicts(&s.tasks[j]) {
				continue
			}
			if s.tasks[j].isItemJob() {
				s.followers[j] = append(s.followers[j], i)
			}
			if s.slots[j].wave > last.wave {
				last = s.slots[j]
				canChain = s.tasks[i].chainable && s.tasks[j].chainable
			} else if s.slots[j].wave == last.wave && s.slots[j] != last {
				canChain = false
			}
		}
		s.slots[i] = last
		if !canChain || lengths[last.chain] == abi.MaxChain {
			s.slots[i] = slot{last.wave + 1, i}
		}
		lengths[s.slots[i].chain]++
		s.waves = max(s.waves, s.slots[i].wave+1)
	}
}

// shortenChains moves a task that nothing needs yet out of its chain and into the next wave,
// because a chain holds up its whole wave.
func (s *scheduler) shortenChains() {
	for i, at := range slices.Backward(s.slots) {
		needed := slices.ContainsFunc(s.followers[i], func(j int) bool { return s.slots[j].wave <= at.wave+1 })
		if at.chain != i && at.wave+1 < s.waves && !needed {
			s.slots[i] = slot{at.wave + 1, i}
		}
	}
}

// delayItemJobs moves each chain of item jobs as late as its followers allow. Such jobs are slow
// for their size. In a training step, this takes the env's move from the short launch of the loss
// to the long ones of the backward pass, where it costs nothing.
func (s *scheduler) delayItemJobs() {
	members := make([][]int, len(s.tasks))
	var firsts []int
	for i, at := range s.slots {
		members[at.chain] = append(members[at.chain], i)
		if at.chain == i && s.tasks[i].isItemJob() {
			firsts = append(firsts, i)
		}
	}
	// The latest go first, to make room for those before them.
	slices.SortStableFunc(firsts, func(a, b int) int { return cmp.Compare(s.slots[b].wave, s.slots[a].wave) })
	for _, first := range firsts {
		latest := s.waves - 1
		for _, member := range members[first] {
			for _, follower := range s.followers[member] {
				if s.slots[follower].chain != first {
					latest = min(latest, s.slots[follower].wave-1)
				}
			}
		}
		for _, member := range members[first] {
			s.slots[member].wave = latest
		}
	}
}
