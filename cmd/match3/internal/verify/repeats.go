package verify

import (
	"errors"
	"reflect"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/learn/actorcritic"
	"github.com/match3-sim/match3/internal/learn/algorithms"
	"github.com/match3-sim/match3/internal/learn/dqn"
	"github.com/match3-sim/match3/internal/nn/model"
)

// Repeats trains twice from one seed: as fast as the device takes the steps, and then waiting after
// each. A race would part the two.
func Repeats(settings learn.Settings, steps int, open device.Opener) error {
	d, err := open()
	if err != nil {
		return err
	}
	defer d.Close()
	settings.Steps = steps * algorithms.Rollout(settings)
	inGraphs, err := trainToEnd(d, settings, false)
	if err != nil {
		return err
	}
	stepByStep, err := trainToEnd(d, settings, true)
	if err != nil {
		return err
	}
	if !reflect.DeepEqual(inGraphs.Weights, stepByStep.Weights) {
		return errors.New("two runs from one seed end with different weights")
	}
	return nil
}

// trainToEnd waits for the device after each update if wait is set.
func trainToEnd(d device.Device, settings learn.Settings, wait bool) (*model.Model, error) {
	learner, err := newLearner(d, settings, dqn.OrderOn(d))
	if err != nil {
		return nil, err
	}
	// One step of an actor-critic has many updates.
	if actorCritic, ok := learner.(*actorcritic.Learner); ok && wait {
		actorCritic.Watch(d.Wait)
	}
	for learner.Moves() < settings.Steps {
		if err := learner.Step(); err != nil {
			return nil, err
		}
		if !wait {
			continue
		}
		if err := d.Wait(); err != nil {
			return nil, err
		}
	}
	return learner.Model()
}
