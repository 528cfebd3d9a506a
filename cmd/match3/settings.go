package main

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/match3-sim/match3/cmd/match3/internal/fields"
	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/trainer"
)

// hyperparameters returns a flag for each field of the settings, apart from the algorithm, the level and the seed.
func hyperparameters(s *trainer.Settings) *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	whole := func(value *int, name, usage string) { flags.Var(count{value, 0, maxCount}, name, usage) }
	real := func(value *float64, name, usage string) { flags.Float64Var(value, name, *value, usage) }
	truth := func(value *bool, name, usage string) { flags.BoolVar(value, name, *value, usage) }
	flags.Var(word{&s.Net}, "net", "shared or unshared towers, deep, mlp or local; it sets the defaults of --filters, --filter-sizes and --hidden")
	flags.Var(word{&s.Reward}, "reward", "score, split into certain and chance score, or progress toward the goals")
	whole(&s.Steps, "steps", "moves to play")
	whole(&s.Boards, "boards", "boards played at once")
	whole(&s.Updates, "updates", "dqn: updates after each move on all boards")
	whole(&s.Batch, "batch", "dqn, ppo: transitions in an update")
	whole(&s.Buffer, "buffer", "dqn: transitions in the replay buffer; ppo: moves in a rollout, by default 3840")
	whole(&s.Warmup, "warmup", "dqn: moves before the first update")
	whole(&s.TargetEvery, "target-every", "dqn: updates between copies into the target network")
	truth(&s.Double, "double", "dqn: the online network chooses the next action, and the target network values it")
	truth(&s.Dueling, "dueling", "dqn: learn the board's value and each action's advantage apart")
	whole(&s.Epochs, "epochs", "ppo: passes over each rollout")
	real(&s.Clip, "clip", "ppo: how far from 1 a ratio of probabilities may gain")
	whole(&s.Workers, "workers", "a3c: workers, among which the boards are shared out")
	whole(&s.Horizon, "horizon", "ppo, a3c: the most moves that an advantage sums over; for a3c also those between updates, by default 5")
	real(&s.Lambda, "lambda", "ppo, a3c: decay of an advantage's later terms; for a3c by default 1")
	real(&s.ValueWeight, "value-weight", "ppo, a3c: weight of the value's squared error")
	real(&s.EntropyWeight, "entropy-weight", "ppo, a3c: weight of the policy's entropy; for a3c by default 0.002")
	real(&s.Discount, "discount", "weight of the next move's value")
	flags.Var(word{&s.Optimizer}, "optimizer", "adam or sgd")
	real(&s.LearningRate, "learning-rate", "the optimizer's step size")
	truth(&s.Anneal, "anneal", "lower the learning rate to 0 over the run; the default for ppo and a3c")
	real(&s.AdamBeta1, "adam-beta1", "decay of Adam's mean")
	real(&s.AdamBeta2, "adam-beta2", "decay of Adam's mean square")
	real(&s.AdamEpsilon, "adam-epsilon", "added to Adam's divisor")
	real(&s.EpsilonStart, "epsilon-start", "dqn: share of random moves at first")
	real(&s.EpsilonEnd, "epsilon-end", "dqn: share of random moves at last")
	real(&s.EpsilonSpan, "epsilon-span", "dqn: share of the run over which that falls")
	real(&s.RewardScale, "reward-scale", "reward for a point of certain score; a 60th of the default on levels that score points")
	real(&s.ChanceWeight, "chance-weight", "worth of a point of chance score, in certain points")
	real(&s.WinReward, "win-reward", "reward for a win, where all the goals together are worth 1")
	truth(&s.HideSwaps, "hide-swaps", "keep the plane of legal swaps from the network")
	truth(&s.Preview, "preview", "show the network what each legal swap is certain to do")
	flags.Var(counts{&s.Filters}, "filters", "filters of each convolution")
	flags.Var(counts{&s.FilterSizes}, "filter-sizes", "side of each convolution's filters")
	flags.Var(counts{&s.Hidden}, "hidden", "width of each hidden dense layer")
	flags.Var(word{&s.Precision}, "precision", "float32, or mixed for bf16 products where the processor has them")
	whole(&s.ReportEvery, "report-every", "moves between rows of metrics")
	return flags
}

