// Package actorcritic is masked PPO (Schulman et al., 2017) and A3C (Mnih et al., 2016), written once
// for every device. Start with ppo.go or a3c.go. Both play and differentiate through actor.go.
package actorcritic

import (
	"slices"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/learn"
)

// Learner is a policy and its value function in training.
type Learner struct {
	*learn.Network
	settings learn.Settings
	device   device.Device
	counts   learn.Counts
	warning  string

	// A rollout is so many moves over all boards, and leads to so many updates.
	rolloutMoves, updatesPerRollout int
	actors                          []*actor
	// workers is nil unless the actors run asynchronously.
	workers *workerPool

	// update runs gradientOps, and then takes the optimizer's step with the gradient.
	update      device.Program
	gradientOps []device.Op
	gradient    device.Buffer[device.WeightGrad]
}

// New sets up PPO or A3C at move 0.
func New(d device.Device, s learn.Settings) (*Learner, error) {
	if s.Algorithm == learn.A3C {
		return newA3C(d, s)
	}
	return newPPO(d, s)
}

// Step plays a rollout on all boards, and learns from it. Asynchronous workers go on for several.
func (l *Learner) Step() error {
	if l.workers != nil {
		return l.stepAsynchronously()
	}
	l.countRollouts(1)
	if err := l.actors[0].rollOut(); err != nil {
		return err
	}
	for range l.updatesPerRollout {
		if err := l.update(); err != nil {
			return err
		}
	}
	return nil
}

// useOneActor has one actor play all the boards, with the very weights that are updated.
func (l *Learner) useOneActor(o objective) error {
	a, err := l.newActor(l.device, share{boards: l.settings.Boards, weights: l.Weights, updates: l.Updates}, o)
	if err != nil {
		return err
	}
	l.actors = []*actor{a}
	l.gradientOps = a.gradientOps
	l.gradient = a.last.Gradient
	return l.compileUpdate()
}

// compileUpdate comes again after Restore. The learning rate anneals over the run's updates, and how
// many A3C makes depends on the devices that it has run on.
func (l *Learner) compileUpdate() (err error) {
	updatesInRun := l.counts.Updates + l.rolloutsUntil(l.settings.Steps)*l.updatesPerRollout
	optimize := l.Optimize(l.gradient, noTarget, updatesInRun)
	l.update, err = l.device.Compile(slices.Concat(l.gradientOps, optimize)...)
	return err
}

// noTarget stands for the target network, which these learners lack.
var noTarget device.Buffer[device.TargetWeight]

func (l *Learner) countRollouts(rollouts int) {
	l.counts.Moves += rollouts * l.rolloutMoves
	l.counts.Updates += rollouts * l.updatesPerRollout
}

// rolloutsUntil returns the number of rollouts that it takes from here to have played so many moves.
func (l *Learner) rolloutsUntil(moves int) int {
	return max(0, moves-l.counts.Moves+l.rolloutMoves-1) / l.rolloutMoves
}

// Moves implements learn.Learner.
func (l *Learner) Moves() int { return l.counts.Moves }

// Warning implements learn.Learner.
func (l *Learner) Warning() string {
	precision := l.Network.Warning()
	if l.warning != "" && precision != "" {
		return l.warning + "; and " + precision
	}
	return l.warning + precision
}

// LastUpdate tells where to find the data of the first actor's latest update, and on which device.
func (l *Learner) LastUpdate() (Update, device.Device) { return l.actors[0].last, l.actors[0].device }

// Watch has a function called after each update, until the next Restore. Its error ends the Step.
func (l *Learner) Watch(watch func() error) {
	update := l.update
	l.update = func() error {
		if err := update(); err != nil {
			return err
		}
		return watch()
	}
}
