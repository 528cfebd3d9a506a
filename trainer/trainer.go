// Package trainer runs training from start to model, in a run folder that it can resume from.
//
// The same settings on the same device give the same weights, with any number of threads, and
// whether or not the run was interrupted. Only A3C on the CPU is exempt, as its workers race.
package trainer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/backend"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/nn/model"
)

// Settings decide what a run learns; docs/learners.md lists them. Start from a Preset.
type Settings = learn.Settings

// Preset returns the settings of DQN that are named "fast", "paper" or "baseline".
func Preset(name string) (Settings, error) { return PresetFor(learn.DQN, name) }

// PresetFor is Preset for "dqn", "ppo" or "a3c". PPO also has "tuned" and "unaided".
func PresetFor(algorithm, name string) (Settings, error) { return learn.Preset(algorithm, name) }

// ErrDiverged tells that the loss is NaN or infinite, or that whole weights have overflowed.
// The last good checkpoint is kept.
var ErrDiverged = learn.ErrDiverged

// Options say how to run. They may differ each time a run is resumed.
type Options struct {
	// Device is auto (the default), cpu, cuda or cuda:N.
	Device string
	// Threads is the number of CPU threads; 0 is one for each core.
	Threads int
	// CheckpointEvery is the time between checkpoints; 0 is one minute.
	CheckpointEvery time.Duration
	// Half writes the model in half precision.
	Half bool
	// Command is recorded in the model, for a new run, as the way to train it again.
	Command string
}

// Run is an open run folder. No other Run can open the folder until this one is closed.
type Run struct {
	folder      *folder
	record      record
	options     Options
	device      device.Device
	description string
	learner     learner
	history     []Metrics
	// saved is the number of moves in the checkpoint on disk.
	saved int
}

// Start begins a run in a folder that is empty or does not exist.
func Start(dir string, settings Settings, options Options) (*Run, error) {
	settings = learn.Spelled(settings)
	return start(dir, record{Algorithm: settings.Algorithm, Settings: settings}, options)
}

func start(dir string, record record, options Options) (*Run, error) {
	record.Command = options.Command
	r := &Run{options: options, record: record}
	// The device comes first, so that a run that cannot start leaves no folder.
	err := r.openLearner()
	if err == nil {
		r.folder, err = createFolder(dir)
	}
	if err == nil {
		err = r.checkpoint()
	}
	return r.closeOn(err)
}

// Resume opens a run at its last checkpoint.
func Resume(dir string, options Options) (*Run, error) {
	folder, err := openFolder(dir)
	if err != nil {
		return nil, err
	}
	r := &Run{folder: folder, options: options}
	return r.closeOn(r.restore())
}

func (r *Run) openLearner() (err error) {
	if r.device, r.description, err = backend.Open(r.options.Device, r.options.Threads); err != nil {
		return err
	}
	r.learner, err = r.record.newLearner(r.device)
	return err
}

func (r *Run) closeOn(err error) (*Run, error) {
	if err != nil {
		_ = r.Close() // The first failure is the one to report.
		return nil, err
	}
	return r, nil
}

// Close releases the device and the folder.
func (r *Run) Close() (err error) {
	if r.device != nil {
		err = r.device.Close()
	}
	if r.folder != nil {
		err = cmp.Or(err, r.folder.close())
	}
	return err
}

// Algorithm returns "dqn", "ppo", "a3c" or "afterstate".
func (r *Run) Algorithm() string { return r.record.Algorithm }

// Settings returns the run's settings. A run of afterstates has only its Level, Seed, Steps and
// ReportEvery here.
func (r *Run) Settings() Settings {
	if s := r.record.Afterstate; s != nil {
		return Settings{Level: s.Level, Seed: s.Seed, Steps: s.Steps, ReportEvery: s.ReportEvery}
	}
	return r.record.Settings
}

// Device describes the device in use, and why it was taken.
func (r *Run) Device() string { return r.description }

// Warning is empty unless the run departs from its settings, as when a card's tensor cores fail
// their check and float32 takes their place, or A3C runs on a card in its synchronous form.
func (r *Run) Warning() string { return r.learner.Warning() }

// Moves returns the number of moves played so far.
func (r *Run) Moves() int { return r.learner.Moves() }

// History returns the rows of metrics so far.
func (r *Run) History() []Metrics { return slices.Clone(r.history) }

// Train trains to the end, and writes the model and the reward curve. If ctx ends first, it saves a
// checkpoint and returns ctx's error. progress, which may be nil, is called after every step with
// the number of moves and the latest row of metrics, which is zero until there is one.
func (r *Run) Train(ctx context.Context, progress func(moves int, latest Metrics)) error {
	err := asDiverged(r.train(ctx, progress))
	switch {
	case err == nil || errors.Is(err, ctx.Err()):
		return err
	case errors.Is(err, ErrDiverged):
		return fmt.Errorf("%w by move %d; the last good checkpoint, at move %d, is kept; try a lower learning rate", err, r.Moves(), r.saved)
	default:
		return fmt.Errorf("%w; the checkpoint at move %d is kept, so the run can be resumed", err, r.saved)
	}
}

func (r *Run) train(ctx context.Context, progress func(int, Metrics)) error {
	s := r.Settings()
	// Rows that came after the checkpoint will be written again.
	if err := cmp.Or(r.writeSettings(), r.record.columns().write(r.folder.path(metricsFile), r.history),
		writeEvents(r.folder.path(eventsFile), r.history, r.record.Seconds)); err != nil {
		return err
	}
	clock := newClock(r.Moves(), r.record.Seconds)
	lastSave := time.Now()
	for r.Moves() < s.Steps && ctx.Err() == nil {
		before := r.Moves()
		if err := r.learner.Step(); err != nil {
			return err
		}
		r.record.Seconds = clock.seconds()
		if r.Moves()/s.ReportEvery > before/s.ReportEvery || r.Moves() >= s.Steps {
			if err := r.report(clock); err != nil {
				return err
			}
		}
		if progress != nil {
			progress(r.Moves(), r.latest())
		}
		if time.Since(lastSave) >= cmp.Or(r.options.CheckpointEvery, time.Minute) {
			if err := r.save(); err != nil {
				return err
			}
			lastSave = time.Now()
		}
	}
	if err := r.save(); err != nil {
		return err
	}
	if r.Moves() < s.Steps {
		return ctx.Err()
	}
	return r.learner.saveModel(r.folder.path(model.FileName), r.record.Command, r.options.Half)
}

func (r *Run) save() error {
	if r.saved != r.Moves() {
		if err := r.checkpoint(); err != nil {
			return err
		}
	}
	return r.learner.curve().write(r.folder.path(curveFile), r.history)
}

func (r *Run) latest() Metrics {
	if len(r.history) == 0 {
		return Metrics{}
	}
	return r.history[len(r.history)-1]
}

func (r *Run) report(clock *clock) error {
	row, err := r.learner.metrics()
	if err != nil {
		return err
	}
	row.Moves, row.Seconds, row.MovesPerSecond = r.Moves(), clock.seconds(), clock.lap(r.Moves())
	r.history = append(r.history, row)
	return cmp.Or(appendRow(r.folder.path(metricsFile), encodeRows(r.record.columns().cells(row))), appendRow(r.folder.path(eventsFile), row.event(time.Now())))
}