// shownDefaults returns DQN's defaults, with those of PPO and A3C for the flags that it lacks.
func shownDefaults() trainer.Settings {
	// The names are ours.
	s, _ := trainer.PresetFor(learn.DQN, "fast")
	ppo, _ := trainer.PresetFor(learn.PPO, "fast")
	a3c, _ := trainer.PresetFor(learn.A3C, "fast")
	s.Epochs, s.Clip, s.Horizon, s.Lambda, s.Workers = ppo.Epochs, ppo.Clip, ppo.Horizon, ppo.Lambda, a3c.Workers
	s.ValueWeight, s.EntropyWeight = ppo.ValueWeight, ppo.EntropyWeight
	return s
}

// flagAlgorithms and flagRewards list the flags that only some runs take.
var (
	flagAlgorithms = map[string][]string{
		"updates": {"dqn"}, "warmup": {"dqn"}, "target-every": {"dqn"}, "double": {"dqn"}, "dueling": {"dqn"},
		"epsilon-start": {"dqn"}, "epsilon-end": {"dqn"}, "epsilon-span": {"dqn"},
		"batch": {"dqn", "ppo"}, "buffer": {"dqn", "ppo"}, "epochs": {"ppo"}, "clip": {"ppo"}, "workers": {"a3c"},
		"horizon": {"ppo", "a3c"}, "lambda": {"ppo", "a3c"}, "value-weight": {"ppo", "a3c"}, "entropy-weight": {"ppo", "a3c"},
	}
	flagRewards = map[string][]string{"reward-scale": {"score", "split"}, "chance-weight": {"split"}, "win-reward": {"goals"}}
)

// refuseIdle names a flag that would have no effect.
func refuseIdle(s trainer.Settings, given *pflag.FlagSet) (err error) {
	given.Visit(func(flag *pflag.Flag) {
		if takers, limited := flagAlgorithms[flag.Name]; limited && !slices.Contains(takers, s.Algorithm) {
			err = usagef("--%s is for --algo %s, and this run has %s", flag.Name, strings.Join(takers, " or "), s.Algorithm)
		}
		if takers, limited := flagRewards[flag.Name]; limited && !slices.Contains(takers, s.Reward) {
			err = usagef("--%s is for --reward %s, and this run has %s", flag.Name, strings.Join(takers, " or "), s.Reward)
		}
	})
	return err
}

// override returns the settings with the flags that the user gave, and those flags as shell words.
func override(s trainer.Settings, given *pflag.FlagSet, common *shared) (trainer.Settings, []string, error) {
	if given.Changed("level") {
		level, err := game.LoadLevel(common.level)
		if err != nil {
			return s, nil, err
		}
		s = s.OnLevel(level)
	}
	if net := given.Lookup("net"); net.Changed && net.Value.String() != s.Net {
		s = s.WithNet(net.Value.String())
	}
	words, err := copyFlags(hyperparameters(&s), &s.Seed, given, common)
	if err != nil {
		return s, nil, err
	}
	if err := s.Check(); err != nil {
		return s, nil, usageError{err}
	}
	return s, words, refuseIdle(s, given)
}

// copyFlags sets the seed and the target's flags to those given. It returns them, and the level, as shell words.
func copyFlags(target *pflag.FlagSet, seed *uint64, given *pflag.FlagSet, common *shared) (words []string, err error) {
	given.Visit(func(flag *pflag.Flag) {
		switch {
		case err != nil, flag.Name == "level":
		case flag.Name == "seed":
			*seed = common.seed
		case target.Lookup(flag.Name) != nil:
			err = target.Set(flag.Name, flag.Value.String())
		default:
			return
		}
		if flag.NoOptDefVal != "" {
			words = append(words, strings.TrimSuffix("--"+flag.Name+"="+flag.Value.String(), "=true"))
		} else {
			words = append(words, "--"+flag.Name, shellWord(flag.Value.String()))
		}
	})
	return words, err
}

// sameSettings names the first flag that would change a saved run.
func sameSettings[Settings any](saved, wanted Settings) error {
	flag, err := fields.FirstDifference(saved, wanted)
	if flag != "" {
		return usagef("a resumed run keeps its settings, and this one has another --%s; see its settings.json", flag)
	}
	return err
}
