package verify

import (
	"errors"
	"reflect"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/learn/actorcritic"
	"github.com/match3-sim/match3/internal/learn/algorithms"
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
	var ends [2]*model.Model
	for i, waits := range []bool{false, true} {
		learner, err := newLearner(d, settings)
		// One of its steps has many updates.
		if p, ok := learner.(*actorcritic.Learner); ok && err == nil && waits {
			p.Watch(d.Wait)
		}
		for err == nil && learner.Moves() < settings.Steps {
			if err = learner.Step(); err == nil && waits {
				err = d.Wait()
			}
		}
		if err != nil {
			return err
		}
		if ends[i], err = learner.Model(); err != nil {
			return err
		}
	}
	if !reflect.DeepEqual(ends[0].Weights, ends[1].Weights) {
		return errors.New("two runs from one seed end with different weights")
	}
	return nil
}
