package bench

import (
	"errors"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"
)

// A measurement's time is cut into so many slices. Training gets longer ones, since its steps are long
// and the first of a slice finds the cache cold.
const (
	envRounds      = 60
	trainingRounds = 12
)

// trial is one thing to time, with its row.
type trial struct {
	Result
	// slice works for at least so long, and at least once. A trial without it is not measured.
	slice func(time.Duration) (items int, took time.Duration, err error)
	// warmUp does the least work that has used all the trial's code and memory.
	warmUp func() error
	close  func() error
	// These are the trials that its ratios are over.
	baseline, scalar, oneThread *trial

	spent  time.Duration
	speeds []float64
}

// repeat makes a trial of work that has finished when it returns. A slice is whole periods of so many
// calls, for work whose cost comes in cycles.
func (r *runner) repeat(row Result, period int, work func() (items int, err error), close func() error) *trial {
	t := &trial{Result: row, close: close}
	t.warmUp = func() error {
		_, err := work()
		return err
	}
	t.slice = func(duration time.Duration) (total int, took time.Duration, _ error) {
		began := time.Now()
		for took == 0 || took < duration {
			for range period {
				items, err := work()
				if err != nil {
					return 0, 0, err
				}
				if err := r.ctx.Err(); err != nil {
					return 0, 0, err
				}
				total += items
			}
			took = time.Since(began)
		}
		return total, took, nil
	}
	return t
}

// comparison is a group of trials that are timed together. Once one has failed to set up, it sets up
// no more, and measure returns that error.
type comparison struct {
	trials []*trial
	err    error
}

func (c *comparison) add(name string, setUp func() (*trial, error)) *trial {
	if c.err != nil {
		return new(trial)
	}
	t, err := setUp()
	if err != nil {
		c.err = err
		return new(trial)
	}
	t.Name = name
	c.trials = append(c.trials, t)
	return t
}

// compare times the trials, closes them, and reports their rows.
func (r *runner) compare(c *comparison, rounds int) error {
	if err := r.measure(c, rounds); err != nil {
		return err
	}
	r.reportTrials(c.trials...)
	return nil
}

// measure times the trials, and closes them whatever happens.
func (r *runner) measure(c *comparison, rounds int) error {
	err := c.err
	if err == nil {
		err = interleave(c.trials, r.Duration, rounds)
	}
	for _, t := range c.trials {
		if t.close != nil {
			err = errors.Join(err, t.close())
		}
	}
	if err != nil && r.ctx.Err() != nil {
		// Any other error is only the interruption's effect.
		return r.ctx.Err()
	}
	return err
}

func (r *runner) reportTrials(trials ...*trial) {
	for _, t := range trials {
		t.Ratio = t.over(t.baseline)
		t.ScalarRatio = t.over(t.scalar)
		t.ThreadsRatio = t.over(t.oneThread)
		if t.Ratio != nil {
			t.Baseline = t.baseline.Name
		}
		r.report(t.Result)
	}
}

// interleave gives each trial its time in turns, and sets its speed. One that overruns a slice sits out
// rounds until the others have caught up.
func interleave(trials []*trial, each time.Duration, rounds int) error {
	trials = slices.DeleteFunc(slices.Clone(trials), func(t *trial) bool { return t.slice == nil })
	for _, t := range trials {
		if t.warmUp != nil {
			if err := t.warmUp(); err != nil {
				return err
			}
		}
	}
	share := each / time.Duration(rounds)
	for round := range time.Duration(rounds) {
		for _, t := range trials {
			if t.spent >= share*(round+1) && round > 0 {
				continue
			}
			items, took, err := t.slice(share)
			if err != nil {
				return err
			}
			t.spent += took
			t.speeds = append(t.speeds, float64(items)/took.Seconds())
		}
	}
	for _, t := range trials {
		t.PerSecond = new(middleMean(t.speeds))
	}
	return nil
}

// middleMean leaves out the lowest and the highest quarter. Unlike a median, it does not jump when a
// machine is slow for about half of the time.
func middleMean(values []float64) float64 {
	quarter := (len(values) + 1) / 4
	return stat.Mean(slices.Sorted(slices.Values(values))[quarter:len(values)-quarter], nil)
}

// over returns the trial's speed over another's, or nil if either was not measured.
func (t *trial) over(other *trial) *float64 {
	if other == nil || t.PerSecond == nil || other.PerSecond == nil {
		return nil
	}
	return new(*t.PerSecond / *other.PerSecond)
}
