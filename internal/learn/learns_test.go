package learn_test

import (
	"strings"
	"testing"

	"github.com/match3-sim/match3/agent"
	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/learn/actorcritic"
	"github.com/match3-sim/match3/internal/learn/dqn"
	"github.com/match3-sim/match3/internal/nn/model"
)

// uphill is a device on which Adam's updates have the wrong sign.
type uphill struct{ device.Host }

func (d uphill) Compile(ops ...device.Op) (device.Program, error) {
	for i, op := range ops {
		if adam, ok := op.(device.Adam); ok {
			adam.Optimizer.Rate = -adam.Optimizer.Rate
			ops[i] = adam
		}
	}
	return d.Host.Compile(ops...)
}

type learner interface {
	Step() error
	Moves() int
	Model() (*model.Model, error)
}

func train(t *testing.T, d device.Device, s learn.Settings) (*model.Model, error) {
	var l learner
	if s.Algorithm == learn.DQN {
		l = devicetest.Must(dqn.New(d, s))(t)
	} else {
		l = devicetest.Must(actorcritic.New(d, s))(t)
	}
	for l.Moves() < s.Steps {
		devicetest.Check(t, l.Step())
	}
	return l.Model()
}

func aboveRandom(t *testing.T, d device.Device, s learn.Settings) float64 {
	path := t.TempDir() + "/model"
	devicetest.Check(t, devicetest.Must(train(t, d, s))(t).Save(path, false))
	options := agent.Options{Level: s.Level, Games: 2000, Device: "cpu", Threads: 1}
	return *devicetest.Must(agent.Evaluate(t.Context(), []*agent.Agent{devicetest.Must(agent.Load(path))(t)}, options))(t)[0].VsRandom
}

// The task is to find out what previews are good for.
func TestEachLearnerLearnsUnlessItsUpdateIsFlipped(t *testing.T) {
	const bar = 12
	for _, name := range []string{"dqn", "dqn double", "dqn dueling", "ppo", "a3c"} {
		t.Run(name, func(t *testing.T) {
			algorithm, variant, _ := strings.Cut(name, " ")
			s := devicetest.Must(learn.Preset(algorithm, "fast"))(t).WithNet("local")
			s.Level, s.Filters, s.FilterSizes = devicetest.Must(game.Rectangle(4, 4, 4, 5))(t), []int{8}, []int{1}
			s.Steps, s.Boards, s.Batch, s.Buffer, s.Warmup, s.Workers = 40_000, 32, 32, 32*15, 32, 2
			s.Preview, s.Horizon, s.RewardScale = true, 2, 0.1
			s.Double, s.Dueling, s.LearningRate, s.Anneal = variant == "double", variant == "dueling", 1e-2, true
			if algorithm == learn.A3C {
				s.Steps *= 2 // It makes half as many updates.
			}
			learned := aboveRandom(t, cpu.New(cpu.Options{Threads: 1}), s)
			s.Steps /= 4
			flipped := aboveRandom(t, uphill{cpu.New(cpu.Options{Threads: 1})}, s)
			if t.Logf("%.1f%% above random, and %.1f%% when flipped", learned, flipped); learned < bar || flipped > bar/2 {
				t.Errorf("the bar is %d%%", bar)
			}
		})
	}
}

func TestEveryPairingTrainsOnEverySortOfLevel(t *testing.T) {
	levels := []*game.Level{game.Classic(), devicetest.Must(game.Rectangle(3, 5, 3, 1))(t), devicetest.Must(game.LoadLevel("gauntlet"))(t)}
	for i, algorithm := range []string{learn.DQN, learn.PPO, learn.A3C} {
		for j, net := range []string{"shared", "unshared", "deep", "mlp", "local"} {
			for k, level := range levels {
				s := devicetest.Must(learn.Preset(algorithm, "fast"))(t).OnLevel(level).WithNet(net)
				s.Steps, s.Boards, s.Batch, s.Buffer, s.Warmup, s.Horizon, s.Epochs, s.Workers = 1, 4, 8, 8, 0, 2, 1, 1
				s.Filters, s.FilterSizes, s.Hidden = []int{3, 2}[:min(2, len(s.Filters))], []int{3, 3}[:min(2, len(s.Filters))], []int{5}[:len(s.Hidden)]
				s.Preview, s.HideSwaps, s.Dueling = (i+j+k)%2 == 0, (i+j+k)%3 == 0, i == 0 && (j+k)%2 == 0
				if level.HasGoals() {
					s.Reward = "goals"
				}
				trained := devicetest.Must(train(t, cpu.New(cpu.Options{Threads: 2}), s))(t)
				for n, start := range trained.Architecture.Random(s.Seed) {
					moved := false
					for at, value := range start.Values {
						moved = moved || trained.Weights[n].Values[at] != value
					}
					// A color that a level lacks, or a closed ReLU, may hold up an earlier layer.
					if !moved && n >= len(trained.Weights)-2 {
						t.Errorf("%s with %s on %s left %s as it was", algorithm, net, level.Name(), start.Name)
					}
				}
			}
		}
	}
}
