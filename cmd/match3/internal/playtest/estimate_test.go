package playtest

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/match3-sim/match3/internal/stats/tally"
)

func (e Estimate) holds(truth float64) bool {
	return e.Low != nil && *e.Low <= truth && (e.High == nil || truth <= *e.High)
}

// The chances are summed over every outcome, so nothing here is sampled.
func TestIntervalsHoldTheTruth95TimesIn100(t *testing.T) {
	const games = 1000
	for _, p := range []float64{0.002, 0.02, 0.3, 0.5, 0.99} {
		covered := map[string]float64{}
		for hits := range games + 1 {
			var events tally.Sample
			events.AddMany(1, hits)
			events.AddMany(0, games-hits)
			for name, holds := range map[string]bool{
				"win rate": rate(hits, games).holds(p), "attempts": rate(hits, games).inverse().holds(1 / p), "events": perGame(events).holds(p),
			} {
				if holds {
					covered[name] += distuv.Binomial{N: games, P: p}.Prob(float64(hits))
				}
			}
		}
		for _, name := range []string{"win rate", "attempts", "events"} {
			// Events that come once a game at most vary less than a Poisson count, unless they are rare.
			if tooWide := covered[name] > 0.97 && (name != "events" || p < 0.1); !(covered[name] > 0.93) || tooWide {
				t.Errorf("at %v, the interval for the %s covers %.3f", p, name, covered[name])
			}
		}
	}
}

func TestEventsInBunchesHaveAWiderInterval(t *testing.T) {
	var spread, bunched tally.Sample
	spread.AddMany(1, 100)
	spread.AddMany(0, 900)
	bunched.AddMany(4, 25)
	bunched.AddMany(0, 975)
	width := func(s tally.Sample) float64 { return *perGame(s).High - *perGame(s).Low }
	if ratio := width(bunched) / width(spread); !(math.Abs(ratio-2) < 0.05) {
		t.Errorf("bunches of four widen the interval %v times", ratio)
	}
}

func TestAMeanOfFewGamesHasStudentsInterval(t *testing.T) {
	var moves tally.Sample
	if moves.AddMany(10, 2); mean(moves, 20, 1).Low != nil {
		t.Error("equal values have an interval")
	}
	// The mean is 11 and its standard error 1. Tables give t = 4.303 for two degrees of freedom.
	moves.Add(13)
	if e := mean(moves, 14, 1); !(math.Abs(*e.Low-6.697) < 1e-3) || *e.High != 14 {
		t.Errorf("got %v to %v", *e.Low, *e.High)
	}
}

func TestTheLimitForAWinRate(t *testing.T) {
	// Of 100 games, 5, 45, 50, 55 and 65 are won within 1 to 5 moves.
	curve := curveOf([]int{0, 5, 40, 5, 5, 10}, 100)
	for target, want := range map[float64][3]float64{0.05: {1, 1, 2}, 0.5: {3, 2, 5}, 0.6: {5, 4, 0}, 0.7: {0, 5, 0}, 0.9: {}} {
		var got [3]float64
		e := curve.limitFor(target)
		for i, part := range []*float64{e.Value, e.Low, e.High} {
			if part != nil {
				got[i] = *part
			}
		}
		if got != want {
			t.Errorf("for %v: got %v, want %v", target, got, want)
		}
	}
}
