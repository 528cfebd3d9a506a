package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/match3-sim/match3/agent"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/learn/afterstate"
	"github.com/match3-sim/match3/internal/nn/model"
	"github.com/match3-sim/match3/trainer"
)

var algorithms = []string{learn.DQN, learn.PPO, learn.A3C, afterstate.Algorithm}

// training is the train command.
type training struct {
	*console
	flags             *pflag.FlagSet
	common            *shared
	algo, preset, out string
	resume            bool
	games             int
	options           trainer.Options
}

func defineTrain(flags *pflag.FlagSet, c *console) func(context.Context) error {
	t := &training{console: c, flags: flags, algo: "dqn", preset: "fast", games: 10_000}
	flags.Var(word{&t.algo}, "algo", "dqn, ppo, a3c, or afterstate, which has its own defaults for --steps, --boards, --learning-rate, --discount and --report-every")
	flags.Var(word{&t.preset}, "preset", "fast; paper, for a paper's own settings; baseline, for paper A's baselines; or tuned or unaided, for ppo on level99. The defaults below are those of fast")
	flags.StringVar(&t.out, "out", "", "the run `folder` (default: the next runs/ALGO-N, or with --resume the last)")
	flags.BoolVar(&t.resume, "resume", false, "go on from the run folder's checkpoint")
	flags.DurationVar(&t.options.CheckpointEvery, "checkpoint-every", time.Minute, "time between checkpoints")
	flags.BoolVar(&t.options.Half, "half", false, "write the model in half precision")
	flags.Var(count{&t.games, 0, maxCount}, "games", "games in the final evaluation; 0 for none")
	t.common = defineShared(flags)
	defaults := shownDefaults()
	flags.AddFlagSet(hyperparameters(&defaults))
	return t.run
}

func (t *training) run(ctx context.Context) error {
	if !slices.Contains(algorithms, t.algo) {
		return usagef("unknown algorithm %q; use dqn, ppo, a3c or afterstate", t.algo)
	}
	if t.options.CheckpointEvery <= 0 {
		return usagef("--checkpoint-every must be more than 0, as in 30s or 5m")
	}
	t.options.Device, t.options.Threads = string(t.common.device), t.common.threads
	open := t.start
	if t.resume {
		open = t.reopen
	}
	run, err := open()
	if err != nil {
		return err
	}
	settings := run.Settings()
	if err := errors.Join(t.train(ctx, run), run.Close()); err != nil {
		return err
	}

	if t.games == 0 {
		if t.common.json {
			t.json(map[string]any{"results": []agent.Result{}})
		}
		return nil
	}
	agents := []string{"random", "greedy", "lookahead", filepath.Join(t.out, model.FileName)}
	return evaluate(ctx, t.console, agents, t.common, agent.Options{Level: settings.Level, Seed: settings.Seed, Games: t.games})
}

func (t *training) start() (*trainer.Run, error) {
	if t.out == "" {
		t.out = t.numberedRun(t.lastRun() + 1)
	}
	if t.algo == afterstate.Algorithm {
		return t.startAfterstate()
	}
	preset, err := trainer.PresetFor(t.algo, t.preset)
	if err != nil {
		return nil, usageError{err}
	}
	settings, words, err := override(preset, t.flags, t.common)
	if err != nil {
		return nil, err
	}
	command := []string{"match3 train"}
	if t.algo != learn.DQN {
		command = append(command, "--algo", t.algo)
	}
	t.options.Command = strings.Join(slices.Concat(command, []string{"--preset", t.preset}, words), " ")
	return trainer.Start(t.out, settings, t.options)
}

func (t *training) reopen() (*trainer.Run, error) {
	if t.out == "" {
		if t.lastRun() == 0 {
			return nil, errors.New("there is no run in runs/ to resume; name its folder with --out")
		}
		t.out = t.numberedRun(t.lastRun())
	}
	run, err := trainer.Resume(t.out, t.options)
	if err != nil {
		return nil, err
	}
	if err := t.keepsSettings(run); err != nil {
		_ = run.Close() // The first failure is the one to report.
		return nil, err
	}
	return run, nil
}

// keepsSettings refuses flags that would change a resumed run. Its own command, with --resume, passes.
func (t *training) keepsSettings(run *trainer.Run) error {
	if t.flags.Changed("algo") && t.algo != run.Algorithm() {
		return usagef("a resumed run keeps its settings, and this one has --algo %s", run.Algorithm())
	}
	if saved, ok := run.AfterstateSettings(); ok {
		return t.keepsAfterstate(saved)
	}
	base := run.Settings()
	if t.flags.Changed("preset") {
		preset, err := trainer.PresetFor(run.Algorithm(), t.preset)
		if err != nil {
			return usageError{err}
		}
		preset.Seed = base.Seed
		base = preset.OnLevel(base.Level)
	}
	wanted, _, err := override(base, t.flags, t.common)
	if err != nil {
		return err
	}
	return sameSettings(run.Settings(), wanted)
}

func (t *training) numberedRun(number int) string {
	return filepath.Join("runs", fmt.Sprintf("%s-%d", t.algo, number))
}

// lastRun returns the highest number among the default run folders, or 0.
func (t *training) lastRun() int {
	entries, _ := os.ReadDir("runs") // With no such folder there are no runs.
	last := 0
	for _, entry := range entries {
		var number int
		if _, err := fmt.Sscanf(entry.Name()+"/", t.algo+"-%d/", &number); err == nil {
			last = max(last, number)
		}
	}
	return last
}

func (t *training) train(ctx context.Context, run *trainer.Run) error {
	steps, first, began := run.Settings().Steps, run.Moves(), time.Now()
	t.note("device: %s", run.Device())
	if warning := run.Warning(); warning != "" {
		t.note("warning: %s", warning)
	}
	t.note("run: %s, from move %d of %d", t.out, first, steps)
	bar := t.progress("moves", first, steps)
	err := run.Train(ctx, func(moves int, latest trainer.Metrics) {
		bar.show(moves, func() string {
			switch {
			case latest.Moves == 0 || math.IsNaN(latest.GameScore):
				return ""
			case !math.IsNaN(latest.WinRate):
				return fmt.Sprintf("wins %.1f%%, reward %.2f", 100*latest.WinRate, latest.GameReward)
			case run.Algorithm() == learn.DQN:
				return fmt.Sprintf("score %.1f, ε %.2f", latest.GameScore, latest.Epsilon)
			case run.Algorithm() == afterstate.Algorithm && run.Settings().Level.HasGoals():
				return fmt.Sprintf("wins %.1f%%", 100*latest.GameScore)
			}
			return fmt.Sprintf("score %.1f", latest.GameScore)
		})
	})
	bar.close()
	if errors.Is(err, context.Canceled) {
		return fmt.Errorf("interrupted, and saved at move %d; go on with: match3 train --resume --out %s", run.Moves(), shellWord(t.out))
	}
	if err == nil {
		t.note("trained %d moves in %s; wrote %s", run.Moves()-first, time.Since(began).Round(time.Second/10), filepath.Join(t.out, model.FileName))
	}
	return err
}
