// Package actorcritic is the actor-critic learners, written once for every device: masked PPO (Schulman et
// al., 2017) and A3C (Mnih et al., 2016). All of their state lives on the device.
package actorcritic

import (
	"cmp"
	"slices"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/learn"
)

// Learner is a policy in training.
type Learner struct {
	*learn.Network
	settings learn.Settings
	count    learn.Counts

	// There is one actor, whose update is learn, or else each belongs to one of the crew's workers.
	actors []*actor
	learn  device.Program
	crew   *crew
}

// New sets up a learner at move 0. On a card, A3C makes each update from all its workers' rollouts.
func New(d device.Device, s learn.Settings) (*Learner, error) {
	network, err := learn.NewNetwork(d, s)
	if err != nil {
		return nil, err
	}
	l := &Learner{Network: network, settings: s}
	if host, ok := d.(device.Host); ok && s.Algorithm == learn.A3C {
		err = l.hire(host)
	} else {
		l.actors = make([]*actor, 1)
		l.actors[0], err = newActor(d, s, network, 0, 1, l.Weights, l.Updates)
	}
	if err != nil {
		return nil, err
	}
	return l, l.compile()
}

// compile comes again after Restore: how many updates A3C makes depends on the devices that it has run on.
func (l *Learner) compile() (err error) {
	updates := l.count.Updates + l.rolloutsUntil(l.settings.Steps)*l.updatesPerRollout()
	if l.crew != nil {
		l.crew.apply, err = l.crew.device.Compile(l.Optimize(l.crew.gradient, device.Buffer[device.TargetWeight]{}, updates)...)
		return err
	}
	a := l.actors[0]
	l.learn, err = a.device.Compile(slices.Concat(a.differentiate, l.Optimize(a.last.Gradient, device.Buffer[device.TargetWeight]{}, updates))...)
	return err
}

func (l *Learner) rolloutsUntil(moves int) int {
	return max(0, moves-l.count.Moves+l.settings.Rollout()-1) / l.settings.Rollout()
}

func (l *Learner) updatesPerRollout() int {
	if s := l.settings; s.Algorithm == learn.PPO {
		return s.Epochs * s.Buffer / s.Batch
	}
	return len(l.actors)
}

// Step plays a rollout on all boards, and learns from it. Asynchronous workers go on for several, up
// to the next report at most.
func (l *Learner) Step() error {
	s, rollouts := l.settings, 1
	if l.crew != nil {
		nextReport := (l.count.Moves/s.ReportEvery + 1) * s.ReportEvery
		rollouts = min(max(1, l.rolloutsUntil(min(nextReport, s.Steps))), rolloutsPerShift)
	}
	updates := rollouts * l.updatesPerRollout()
	l.count.Moves, l.count.Updates = l.count.Moves+rollouts*s.Rollout(), l.count.Updates+updates
	if l.crew != nil {
		return l.crew.work(updates)
	}
	err := l.actors[0].rollOut()
	for update := 0; update < updates && err == nil; update++ {
		err = l.learn()
	}
	return err
}

// Moves returns the number of moves played.
func (l *Learner) Moves() int { return l.count.Moves }

// LastUpdate tells where to find the data of the first actor's latest update, and on which device.
func (l *Learner) LastUpdate() (Update, device.Device) { return l.actors[0].last, l.actors[0].device }

// Watch has a function called after each update, until the next Restore. Its error ends the Step.
func (l *Learner) Watch(watch func() error) {
	program := &l.learn
	if l.crew != nil {
		program = &l.crew.apply
	}
	update := *program
	*program = func() error {
		if err := update(); err != nil {
			return err
		}
		return watch()
	}
}

// Warning tells how the learner departs from its settings, or else is empty.
func (l *Learner) Warning() string {
	const synchronous = "on CUDA, A3C runs in its synchronous batched form (A2C), with one update for all the workers' rollouts"
	switch precision := l.Network.Warning(); {
	case l.settings.Algorithm != learn.A3C || l.crew != nil:
		return precision
	case precision == "":
		return synchronous
	default:
		return synchronous + "; and " + precision
	}
}

// Report holds means over the time since the last Report. One with nothing to average is NaN.
type Report struct {
	learn.Report
	device.PolicyTally
}

// Report reads the device's tallies and clears them.
func (l *Learner) Report() (Report, error) {
	sum, err := l.losses(learn.Drain[device.PolicyTally])
	if err != nil {
		return Report{}, err
	}
	var batches []*learn.Games
	for _, a := range l.actors {
		batches = append(batches, a.games)
	}
	games, err := learn.ReportOn(batches...)
	samples := float64((l.count.Updates - l.count.ReportedUpdates) * l.actors[0].last.Boards.Count)
	l.count.ReportedUpdates = l.count.Updates
	return Report{games, device.PolicyTally{
		Policy: sum.Policy / samples, Value: sum.Value / samples, Entropy: sum.Entropy / samples,
		Divergence: sum.Divergence / samples, Clipped: sum.Clipped / samples,
	}}, err
}

func (l *Learner) losses(read func(device.Device, device.Buffer[device.PolicyTally]) ([]device.PolicyTally, error)) (sum device.PolicyTally, err error) {
	for _, a := range l.actors {
		tallies, readErr := read(a.device, a.tallies)
		for _, t := range tallies {
			sum.Policy, sum.Value, sum.Entropy = sum.Policy+t.Policy, sum.Value+t.Value, sum.Entropy+t.Entropy
			sum.Divergence, sum.Clipped = sum.Divergence+t.Divergence, sum.Clipped+t.Clipped
		}
		err = cmp.Or(err, readErr)
	}
	return sum, cmp.Or(err, learn.CheckLoss(sum.Policy+sum.Value))
}
