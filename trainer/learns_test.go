package trainer_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/match3-sim/match3/agent"
	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/learn/algorithms"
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

func aboveRandom(t *testing.T, d device.Device, s learn.Settings) float64 {
	learner := devicetest.Must(algorithms.Of(s).New(d, s))(t)
	for learner.Moves() < s.Steps {
		devicetest.Check(t, learner.Step())
	}
	path := filepath.Join(t.TempDir(), model.FileName)
	devicetest.Check(t, learner.SaveModel(path, "", false))
	options := agent.Options{Level: s.Level, Games: 2000, Device: "cpu", Threads: 1}
	return *devicetest.Must(agent.Evaluate(t.Context(), []*agent.Agent{devicetest.Must(agent.Load(path))(t)}, options))(t)[0].VsRandom
}

// The task is to find out what previews are good for.
func TestEachLearnerLearnsUnlessItsUpdateIsFlipped(t *testing.T) {
	const bar = 12
	for _, name := range []string{"dqn", "dqn double", "dqn dueling", "ppo", "a3c"} {
		t.Run(name, func(t *testing.T) {
			algorithm, variant, _ := strings.Cut(name, " ")
			s := devicetest.Must(algorithms.Preset(algorithm, "fast"))(t).WithNet("local")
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
			t.Logf("%.1f%% above random, and %.1f%% when flipped", learned, flipped)
			if learned < bar || flipped > bar/2 {
				t.Errorf("the bar is %d%%", bar)
			}
		})
	}
}
