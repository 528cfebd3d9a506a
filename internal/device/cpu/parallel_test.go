package cpu

import (
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"
)

func backOffForGood(d *Device) {
	for i := range d.pool.workers {
		d.pool.workers[i].contention.until = time.Now().Add(time.Hour)
	}
}

func TestEveryItemIsDoneOnceAndBeforeTheLoopReturns(t *testing.T) {
	for _, threads := range []int{1, 2, 3, 9} {
		for _, backingOff := range []bool{false, true} {
			d := New(Options{Threads: threads})
			if backingOff {
				backOffForGood(d)
			}
			for count := range 200 {
				visits, inUse := make([]int, count), make([]sync.Mutex, threads)
				d.share(count, 1+count%7, func(thread, begin, end int) {
					if !inUse[thread].TryLock() {
						t.Errorf("two tasks at once have the thread number %d", thread)
						return
					}
					defer inUse[thread].Unlock()
					runtime.Gosched()
					for i := begin; i < end; i++ {
						visits[i]++
					}
				})
				if !slices.Equal(visits, slices.Repeat([]int{1}, count)) {
					t.Fatalf("%d threads, backing off %v: %v", threads, backingOff, visits)
				}
			}
		}
	}
}

// The two tasks wait for each other, so this hangs unless a worker joins. The worker's task then
// outlasts the caller's spinning.
func TestAWorkerJoinsALongLoopAndWakesItsCaller(t *testing.T) {
	for _, backingOff := range []bool{false, true} {
		d := New(Options{Threads: 2})
		if backingOff {
			backOffForGood(d)
		}
		var started sync.WaitGroup
		started.Add(2)
		var finished [2]bool
		d.share(2, 1, func(thread, _, _ int) {
			started.Done()
			started.Wait()
			time.Sleep(time.Duration(thread) * 10 * spinLimit)
			finished[thread] = true
		})
		if finished != [2]bool{true, true} {
			t.Errorf("backing off %v: finished %v", backingOff, finished)
		}
		// Likewise, it hangs unless the worker leaves when there is nothing to do.
		for d.pool.workers[1].running.Load() {
			time.Sleep(time.Millisecond)
		}
	}
}

func TestAWorkerBacksOffAsLongAsItLosesItsCore(t *testing.T) {
	var c contention
	times := threadTimes{wall: time.Unix(0, 0), thread: 1}
	// spend returns the backoff that follows from getting some milliseconds out of so many.
	spend := func(got, awake time.Duration) time.Duration {
		before := times
		times.wall = times.wall.Add(awake * time.Millisecond)
		times.processor += got * time.Millisecond
		c.add(before, times)
		backoff := max(0, c.until.Sub(times.wall))
		times.wall = times.wall.Add(backoff)
		return backoff / time.Millisecond
	}
	for i, step := range []struct{ got, awake, want time.Duration }{
		{7, 8, 0},            // an interruption
		{90, 100, 0},         // several, in a long task
		{1, 2, 0}, {1, 2, 8}, // small losses add up
		{4, 8, 32}, {4, 8, 128}, {4, 8, 512}, {4, 8, 512},
		{8, 8, 0}, {8, 8, 0}, {8, 8, 0}, {8, 8, 0}, {8, 8, 0}, {8, 8, 0}, {8, 8, 0}, {8, 8, 0},
		{4, 8, 8}, // quiet spans have undone the long backoff
	} {
		if got := spend(step.got, step.awake); got != step.want {
			t.Errorf("step %d: backed off for %d ms; want %d", i, got, step.want)
		}
	}
	moved := threadTimes{wall: times.wall.Add(time.Second), thread: 2}
	c.add(times, moved)
	if c.backingOff(moved.wall) {
		t.Error("another thread's time was counted")
	}
}
