package playtest

import "testing"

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
