package playtest

import (
	"slices"

	"github.com/match3-sim/match3/internal/stats"
)

// Curve is the win rate by move limit, from 1 move up, with its 95% band.
type Curve struct {
	Value []float64 `json:"value"`
	Low   []float64 `json:"low"`
	High  []float64 `json:"high"`
}

// curveOf takes the number of games that were won in each number of moves, from 0 up.
func curveOf(wonIn []int, games int) *Curve {
	c := &Curve{}
	wins := 0
	for _, count := range wonIn[1:] {
		wins += count
		rate := stats.Rate(wins, games)
		c.Value = append(c.Value, *rate.Value)
		c.Low = append(c.Low, *rate.Low)
		c.High = append(c.High, *rate.High)
	}
	return c
}

// limitFor returns the fewest moves that give a win rate. Its interval is where the band reaches it.
func (c *Curve) limitFor(winRate float64) *stats.Estimate {
	return &stats.Estimate{
		Value: firstReaching(c.Value, winRate),
		Low:   firstReaching(c.High, winRate),
		High:  firstReaching(c.Low, winRate),
	}
}

func firstReaching(rates []float64, wanted float64) *float64 {
	i := slices.IndexFunc(rates, func(rate float64) bool { return rate >= wanted })
	if i < 0 {
		return nil
	}
	return new(float64(i + 1))
}
