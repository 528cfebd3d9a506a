package forecast

import (
	"slices"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/plan/sampler"
	"github.com/match3-sim/match3/internal/plan/search"
)

const (
	playouts = 32
	// A playout that is still going after longestPlayout moves counts as the value's chance there.
	longestPlayout = 60
)

// playOut imagines games that go on with an action, and then always with the best afterstate. It returns the
// totals of their wins and of their moves. Like search, it takes its random numbers from the board alone.
func (f *forecaster) playOut(g *game.Game, action int) (wins, moves float64) {
	state := g.State()
	start := make([]uint64, f.layout.BoardWords())
	f.layout.Pack(start, state, g.Legal())
	for index := range uint64(playouts) {
		// Search's own futures have the first indexes. They chose the action, and so would flatter it.
		future := sampler.Future{Seed: search.KeyOf(state.Board), Index: ^index}
		worth, length := f.follow(slices.Clone(start), state.Moves, action, future)
		wins += min(float64(worth)/device.SureWin, 1)
		moves += float64(length)
	}
	return wins, moves
}

// follow plays one playout. It returns the worth of its end, and its number of moves.
func (f *forecaster) follow(board []uint64, played, action int, future sampler.Future) (worth int64, length int) {
	for length = 1; ; length++ {
		ending, over := f.sampler.Play(board, played+length, action, future)
		if over {
			return ending, length
		}
		best := f.sampler.Rank(board, played+length+1, length)[0]
		if length == longestPlayout {
			return best.Worth, length
		}
		action = int(best.Action)
	}
}
