package learn

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

const maxSteps, maxBuffer = 1e12, 1e9

func unknownAlgorithm(name string) error {
	return fmt.Errorf("unknown algorithm %q; use dqn, ppo or a3c", name)
}

// Check returns the first thing that is wrong with the settings, by the name of its flag.
func (s Settings) Check() error {
	s = Spelled(s)
	if err := s.checkNames(); err != nil {
		return err
	}
	if err := s.Architecture().Check(s.Level); err != nil {
		return err
	}
	const maxReports, belowOne = 1e6, 0.999999
	samples := min(s.Architecture().MaxSamples(), 1<<16)
	if err := cmp.Or(
		within("steps", s.Steps, 1, maxSteps),
		within("boards", s.Boards, 1, samples),
		within("report-every", s.ReportEvery, int(math.Ceil(float64(s.Steps)/maxReports)), maxSteps),
		within("discount", s.Discount, 0, 1),
		within("learning-rate", s.LearningRate, 1e-12, 1e12),
		within("adam-beta1", s.AdamBeta1, 0, belowOne),
		within("adam-beta2", s.AdamBeta2, 0, belowOne),
		within("adam-epsilon", s.AdamEpsilon, 1e-20, 1),
		within("reward-scale", s.RewardScale, 1e-12, 1e12),
		within("chance-weight", s.ChanceWeight, 0, 1e6),
		within("win-reward", s.WinReward, 0, 1e6),
	); err != nil {
		return err
	}
	if s.Algorithm == DQN {
		return s.checkDQN(samples)
	}
	return s.checkPolicy(samples)
}

func (s Settings) checkNames() error {
	_, knownNet := nets[s.Net]
	switch {
	case s.Level == nil:
		return errors.New("the settings have no level")
	case presetNames[s.Algorithm] == "":
		return unknownAlgorithm(s.Algorithm)
	case !knownNet:
		return fmt.Errorf("unknown net %q; use shared, unshared, deep, mlp or local", s.Net)
	case !slices.Contains([]string{"score", "split", "goals"}, s.Reward):
		return fmt.Errorf("unknown reward %q; use score, split or goals", s.Reward)
	case s.Reward == "goals" && !s.Level.HasGoals():
		return fmt.Errorf("the reward is goals, but level %q has none; use the reward score or split", s.Level.Name())
	case s.Optimizer != "adam" && s.Optimizer != "sgd":
		return fmt.Errorf("unknown optimizer %q; use adam or sgd", s.Optimizer)
	case s.Precision != "mixed" && s.Precision != "float32":
		return fmt.Errorf("unknown precision %q; use mixed or float32", s.Precision)
	case len(s.Filters) != len(s.FilterSizes):
		return fmt.Errorf("filters has %d entries and filter-sizes has %d; each needs one for every convolution", len(s.Filters), len(s.FilterSizes))
	}
	return nil
}

func (s Settings) checkDQN(samples int) error {
	return cmp.Or(
		within("updates", s.Updates, 1, 1024),
		within("batch", s.Batch, 1, samples),
		within("buffer", s.Buffer, s.Boards, maxBuffer),
		within("warmup", s.Warmup, 0, maxSteps),
		within("target-every", s.TargetEvery, 1, maxSteps),
		within("epsilon-start", s.EpsilonStart, 0, 1),
		within("epsilon-end", s.EpsilonEnd, 0, 1),
		within("epsilon-span", s.EpsilonSpan, 0, 1),
	)
}

func (s Settings) checkPolicy(samples int) error {
	// A rollout cannot be interrupted, and each game's length of it adds a pass to a program.
	const maxRollout, maxRolloutSteps, maxEpochs = 1 << 22, 1 << 10, 100
	if s.Double || s.Dueling {
		return fmt.Errorf("double and dueling are for dqn, not %s", s.Algorithm)
	}
	err := cmp.Or(
		within("horizon", s.Horizon, 1, maxRolloutSteps),
		within("lambda", s.Lambda, 0, 1),
		within("value-weight", s.ValueWeight, 0, 1e6),
		within("entropy-weight", s.EntropyWeight, 0, 1e6),
	)
	if s.Algorithm == A3C {
		return cmp.Or(err, within("workers", s.Workers, 1, 1024), multiple("boards", s.Boards, "workers", s.Workers),
			within("boards × horizon", s.Rollout(), 1, samples))
	}
	return cmp.Or(err,
		within("batch", s.Batch, 1, samples),
		within("buffer", s.Buffer, s.Boards, min(maxRollout, s.Boards*maxRolloutSteps)),
		multiple("buffer", s.Buffer, "boards", s.Boards),
		multiple("buffer", s.Buffer, "batch", s.Batch),
		within("epochs", s.Epochs, 1, maxEpochs),
		within("clip", s.Clip, 1e-6, 1e6),
	)
}

func within[T int | float64](name string, value, low, high T) error {
	if low <= value && value <= high {
		return nil
	}
	return fmt.Errorf("%s is %v; it must be from %v to %v", name, value, low, high)
}

func multiple(name string, value int, unitName string, unit int) error {
	if unit < 1 || value%unit == 0 {
		return nil
	}
	return fmt.Errorf("%s is %d; it must be a multiple of %s, which is %d", name, value, unitName, unit)
}
