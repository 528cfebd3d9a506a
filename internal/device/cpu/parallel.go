package cpu

import (
	"runtime"
	"sync/atomic"
	"time"
)

// linger is how long an idle helper stays awake. Waking a thread can take as long as an operation
// does, so this spans the gaps within a Program, and those between a busy caller's Programs.
const linger = 500 * time.Microsecond

// loop is one parallel loop. Each thread has a share of the tasks, the same one every time, so it
// finds its data in its own cache; when that is done, it helps with the others.
type loop struct {
	count, grain int
	work         func(thread, begin, end int)
	shares       []share
	finished     atomic.Int64
}

// share fills a cache line.
type share struct {
	next atomic.Int64
	end  int64
	_    [48]byte
}

func (l *loop) help(thread int) {
	done := int64(0)
	for i := range l.shares {
		for s := &l.shares[(thread+i)%len(l.shares)]; s.next.Load() < s.end; {
			if task := s.next.Add(1) - 1; task < s.end {
				l.work(thread, int(task)*l.grain, min(int(task+1)*l.grain, l.count))
				done++
			}
		}
	}
	l.finished.Add(done)
}

// crew is a device's threads. The caller is number 0.
type crew struct {
	loop  atomic.Pointer[loop]
	awake []atomic.Bool
}

// serve may leave just as a loop is posted. The other threads then do its share.
func (c *crew) serve(thread int) {
	defer c.awake[thread].Store(false)
	var last *loop
	for idle := time.Now(); ; {
		if !spin(func() bool { return c.loop.Load() != last }) {
			if time.Since(idle) > linger {
				return
			}
			continue
		}
		if last = c.loop.Load(); thread < len(last.shares) {
			last.help(thread)
			idle = time.Now()
		}
	}
}

// spin waits for about a tenth of a millisecond at most. Yielding any sooner would slow a caller from
// C, whose thread must go to sleep to yield.
func spin(until func() bool) bool {
	for range 1 << 16 {
		if until() {
			return true
		}
	}
	runtime.Gosched()
	return false
}

// parallel hands out [0, count) to the threads in ranges of `grain`, and waits for them.
func (d *Device) parallel(count, grain int, work func(begin, end int)) {
	d.share(count, grain, func(_, begin, end int) { work(begin, end) })
}

// share is parallel for work that needs its thread's number.
func (d *Device) share(count, grain int, work func(thread, begin, end int)) {
	tasks := ceilDiv(count, grain)
	threads := min(d.threads, tasks)
	if threads <= 1 {
		for begin := 0; begin < count; begin += grain {
			work(0, begin, min(begin+grain, count))
		}
		return
	}
	l := &loop{count: count, grain: grain, work: work, shares: make([]share, threads)}
	for i := range l.shares {
		l.shares[i].next.Store(int64(i * tasks / threads))
		l.shares[i].end = int64((i + 1) * tasks / threads)
	}
	d.crew.loop.Store(l)
	for thread := 1; thread < threads; thread++ {
		if awake := &d.crew.awake[thread]; !awake.Load() {
			awake.Store(true)
			go d.crew.serve(thread)
		}
	}
	for l.help(0); !spin(func() bool { return l.finished.Load() == int64(tasks) }); {
	}
}

// each is parallel for work that is written one item at a time.
func (d *Device) each(count, grain int, work func(i int)) {
	d.parallel(count, grain, func(begin, end int) {
		for i := begin; i < end; i++ {
			work(i)
		}
	})
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
func roundUp(a, b int) int { return ceilDiv(a, b) * b }
