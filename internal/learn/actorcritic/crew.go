package actorcritic

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/match3-sim/match3/internal/device"
)

// rolloutsPerShift bounds how long the workers run before they all stop, for a report or a checkpoint.
const rolloutsPerShift = 16

// crew is A3C's workers. Each plays with a copy of the weights on a device of its own, and applies
// its gradient to the shared ones as soon as it has it, whatever the others have done meanwhile.
type crew struct {
	workers []worker
	// cores has a slot for each worker that may compute at one time.
	cores chan struct{}

	// The lock guards the shared device. It lets no worker see half of an update.
	lock     sync.Mutex
	device   device.Host
	weights  device.Buffer[device.Weight]
	gradient device.Buffer[device.WeightGrad]
	apply    device.Program
}

type worker struct {
	*actor
	host          device.Host
	differentiate device.Program
}

func (l *Learner) hire(d device.Host) error {
	s := l.settings
	l.crew = &crew{cores: make(chan struct{}, d.Threads()), device: d, weights: l.Weights, gradient: device.Make[device.WeightGrad](d, l.Weights.Len())}
	for number := range s.Workers {
		own := d.Single()
		a, err := newActor(own, s, l.Network, number, s.Workers, device.Make[device.Weight](own, l.Weights.Len()), device.Make[device.UpdateCount](own, 1))
		if err != nil {
			return err
		}
		differentiate, err := own.Compile(a.differentiate...)
		if err != nil {
			return err
		}
		l.actors, l.crew.workers = append(l.actors, a), append(l.crew.workers, worker{a, own, differentiate})
	}
	return nil
}

// work makes a number of updates, of which a quick worker makes more than a slow one.
func (c *crew) work(updates int) error {
	var started atomic.Int64
	var all sync.WaitGroup
	failures := make([]error, len(c.workers))
	for i, w := range c.workers {
		all.Go(func() {
			for failures[i] == nil && started.Add(1) <= int64(updates) {
				failures[i] = c.update(w)
			}
		})
	}
	all.Wait()
	return cmp.Or(failures...)
}

func (c *crew) update(w worker) error {
	c.cores <- struct{}{}
	defer func() { <-c.cores }()
	c.lock.Lock()
	err := c.device.Download(w.host.Memory(w.weights.Span), c.weights.Span)
	c.lock.Unlock()

	if err = cmp.Or(err, w.rollOut(), w.differentiate()); err != nil {
		return err
	}

	c.lock.Lock()
	defer c.lock.Unlock()
	return cmp.Or(c.device.Upload(c.gradient.Span, w.host.Memory(w.last.Gradient.Span)), c.apply())
}
