package bench

import (
	"fmt"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/learn/algorithms"
	"github.com/match3-sim/match3/internal/learn/dqn"
)

func (r *runner) training() error {
	var measures []func(hardware) error
	switch {
	case r.wants("train"):
		measures = append(measures, r.besidePyTorch, r.sweepTraining, r.quickToScore, r.dqnToScore)
	case r.wants("quick"):
		measures = append(measures, r.quickToScore)
	default:
		return nil
	}
	for _, measure := range measures {
		for _, d := range r.devices {
			if err := measure(d); err != nil {
				return err
			}
		}
	}
	if r.wants("train") {
		r.reportMissingGPU("train")
	} else {
		r.reportMissingGPU(quickRow)
	}
	return nil
}

func (r *runner) besidePyTorch(h hardware) error {
	if h.isCPU() {
		return r.besidePyTorchOnCPU(h)
	}
	return r.besidePyTorchOnGPU(h)
}

func (r *runner) besidePyTorchOnCPU(h hardware) error {
	var c comparison
	baseline := c.add("pytorch", func() (*trial, error) {
		t, err := r.pytorch(h)
		// Only an interpreter that the user named has to work.
		if err != nil && r.Python == "" && r.ctx.Err() == nil {
			return &trial{Result: notMeasured("pytorch", h.name, err.Error()+"; name a Python that has PyTorch")}, nil
		}
		return t, err
	})
	ours := c.add("train", func() (*trial, error) { return r.dqnTrial(h.open, r.fast, "the fast preset") })
	ours.baseline = baseline
	if r.Threads > 1 {
		ours.oneThread = c.add("train on 1 thread", func() (*trial, error) {
			return r.dqnTrial(cpu.Opener(cpu.Options{Threads: 1}), r.fast, "the fast preset")
		})
	}
	return r.compare(&c, trainingRounds)
}

// besidePyTorchOnGPU times one after the other, and not in turns, because a card in exclusive-process
// mode lets only one process have a context.
func (r *runner) besidePyTorchOnGPU(h hardware) error {
	eager := r.pytorchAlone("pytorch", h)
	graphs := r.pytorchAlone("pytorch graphs", h, "--graphs")
	if err := r.ctx.Err(); err != nil {
		return err
	}
	graphs.baseline = eager
	r.reportTrials(eager, graphs)

	var c comparison
	ours := c.add("train", func() (*trial, error) { return r.dqnTrial(h.open, r.fast, "the fast preset") })
	ours.baseline = eager
	if err := r.measure(&c, trainingRounds); err != nil {
		return err
	}
	overGraphs := ours.over(graphs)
	if overGraphs != nil {
		ours.Note += fmt.Sprintf("; %.2f× %s", *overGraphs, graphs.Name)
	}
	r.reportTrials(ours)
	return nil
}

// pytorchAlone times PyTorch in a process of its own, which has ended when it returns. A failure costs
// only this row: a PyTorch may be built for the CPU alone, or be unable to capture a graph.
func (r *runner) pytorchAlone(name string, h hardware, flags ...string) *trial {
	var c comparison
	t := c.add(name, func() (*trial, error) { return r.pytorch(h, flags...) })
	if err := r.measure(&c, trainingRounds); err != nil {
		return &trial{Result: notMeasured(name, h.name, err.Error())}
	}
	return t
}

func (r *runner) dqnTrial(open device.Opener, settings learn.Settings, note string) (*trial, error) {
	return onDevice(open, func(d device.Device) (*trial, error) {
		learner, err := dqn.New(d, settings)
		if err != nil {
			return nil, err
		}
		if learner.Warning() != "" {
			note += "; " + learner.Warning()
		}
		moves := movesBetweenWaits(d, settings)
		train := func() error { return trainUntil(learner, learner.Moves()+moves) }
		row := Result{Device: d.Name(), Boards: &settings.Boards, Note: note}
		return r.repeat(row, 1, finish(d, train, moves), d.Close), nil
	})
}

// movesBetweenWaits is a whole number of rollouts. A GPU gets a report's worth before the host waits
// for it, as in a real run.
func movesBetweenWaits(d device.Device, settings learn.Settings) int {
	rollout := algorithms.Rollout(settings)
	if d.Kind() == device.GPU {
		return max(1, settings.ReportEvery/rollout) * rollout
	}
	return rollout
}

func trainUntil(learner learn.Learner, moves int) error {
	for learner.Moves() < moves {
		if err := learner.Step(); err != nil {
			return err
		}
	}
	return nil
}
