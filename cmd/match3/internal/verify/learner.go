package verify

import (
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/learn/actorcritic"
	"github.com/match3-sim/match3/internal/learn/dqn"
	"github.com/match3-sim/match3/internal/nn/model"
)

// networkLearner is a learner that trains a neural network.
type networkLearner interface {
	learn.Learner
	Model() (*model.Model, error)
}

// newLearner opens a learner. The order matters only to DQN.
func newLearner(d device.Device, s learn.Settings, order dqn.Order) (networkLearner, error) {
	if s.WithDefaults().Algorithm == learn.DQN {
		return dqn.NewInOrder(d, s, order)
	}
	return actorcritic.New(d, s)
}

// squaredError returns the mean loss of a learner's values.
func squaredError(l networkLearner) (float64, error) {
	report, err := l.Report()
	if _, isDQN := l.(*dqn.Learner); isDQN {
		return report.Loss, err
	}
	return report.ValueLoss, err
}
