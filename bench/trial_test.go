package bench

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/match3-sim/match3/internal/check/devicetest"
)

func TestTrialsTakeTurnsAndAStallDoesNotCount(t *testing.T) {
	order := ""
	// scripted says that each slice took a time, and did the next number of items.
	scripted := func(name string, took time.Duration, items ...int) *trial {
		return &trial{slice: func(time.Duration) (done int, _ time.Duration, _ error) {
			order, done, items = order+name, items[0], items[1:]
			return done, took, nil
		}}
	}
	quick, slow := scripted("q", time.Second, 100, 1, 110, 5000), scripted("s", 2*time.Second, 20, 40)
	devicetest.Check(t, interleave([]*trial{quick, slow}, 4*time.Second, 4))
	if order != "qsqqsq" || *quick.PerSecond != 105 || *slow.PerSecond != 15 {
		t.Errorf("the order was %s, and the speeds %v and %v", order, *quick.PerSecond, *slow.PerSecond)
	}
}

func TestASliceIsWholePeriods(t *testing.T) {
	r := runner{ctx: t.Context()}
	items, _, err := r.repeat(Result{}, 15, func() (int, error) { return 1, nil }, nil).slice(0)
	if err != nil || items == 0 || items%15 != 0 {
		t.Errorf("got %d items, and %v", items, err)
	}
}

func TestAnInterruptedComparisonClosesItsTrialsAndReportsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r, closed := runner{Options: Options{Duration: time.Hour}, ctx: ctx}, false
	var c comparison
	c.add("endless", func() (*trial, error) {
		return r.repeat(Result{}, 1, func() (int, error) { cancel(); return 1, nil }, func() error { closed = true; return nil }), nil
	})
	if err := r.compare(&c, 1); !errors.Is(err, context.Canceled) || !closed {
		t.Errorf("got %v; closed is %v", err, closed)
	}
}
