package cpu

import (
	"runtime"
	"sync/atomic"
	"time"
)

// pool is a device's threads, besides its caller's. A worker exists only while loops keep coming.
//
// A worker with a core to itself spins between loops, and joins each at once. One that shares its core
// would do harm that way: when the system takes the core in the middle of a task, the caller waits for
// milliseconds, and if the core is the caller's own, spinning halves the caller's speed. So a worker
// that finds itself losing time backs off for a while. It then sleeps, and joins only long loops.
type pool struct {
	latest atomic.Pointer[loop]
	// workers is indexed by the thread's number, so the first is unused.
	workers []worker
}

// worker is what lasts from one goroutine of a thread's number to the next.
type worker struct {
	running    atomic.Bool
	contention contention
	// A worker writes often, and the caller reads its neighbor's flag.
	_ [64]byte
}

// post offers a loop to the workers that have a share in it.
func (p *pool) post(l *loop) {
	p.latest.Store(l)
	for thread := 1; thread < len(l.shares); thread++ {
		running := &p.workers[thread].running
		if !running.Load() && running.CompareAndSwap(false, true) {
			go p.serve(thread)
		}
	}
}

func (p *pool) serve(thread int) {
	w := &p.workers[thread]
	for {
		var wanted bool
		if w.contention.backingOff(time.Now()) {
			wanted = p.joinLongLoop(thread)
		} else {
			wanted = p.joinEveryLoop(thread)
		}
		if wanted {
			continue
		}
		// A loop that was posted just now found this worker running, and started no other.
		w.running.Store(false)
		if !p.latest.Load().waitsFor(thread) || !w.running.CompareAndSwap(false, true) {
			return
		}
	}
}

// joinEveryLoop returns true when it is time to back off, and false when loops have stopped coming.
func (p *pool) joinEveryLoop(thread int) bool {
	contention := &p.workers[thread].contention
	var last *loop
	measured := readThreadTimes()
	lastWork := measured.wall
	for {
		posted := spin(func() bool { return p.latest.Load() != last })
		if posted {
			last = p.latest.Load()
			last.run(thread)
		} else {
			runtime.Gosched() // There may be more threads than Go runs at once.
		}

		now := time.Now()
		if posted && thread < len(last.shares) {
			lastWork = now
		}
		idle := now.Sub(lastWork) > spinLimit
		if idle || now.Sub(measured.wall) > measureEvery {
			before := measured
			measured = readThreadTimes()
			contention.add(before, measured)
		}
		if idle {
			return false
		}
		if contention.backingOff(now) {
			return true
		}
	}
}

// longLoop is how long a loop must have run before a worker that is backing off joins it.
const longLoop = 2 * time.Millisecond

// joinLongLoop sleeps, and joins the latest loop if that has outlasted the sleep. It returns false
// when loops have stopped coming.
func (p *pool) joinLongLoop(thread int) bool {
	l := p.latest.Load()
	time.Sleep(longLoop)
	if p.latest.Load() != l {
		return true
	}
	if l.unfinished.Load() == 0 {
		return false
	}
	l.run(thread)
	return true
}
