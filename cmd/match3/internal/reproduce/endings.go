package reproduce

import (
	"slices"

	"github.com/match3-sim/match3/agent"
	"github.com/match3-sim/match3/internal/stats"
)

// Moves tells how long some won games were.
type Moves struct {
	Min  int             `json:"min"`
	Mean *stats.Estimate `json:"mean"`
	Max  int             `json:"max"`
}

// movesOf returns nil if there are no games.
func movesOf(moves []float64) *Moves {
	if len(moves) == 0 {
		return nil
	}
	return &Moves{Min: int(slices.Min(moves)), Mean: stats.MeanOf(moves), Max: int(slices.Max(moves))}
}

func scoresOf(endings []agent.Ending) (scores []float64) {
	for _, ending := range endings {
		scores = append(scores, float64(ending.Score))
	}
	return scores
}

func winningMoves(endings []agent.Ending) (moves []float64) {
	for _, ending := range endings {
		if ending.Won {
			moves = append(moves, float64(ending.Moves))
		}
	}
	return moves
}
