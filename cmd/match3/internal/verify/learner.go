package verify

import (
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/format/tensorfile"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/learn/actorcritic"
	"github.com/match3-sim/match3/internal/learn/dqn"
	"github.com/match3-sim/match3/internal/nn/model"
)

// anyLearner is a *dqn.Learner or a *actorcritic.Learner.
type anyLearner interface {
	Step() error
	Moves() int
	Model() (*model.Model, error)
	Save(*tensorfile.File) error
}

func newLearner(d device.Device, s learn.Settings) (anyLearner, error) {
	if s.WithDefaults().Algorithm == learn.DQN {
		return dqn.New(d, s)
	}
	return actorcritic.New(d, s)
}

// squaredError returns the mean loss of a learner's values.
func squaredError(l anyLearner) (float64, error) {
	if l, ok := l.(*dqn.Learner); ok {
		report, err := l.Report()
		return report.Loss, err
	}
	report, err := l.(*actorcritic.Learner).Report()
	return report.ValueLoss, err
}
