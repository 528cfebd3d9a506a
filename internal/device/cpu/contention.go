package cpu

import "time"

// threadTimes is a reading of the wall clock, and of the processor time of one system thread.
type threadTimes struct {
	wall time.Time
	// thread is 0 where the system does not tell.
	thread    int
	processor time.Duration
}

const (
	// measureEvery makes the cost of reading a thread's times negligible.
	measureEvery = time.Millisecond
	// A worker is contended once it has lost this much time, and a quarter of all that it was awake.
	// It is not if it stays awake for quietSpan without that.
	lossLimit = 2 * time.Millisecond
	quietSpan = 4 * lossLimit
	// A passing disturbance costs the shortest backoff. Under a lasting one, trying again costs about
	// one lossLimit in each of the longest.
	shortestBackoff = 8 * time.Millisecond
	longestBackoff  = 512 * time.Millisecond
)

// contention tells whether a worker has to share its core. A worker that is awake never sleeps, so any
// time that it did not get went to another thread.
type contention struct {
	// awake and lost add up the time since the last verdict.
	awake, lost time.Duration
	backoff     time.Duration
	until       time.Time
}

func (c *contention) backingOff(now time.Time) bool { return now.Before(c.until) }

// add takes two readings between which the worker was awake.
func (c *contention) add(before, after threadTimes) {
	// Go may have moved the worker to another thread, whose time is unrelated.
	if after.thread == 0 || after.thread != before.thread {
		return
	}
	awake := after.wall.Sub(before.wall)
	c.awake += awake
	c.lost += awake - (after.processor - before.processor)
	switch {
	case c.lost >= max(lossLimit, c.awake/4):
		c.backoff = min(max(4*c.backoff, shortestBackoff), longestBackoff)
		c.until = after.wall.Add(c.backoff)
	case c.awake >= quietSpan:
		c.backoff /= 2
	default:
		return
	}
	c.awake, c.lost = 0, 0
}
