package bench

import (
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/learn/dqn"
)

func (r *runner) training() error {
	if !r.wants("train") {
		return nil
	}
	for _, measure := range []func(hardware) error{r.besidePyTorch, r.sweepTraining, r.timeToScore} {
		for _, d := range r.devices {
			if err := measure(d); err != nil {
				return err
			}
		}
	}
	r.reportMissingGPU("train")
	return nil
}

func (r *runner) besidePyTorch(d hardware) error {
	var h heat
	baseline := h.add("pytorch", func() (*trial, error) { return r.pytorch(d) })
	ours := h.add("train", func() (*trial, error) { return r.learner(d.open, r.settings, "the fast preset") })
	ours.baseline = baseline
	if d.isCPU() && r.Threads > 1 {
		ours.oneThread = h.add("train on 1 thread", func() (*trial, error) {
			return r.learner(cpu.Opener(cpu.Options{Threads: 1}), r.settings, "the fast preset")
		})
	}
	return r.run(&h, trainingRounds)
}

func (r *runner) learner(open device.Opener, settings learn.Settings, note string) (*trial, error) {
	return onDevice(open, func(d device.Device) (*trial, error) {
		learner, err := dqn.New(d, settings)
		if err == nil && learner.Warning() != "" {
			note += "; " + learner.Warning()
		}
		steps := stepsBetweenWaits(d, settings)
		work := finish(d, func() error { return advance(learner, steps) }, steps*settings.Boards)
		return r.repeat(Result{Device: d.Name(), Boards: &settings.Boards, Note: note}, 1, work, d.Close), err
	})
}

// stepsBetweenWaits gives a GPU a report's worth of steps before the host waits for it, as a real run does.
func stepsBetweenWaits(d device.Device, settings learn.Settings) int {
	if d.Kind() == device.GPU {
		return max(1, settings.ReportEvery/settings.Boards)
	}
	return 1
}

func advance(learner *dqn.Learner, steps int) error {
	for range steps {
		if err := learner.Step(); err != nil {
			return err
		}
	}
	return nil
}
