package reproduce

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/match3-sim/match3/agent"
	"github.com/match3-sim/match3/internal/stats/interval"
)

// Estimate is a figure with its 95% interval. There is no interval where all values are equal, since
// their spread would then claim certainty.
type Estimate struct {
	Value float64  `json:"value"`
	Low   *float64 `json:"low"`
	High  *float64 `json:"high"`
}

// Moves tells how long some won games were.
type Moves struct {
	Min  int       `json:"min"`
	Mean *Estimate `json:"mean"`
	Max  int       `json:"max"`
}

func around(value, margin float64) *Estimate {
	if !(margin > 0) {
		return &Estimate{Value: value}
	}
	return &Estimate{value, new(value - margin), new(value + margin)}
}

// margin is half the width of the interval for the values' mean, or NaN for a single value.
func margin(values []float64) float64 {
	if len(values) < 2 {
		return math.NaN()
	}
	return interval.StudentMargin(stat.Variance(values, nil), len(values))
}

func mean(values []float64) *Estimate { return around(stat.Mean(values, nil), margin(values)) }

// pairedLead is by how much the mean of scores exceeds that of others, as a percentage of random's
// mean. All three are of the same games. The interval is the delta method's for a ratio of means.
func pairedLead(scores, others, random []float64) *Estimate {
	leads, unit := floats.SubTo(make([]float64, len(scores)), scores, others), stat.Mean(random, nil)
	ratio := stat.Mean(leads, nil) / unit
	floats.AddScaled(leads, -ratio, random)
	return around(100*ratio, 100*margin(leads)/unit)
}

// unpairedLead is the percentage by which the mean of scores exceeds that of random's other games.
func unpairedLead(scores, random []float64) *Estimate {
	unit := stat.Mean(random, nil)
	ratio := stat.Mean(scores, nil) / unit
	if !(margin(scores) > 0) {
		return &Estimate{Value: 100 * (ratio - 1)}
	}
	return around(100*(ratio-1), 100*math.Hypot(margin(scores), ratio*margin(random))/unit)
}

func winRate(wins, games int) *Estimate {
	low, high := interval.Wilson(wins, games)
	return &Estimate{float64(wins) / float64(games), &low, &high}
}

// movesOf returns nil if there are no games.
func movesOf(moves []float64) *Moves {
	if len(moves) == 0 {
		return nil
	}
	return &Moves{int(slices.Min(moves)), mean(moves), int(slices.Max(moves))}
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
