package agents

import (
	"cmp"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/plan/mcts"
	"github.com/match3-sim/match3/internal/plan/sampler"
)

// DefaultMCTSBudget is the number of moves that mcts samples for each one that it plays.
const DefaultMCTSBudget = 768

// newTreeSearch is the mcts agent: UCT over sampled refills, with the built-in value.
func newTreeSearch(level *game.Level, options Options) chooseFunc {
	rules := sampler.New(level)
	budget := cmp.Or(options.Budget, DefaultMCTSBudget)
	return func(board []uint64, movesPlayed int) int {
		return mcts.Choose(rules, board, movesPlayed+1, budget)
	}
}
