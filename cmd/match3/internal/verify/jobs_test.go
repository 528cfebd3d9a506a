package verify

import (
	"slices"
	"strings"
	"testing"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/learn/algorithms"
)

func TestTheFixedJobsLearnAsGorgoniasDo(t *testing.T) {
	fixed := devicetest.Must(newJobs())(t)
	devicetest.Each(t, func(t *testing.T, open device.Opener) {
		runs := slices.Concat(fixed.networks, fixed.ppo, fixed.a3c)
		if devicetest.Open(t, open).Kind() != device.StandIn {
			runs = append(runs, fixed.wide...)
		}
		t.Log(devicetest.Must(learnEach(runs, 2, open))(t))
	})
}

func TestPoliciesOfAwkwardSizesLearnAsGorgoniasDo(t *testing.T) {
	base := sized(devicetest.Must(newJobs())(t).ppo[0], "mlp", nil, nil)
	base.Level, base.Boards, base.Buffer, base.Batch, base.Epochs = devicetest.Must(game.Rectangle(3, 3, 3, 2))(t), 2, 4, 4, 1
	for name, change := range map[string]func(*learn.Settings){
		"more than a block": func(s *learn.Settings) { s.Boards, s.Buffer, s.Batch = 260, 780, 390 },
		"35 channels":       func(s *learn.Settings) { *s = sized(*s, "deep", []int{35, 3}, []int{1, 3}) },
		"the most actions":  func(s *learn.Settings) { s.Level = devicetest.Must(game.Rectangle(8, 16, 3, 2))(t) },
		"unshared towers": func(s *learn.Settings) {
			*s = sized(*s, "unshared", []int{2, 3}, []int{1, 3})
			s.Boards, s.Buffer, s.Batch = 33, 33, 33
		},
		"no legal move": func(s *learn.Settings) {
			s.Algorithm, s.Level = learn.A3C, devicetest.Level(t, `"colors": 7, "moves": 2, "board": "0 1 2\n3 4 5\n6 0 1"`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			devicetest.Each(t, func(t *testing.T, open device.Opener) {
				s := base
				change(&s)
				devicetest.Must(Learning(s, 1, open))(t)
				if devicetest.Open(t, open).Mixed() {
					devicetest.Check(t, Mixed(algorithms.Architecture(s), s.Level, min(s.Batch, 33), open))
				}
			})
		})
	}
}

func TestPPOsJobIsClippedOnBothSides(t *testing.T) {
	s := devicetest.Must(newJobs())(t).ppo[0]
	earlier, byAdvantageAboveMean := make([]device.PolicyTally, s.Batch), map[bool]int{}
	devicetest.Must(Learning(s, 1, tampered(cpu.Opener(cpu.Options{}), func(d device.Device, op device.Op) {
		if loss, ok := op.(device.PolicyLoss); ok {
			tallies := devicetest.Must(device.Read[device.PolicyTally](d, loss.Tallies))(t)
			mean := devicetest.Must(device.Read[float32](d, loss.Scaling))(t)[0]
			for i, prediction := range devicetest.Must(device.Read[device.Prediction](d, loss.Predictions))(t) {
				byAdvantageAboveMean[prediction.Advantage > mean] += int(tallies[i].Clipped - earlier[i].Clipped)
			}
			earlier = tallies
		}
	})))(t)
	above, below := byAdvantageAboveMean[true], byAdvantageAboveMean[false]
	if min(above, below) < 3 {
		t.Errorf("%d samples were clipped from above, and %d from below", above, below)
	}
}

// alterer changes each operation before it is compiled.
type alterer struct {
	device.Device
	change func(device.Op) device.Op
}

func (d alterer) Compile(ops ...device.Op) (device.Program, error) {
	ops = slices.Clone(ops)
	for i, op := range ops {
		ops[i] = d.change(op)
	}
	return d.Device.Compile(ops...)
}

// altered returns a CPU that changes the arguments of each operation of a type.
func altered[Op device.Op](change func(*Op)) device.Opener {
	return func() (device.Device, error) {
		d, err := cpu.Opener(cpu.Options{Threads: 1})()
		return alterer{d, func(op device.Op) device.Op {
			if op, ok := op.(Op); ok {
				change(&op)
				return op
			}
			return op
		}}, err
	}
}

