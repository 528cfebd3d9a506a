package trainer

import (
	"errors"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/format/tensorfile"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/learn/actorcritic"
	"github.com/match3-sim/match3/internal/learn/afterstate"
	"github.com/match3-sim/match3/internal/learn/dqn"
)

// AfterstateSettings decide what a run of StartAfterstate learns; docs/agents.md lists them.
type AfterstateSettings = afterstate.Settings

// AfterstateDefaults returns the settings to start from for a level.
func AfterstateDefaults(level *game.Level) AfterstateSettings { return afterstate.Defaults(level) }

// StartAfterstate is Start for learning the value of afterstates.
func StartAfterstate(dir string, settings AfterstateSettings, options Options) (*Run, error) {
	return start(dir, record{Algorithm: afterstate.Algorithm, Afterstate: &settings}, options)
}

// AfterstateSettings returns the settings of a run that StartAfterstate began.
func (r *Run) AfterstateSettings() (settings AfterstateSettings, ok bool) {
	if r.record.Afterstate == nil {
		return settings, false
	}
	return *r.record.Afterstate, true
}

// learner is what a Run needs of an algorithm.
type learner interface {
	Step() error
	Moves() int
	Warning() string
	Save(*tensorfile.File) error
	Restore(*tensorfile.File) error
	// metrics leaves the moves and the times to its caller.
	metrics() (Metrics, error)
	saveModel(path, command string, half bool) error
	curve() curve
}

func (r record) newLearner(d device.Device) (learner, error) {
	if r.Afterstate != nil {
		l, err := afterstate.New(d, *r.Afterstate)
		return afterstateLearner{l, r.Afterstate.Level}, err
	}
	if r.isPolicy() {
		l, err := actorcritic.New(d, r.Settings)
		return policyLearner{l}, err
	}
	l, err := dqn.New(d, r.Settings)
	return dqnLearner{l}, err
}

func (r record) isPolicy() bool { return r.Algorithm == learn.PPO || r.Algorithm == learn.A3C }

type dqnLearner struct{ *dqn.Learner }

func (l dqnLearner) metrics() (Metrics, error) {
	r, err := l.Report()
	m := gameMetrics(r.Report)
	m.Epsilon, m.Loss, m.Value = r.Epsilon, r.Loss, r.Value
	return m, err
}

func (l dqnLearner) saveModel(path, command string, half bool) error {
	return saveNetwork(l.Network, path, command, half)
}

func (dqnLearner) curve() curve { return rewardCurve }

type policyLearner struct{ *actorcritic.Learner }

func (l policyLearner) metrics() (Metrics, error) {
	r, err := l.Report()
	m := gameMetrics(r.Report)
	m.PolicyLoss, m.ValueLoss, m.Entropy, m.Divergence, m.Clipped = r.Policy, r.Value, r.Entropy, r.Divergence, r.Clipped
	return m, err
}

func (l policyLearner) saveModel(path, command string, half bool) error {
	return saveNetwork(l.Network, path, command, half)
}

func (policyLearner) curve() curve { return rewardCurve }

// rewardCurve is paper A's chart.
var rewardCurve = curve{"Mean of the last 500 rewards", func(m Metrics) float64 { return m.RecentReward }}

func gameMetrics(r learn.Report) Metrics {
	m := blankMetrics()
	m.RecentReward, m.GameScore, m.GameReward, m.WinRate, m.JellyLeft = r.RecentReward, r.GameScore, r.GameReward, r.WinRate, r.JellyLeft
	return m
}

func saveNetwork(network *learn.Network, path, command string, half bool) error {
	trained, err := network.Model()
	if err != nil {
		return err
	}
	trained.Command = command
	return trained.Save(path, half)
}

type afterstateLearner struct {
	*afterstate.Learner
	level *game.Level
}

func (afterstateLearner) Warning() string { return "" }

func (l afterstateLearner) metrics() (Metrics, error) {
	r, err := l.Report()
	m := blankMetrics()
	m.GameScore, m.Epsilon, m.Loss, m.Value = r.Return, 0, r.Loss, r.Value
	return m, err
}

func (l afterstateLearner) saveModel(path, command string, half bool) error {
	value, err := l.Model()
	if err == nil {
		value.Command = command
		err = value.Save(path, half)
	}
	return err
}

func (l afterstateLearner) curve() curve {
	label := "Mean score of a game"
	if l.level.HasGoals() {
		label = "Share of games won"
	}
	return curve{label, func(m Metrics) float64 { return m.GameScore }}
}

// overflow is the afterstate learner's ErrDiverged, in its own words.
type overflow struct{ error }

func (overflow) Is(target error) bool { return target == ErrDiverged }

func asDiverged(err error) error {
	if errors.Is(err, afterstate.ErrDiverged) {
		return overflow{err}
	}
	return err
}
