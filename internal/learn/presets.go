package learn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/nn"
)

const defaultWinReward = 1

var nets = map[string]nn.Design{
	"shared":   {Net: nn.Shared, Filters: []int{24, 12}, Sizes: []int{5, 3}, Hidden: []int{512}},
	"unshared": {Net: nn.Unshared, Filters: []int{24, 12}, Sizes: []int{5, 3}, Hidden: []int{512}},
	"deep":     {Net: nn.Deep, Filters: slices.Repeat([]int{35}, 11), Sizes: slices.Repeat([]int{3}, 11)},
	"mlp":      {Net: nn.MLP, Hidden: []int{128}},
	"local":    {Net: nn.Local, Filters: []int{32, 32, 32}, Sizes: []int{1, 3, 3}},
}

// WithNet returns the settings with another Net, at its usual sizes.
func (s Settings) WithNet(name string) Settings {
	usual := nets[name]
	s.Net, s.Filters, s.FilterSizes, s.Hidden = name, slices.Clone(usual.Filters), slices.Clone(usual.Sizes), slices.Clone(usual.Hidden)
	return s
}

var presetNames = map[string]string{DQN: "fast, paper or baseline", PPO: "fast, paper, baseline, tuned or unaided", A3C: "fast, paper or baseline"}

// Preset returns one of an algorithm's named settings.
func Preset(algorithm, name string) (Settings, error) {
	algorithm = strings.ToLower(algorithm)
	s := fast(algorithm)
	switch algorithm + " " + strings.ToLower(name) {
	case "dqn fast", "ppo fast", "a3c fast":
	case "dqn paper":
		s.Boards, s.Batch, s.Warmup, s.TargetEvery, s.Optimizer, s.LearningRate = 1, 64, 64, 500, "sgd", 0.1
		s.Precision = "float32"
	case "dqn baseline":
		s = baseline(s, 1e-3)
	case "ppo baseline":
		s = baseline(s, 3e-4)
	case "a3c baseline", "a3c paper":
		s = baseline(s, 3e-4)
	case "ppo paper":
		s = paperB(s)
	case "ppo unaided":
		s = unaided(s)
	case "ppo tuned":
		s = tuned(s)
	default:
		if presetNames[algorithm] == "" {
			return Settings{}, unknownAlgorithm(algorithm)
		}
		return Settings{}, fmt.Errorf("unknown preset %q; use %s", name, presetNames[algorithm])
	}
	return s, nil
}

// fast has paper A's level, network, reward, discount and budget.
func fast(algorithm string) Settings {
	s := Settings{
		Algorithm: algorithm, Level: game.Classic(), Steps: 5_500_000, Boards: 256, Discount: 0.4,
		Optimizer: "adam", LearningRate: 3e-4, AdamBeta1: 0.9, AdamBeta2: 0.999, AdamEpsilon: 1e-8,
		Reward: "split", RewardScale: 0.01, ChanceWeight: 0.05, WinReward: defaultWinReward,
		Precision: "mixed", ReportEvery: 10_000,
	}.WithNet("shared")
	switch algorithm {
	case DQN:
		s.Updates, s.Batch, s.Warmup, s.Buffer, s.TargetEvery = 1, 256, 256, 500_000, 50
		s.EpsilonStart, s.EpsilonEnd, s.EpsilonSpan = 0.4, 0.05, 1
	case PPO:
		s.Buffer, s.Batch, s.Epochs, s.Clip, s.Horizon, s.Lambda = 256*15, 256, 1, 0.2, 15, 0.5
		s.ValueWeight, s.EntropyWeight, s.Anneal = 0.5, 0.05, true
	case A3C:
		s.Workers, s.Horizon, s.Lambda = 4, 5, 1
		// Its advantages are in units of reward, and so about a 25th of PPO's.
		s.ValueWeight, s.EntropyWeight, s.Anneal = 0.5, 0.002, true
	}
	return s
}

// baseline is one of the agents that paper A compares its own with.
func baseline(s Settings, learningRate float64) Settings {
	s.Reward, s.LearningRate = "score", learningRate
	return s.WithNet("deep")
}

func paperB(s Settings) Settings {
	level, _ := game.LoadLevel("level99") // It is built in.
	s = s.OnLevel(level).WithNet("mlp")
	s.Steps, s.Boards, s.Buffer, s.Batch, s.Epochs, s.Horizon = 100_000, 16, 256, 32, 2, 5
	s.Discount, s.Lambda, s.LearningRate, s.EntropyWeight, s.Clip = 0.9, 0.95, 1e-3, 1e-3, 0.2
	s.Reward, s.Precision, s.ReportEvery = "goals", "float32", 2000
	return s
}

// unaided is the best that we found for level99 on the observation alone.
func unaided(s Settings) Settings {
	s = paperB(s).WithNet("local")
	s.Steps, s.Boards, s.Buffer, s.Batch, s.Epochs, s.Horizon = 3_000_000, 256, 4096, 256, 1, 16
	s.Discount, s.Lambda, s.LearningRate, s.EntropyWeight, s.ValueWeight = 0.95, 0.5, 2e-3, 0.04, 2
	s.Precision, s.ReportEvery = "mixed", 20_000
	return s
}

// tuned sees previews, beside which a cell's neighbors add little.
func tuned(s Settings) Settings {
	s = unaided(s)
	s.Preview, s.Filters, s.FilterSizes = true, []int{32, 16}, []int{1, 1}
	s.Steps, s.LearningRate, s.EntropyWeight = 2_000_000, 3e-3, 0.02
	return s
}