func TestTheFixedJobsCatchPlantedFaults(t *testing.T) {
	fixed := devicetest.Must(newJobs())(t)
	hiding, double, deep, plain, goals, a3c := fixed.networks[0], fixed.networks[1], fixed.networks[2], fixed.ppo[0], fixed.ppo[1], fixed.a3c[0]
	showSwaps := altered(func(op *device.Blend) {
		for i := range op.Terms {
			op.Terms[i].Row, op.Terms[i].Weight = int32(i), 1
		}
	})
	for i, c := range []struct {
		job  learn.Settings
		want string
		open device.Opener
	}{
		{hiding, "the output", showSwaps},
		{deep, "the output", altered(func(op *device.ELU) { op.Values.Size = 0 })},
		{deep, "gradient of conv1", altered(func(op *device.ELUGradient) { op.Values.Size = 0 })},
		{double, "the output", altered(func(op *device.Blend) { op.Terms[0].Weight = 0 })},
		{double, "update 2: the gradient", altered(func(op *device.TDLoss) { op.NextChoices.Span = op.NextValues.Span })},
		{double, "update 2: the gradient", altered(func(op *device.TDLoss) { op.NextValues.Span = op.NextChoices.Span })},
		{double, "update 2: the step", altered(func(op *device.Adam) { op.Optimizer.Span++ })},
		{a3c, "update 2: the step", altered(func(op *device.SGD) { op.Optimizer.Span = 0 })},

		{plain, "was drawn by", altered(func(op *device.SampleActions) { op.Seed++ })},
		{plain, "log probability", faulty(t, func(op device.SampleActions) device.Region { return op.Predictions }, func(e []device.Prediction) { e[0].LogProbability *= 1.01 })},
		{plain, "wrong ending", faulty(t, func(op device.Remember) device.Region { return op.Replay.Moves }, func(m []device.Move) { m[0].Terminal = 1 })},
		{plain, "advantage", altered(func(op *device.BootstrapBoards) { op.First = op.End - 1 })},
		{plain, "advantage", altered(func(op *device.Advantages) { op.GameLength = 100 })},
		{plain, "advantage", altered(func(op *device.Advantages) { op.Horizon = 100 })},
		{goals, "advantage", altered(func(op *device.Advantages) { op.Lambda = 1 })},
		{plain, "has yet to use", altered(func(op *device.Minibatch) { op.Rollout.Before.Span = op.Rollout.After.Span })},
		{plain, "the gradient", altered(func(op *device.PolicyLoss) { op.Scaling.Span = device.Span{} })},
		{plain, "the gradient", altered(func(op *device.PolicyLoss) { op.Objective.Clip = 100 })},
		{plain, "the gradient", altered(func(op *device.PolicyLoss) { op.Objective.EntropyWeight = 0 })},
		{a3c, "the gradient", altered(func(op *device.PolicyLoss) { op.Objective.ValueWeight *= 1.01 })},
		{a3c, "reported policy loss", altered(func(op *device.PolicyLoss) { op.Objective.Clip = 0.2 })},

		{a3c, "reward", altered(func(op *device.Remember) { op.Reward.ChanceWeight = 0.9 })},
		{goals, "reward", altered(func(op *device.Remember) { op.Reward.Win = 0 })},
		{goals, "reward", altered(func(op *device.Remember) { op.Reward.Jelly = 0 })},
		{goals, "reward", altered(func(op *device.Remember) { op.Reward.Score = 0 })},
		{goals, "reward", altered(func(op *device.Remember) { op.Reward.Ingredients = 0 })},
		{goals, "reward", altered(func(op *device.Remember) { op.Reward.Collect[2] = 0 })},
		{goals, "reported jelly", faulty(t, func(op device.Remember) device.Region { return op.GoalTallies }, func(g []device.GoalTally) { g[0].JellyLeft++ })},
	} {
		if _, err := Learning(c.job, 2, c.open); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("fault %d gave %v; want %q", i, err, c.want)
		}
	}
	for want, open := range map[string]device.Opener{
		"tally.goals":          altered(func(op *device.Remember) { op.Reward.Jelly *= 1 + 0x1p-22 }),
		"the change in tensor": altered(func(op *device.SGD) { op.Optimizer.Rate *= 1.001 }),
	} {
		if err := Training(fixed.ppoTraining, devicetest.Reference, open); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}
