package verify

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/learn/algorithms"
)

// pendingCheck has yet to run. It returns what to say if it passes.
type pendingCheck struct {
	name string
	run  func() (passed string, failure error)
}

// learningChecks lists the checks of networks and learners that suit a device, which open opens again.
func learningChecks(plan Plan, d device.Device, reference, open device.Opener) (checks []pendingCheck, err error) {
	preset := func(algorithm, name string) learn.Settings {
		s, presetErr := algorithms.Preset(algorithm, name)
		s.Seed, err = plan.Seed, cmp.Or(err, presetErr)
		return s.OnLevel(plan.Level)
	}
	fast, paper, ppo := preset(learn.DQN, "fast"), preset(learn.DQN, "paper"), preset(learn.PPO, "fast")
	fixed, jobsErr := newJobs()
	if err := cmp.Or(err, jobsErr); err != nil {
		return nil, err
	}
	add := func(name, passed string, run func() error) {
		checks = append(checks, pendingCheck{name, func() (string, error) { return passed, run() }})
	}
	addUpdates := func(name string, steps int, runs ...learn.Settings) {
		checks = append(checks, pendingCheck{name, func() (string, error) {
			worst, err := learnEach(runs, steps, open)
			return worst.String(), err
		}})
	}

	// Only a card has races between blocks, or the speed for so many steps.
	if d.Kind() == device.GPU {
		const same = "the same weights in graphs and step by step"
		add("repeats of fast", same, func() error { return Repeats(fast, 500, open) })
		add("repeats of paper", same, func() error { return Repeats(paper, 500, open) })
		add("repeats of ppo", same, func() error { return Repeats(ppo, 16, open) })
	}
	for _, s := range []learn.Settings{fast, paper} {
		s.Boards, s.Batch = 8, 8
		addUpdates("updates with "+s.Optimizer, 3, s)
	}
	networks := fixed.networks
	if d.Kind() != device.StandIn {
		networks = slices.Concat(networks, fixed.wide)
	}
	addUpdates("other networks", 2, networks...)
	addUpdates("updates of ppo", 2, fixed.ppo...)
	addUpdates("updates of a3c", 2, fixed.a3c...)
	if d.Mixed() {
		add("bf16 products", "equal to float32 on whole numbers", func() error {
			err := Mixed(algorithms.Architecture(fast), fast.Level, 96, open)
			for _, s := range networks {
				err = cmp.Or(err, Mixed(algorithms.Architecture(s), s.Level, 40, open))
			}
			return err
		})
	}
	add("training", "moves and replay buffer agree with the reference rules", func() error { return Training(fixed.dqnTraining, reference, open) })
	add("training with ppo", "moves and goal rewards agree with the reference rules", func() error { return Training(fixed.ppoTraining, reference, open) })
	return checks, nil
}

func learnEach(runs []learn.Settings, steps int, open device.Opener) (worst Errors, err error) {
	for _, s := range runs {
		e, err := Learning(s, steps, open)
		if err != nil {
			return worst, fmt.Errorf("the %s network: %w", s.Net, err)
		}
		worst = Errors{max(worst.Outputs, e.Outputs), max(worst.Gradients, e.Gradients), max(worst.Steps, e.Steps)}
	}
	return worst, nil
}
