package playtest

import (
	"math"
	"slices"

	"github.com/match3-sim/match3/internal/stats/interval"
	"github.com/match3-sim/match3/internal/stats/tally"
)

// Estimate is a figure with its 95% interval. A part is nil where the games played set no bound on
// it, as with attempts per win on a level that was never won.
type Estimate struct {
	Value *float64 `json:"value"`
	Low   *float64 `json:"low"`
	High  *float64 `json:"high"`
}

func rate(hits, games int) Estimate {
	low, high := interval.Wilson(hits, games)
	return Estimate{new(float64(hits) / float64(games)), &low, &high}
}

func (e Estimate) inverse() Estimate {
	invert := func(x float64) *float64 {
		if x == 0 {
			return nil
		}
		return new(1 / x)
	}
	return Estimate{invert(*e.Value), invert(*e.High), invert(*e.Low)}
}

// mean is of values from 0 to most, counted in parts of a unit. It is nil for an empty sample, and
// has no interval where all values are equal, since their spread would then claim certainty.
func mean(sample tally.Sample, most, parts int) *Estimate {
	if sample.Count == 0 {
		return nil
	}
	inUnits := func(value float64) *float64 { return new(min(max(value, 0), float64(most)) / float64(parts)) }
	e := &Estimate{Value: inUnits(sample.Mean())}
	if variance := sample.Variance(); variance > 0 {
		margin := interval.StudentMargin(variance, sample.Count)
		e.Low, e.High = inUnits(sample.Mean()-margin), inUnits(sample.Mean()+margin)
	}
	return e
}

// perGame is the mean of a count of events that may be rare, where the normal approximation fails.
// Its interval is the score interval for a Poisson count, widened if the events come in bunches.
func perGame(events tally.Sample) *Estimate {
	games, mean, z := float64(events.Count), events.Mean(), tally.Z95
	bunch := 1.0
	if mean > 0 && events.Count > 1 {
		bunch = max(1, events.Variance()/mean)
	}
	bunches := mean * games / bunch
	center, half := bunches+z*z/2, z*math.Sqrt(bunches+z*z/4)
	return &Estimate{&mean, new(min(mean, max(0, center-half)*bunch/games)), new((center + half) * bunch / games)}
}

// Curve is the win rate by move limit, from 1 move up, with its 95% band.
type Curve struct {
	Value []float64 `json:"value"`
	Low   []float64 `json:"low"`
	High  []float64 `json:"high"`
}

func curveOf(wonIn []int, games int) *Curve {
	c, wins := &Curve{}, 0
	for _, count := range wonIn[1:] {
		wins += count
		e := rate(wins, games)
		c.Value, c.Low, c.High = append(c.Value, *e.Value), append(c.Low, *e.Low), append(c.High, *e.High)
	}
	return c
}

// limitFor returns the fewest moves that give a win rate. Its interval is where the band reaches it.
func (c *Curve) limitFor(winRate float64) *Estimate {
	return &Estimate{firstReaching(c.Value, winRate), firstReaching(c.High, winRate), firstReaching(c.Low, winRate)}
}

func firstReaching(rates []float64, wanted float64) *float64 {
	if i := slices.IndexFunc(rates, func(rate float64) bool { return rate >= wanted }); i >= 0 {
		return new(float64(i + 1))
	}
	return nil
}
