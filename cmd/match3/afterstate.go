package main

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/learn/afterstate"
	"github.com/match3-sim/match3/trainer"
)

// overrideAfterstate is override for the afterstate learner, which shares a few of the others' flags.
func overrideAfterstate(s trainer.AfterstateSettings, given *pflag.FlagSet, common *shared) (trainer.AfterstateSettings, []string, error) {
	target := pflag.NewFlagSet("", pflag.ContinueOnError)
	for name, value := range map[string]*int{"steps": &s.Steps, "boards": &s.Boards, "report-every": &s.ReportEvery} {
		target.Var(count{value, 0, maxCount}, name, "")
	}
	target.Float64Var(&s.LearningRate, "learning-rate", s.LearningRate, "")
	target.Float64Var(&s.Discount, "discount", s.Discount, "")

	var err error
	networkFlags := hyperparameters(&trainer.Settings{})
	given.Visit(func(flag *pflag.Flag) {
		if flag.Name == "preset" || networkFlags.Lookup(flag.Name) != nil && target.Lookup(flag.Name) == nil {
			err = usagef("--%s is for dqn, ppo or a3c; afterstate takes --steps, --boards, --learning-rate, --discount and --report-every", flag.Name)
		}
	})
	if err != nil {
		return s, nil, err
	}
	words, err := copyFlags(target, &s.Seed, given, common)
	if err != nil {
		return s, nil, err
	}
	if err := s.Check(); err != nil {
		return s, nil, usageError{err}
	}
	return s, words, nil
}

func (t *training) startAfterstate() (*trainer.Run, error) {
	level, err := game.LoadLevel(t.common.level)
	if err != nil {
		return nil, err
	}
	settings, words, err := overrideAfterstate(trainer.AfterstateDefaults(level), t.flags, t.common)
	if err != nil {
		return nil, err
	}
	t.options.Command = strings.Join(append([]string{"match3 train --algo", afterstate.Algorithm}, words...), " ")
	return trainer.StartAfterstate(t.out, settings, t.options)
}

// keepsAfterstate refuses flags that would change a resumed run.
func (t *training) keepsAfterstate(saved trainer.AfterstateSettings) error {
	wanted, _, err := overrideAfterstate(saved, t.flags, t.common)
	if err == nil && t.flags.Changed("level") {
		wanted.Level, err = game.LoadLevel(t.common.level)
	}
	if err != nil {
		return err
	}
	return sameSettings(saved, wanted)
}
