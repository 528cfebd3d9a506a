package agent

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/plan/mcts"
	"github.com/match3-sim/match3/internal/plan/sampler"
)

// DefaultMCTSBudget is to the mcts agent what DefaultBudget is to search.
const DefaultMCTSBudget = 768

// Batches of this many games for each thread keep the threads busy, and reports of progress frequent.
const treesPerThread = 32

// treeSearch is the mcts agent. Its trees are on the host, whatever device plays the games. A field
// that is 0 takes its default.
type treeSearch struct{ budget, threads int }

func (t *treeSearch) workers() int {
	if cores := runtime.GOMAXPROCS(0); t.threads <= 0 || t.threads > cores {
		return cores
	}
	return t.threads
}

func (t *treeSearch) choose(rules *sampler.Sampler, board []uint64, movesPlayed int) int {
	return mcts.Choose(rules, board, movesPlayed+1, cmp.Or(t.budget, DefaultMCTSBudget))
}

// chooseAll writes the env's Actions, with 0 for the boards whose first game is over.
func (t *treeSearch) chooseAll(ctx context.Context, d device.Device, env device.Env, endings []ending) error {
	boards, err := device.Read[uint64](d, env.Boards.Buffer)
	if err != nil {
		return err
	}
	actions, words := make([]int32, len(endings)), env.Boards.Layout.BoardWords()
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(t.workers(), len(endings)) {
		workers.Go(func() {
			rules := sampler.New(env.Boards.Layout.Level)
			for i := int(taken.Add(1) - 1); i < len(endings) && ctx.Err() == nil; i = int(taken.Add(1) - 1) {
				if endings[i].status == game.Playing {
					actions[i] = int32(t.choose(rules, boards[i*words:][:words], endings[i].moves))
				}
			}
		})
	}
	workers.Wait()
	return cmp.Or(ctx.Err(), device.Write(d, env.Actions, actions...))
}
