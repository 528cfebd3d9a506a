// Package interval holds the 95% intervals that reports share.
package interval

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/match3-sim/match3/internal/stats/tally"
)

// Wilson returns the interval for a rate, which holds near 0 and 1 too.
func Wilson(hits, games int) (low, high float64) {
	k, n, z := float64(hits), float64(games), tally.Z95
	center, half := (k+z*z/2)/(n+z*z), z*math.Sqrt(k*(n-k)/n+z*z/4)/(n+z*z)
	low, high = center-half, center+half
	if hits == 0 {
		low = 0
	}
	if hits == games {
		high = 1
	}
	return low, high
}

// StudentMargin is half the width of a mean's interval. Samples can be tiny: the wins on a hard level.
func StudentMargin(variance float64, count int) float64 {
	const asGoodAsNormal = 100_000
	freedom := float64(min(count-1, asGoodAsNormal))
	return distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975) * math.Sqrt(variance/float64(count))
}
