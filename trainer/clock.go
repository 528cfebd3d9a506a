package trainer

import "time"

// clock times a run across resumes.
type clock struct {
	earlier       float64
	began, lapped time.Time
	lapMoves      int
}

func newClock(moves int, earlierSeconds float64) *clock {
	now := time.Now()
	return &clock{earlier: earlierSeconds, began: now, lapped: now, lapMoves: moves}
}

func (c *clock) seconds() float64 { return c.earlier + time.Since(c.began).Seconds() }

// lap returns the moves a second since the last lap.
func (c *clock) lap(moves int) float64 {
	speed := float64(moves-c.lapMoves) / time.Since(c.lapped).Seconds()
	c.lapped = time.Now()
	c.lapMoves = moves
	return speed
}
