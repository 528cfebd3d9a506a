package main

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device/backend"
	"github.com/match3-sim/match3/internal/format/output"
	"github.com/match3-sim/match3/internal/learn/general"
	"github.com/match3-sim/match3/internal/levelgen"
	"github.com/match3-sim/match3/internal/plan/forecast"
	"github.com/match3-sim/match3/internal/plan/valuefile"
)

var generalValue = output.Kind{Name: "a value from train-value", Is: valuefile.IsGeneral}

// gamesPerCalibrationLevel is small, since games of many levels tell more than many games of a few.
const gamesPerCalibrationLevel = 2

// valueTraining is the command train-value.
type valueTraining struct {
	*console
	common               *shared
	out                  string
	steps, levels, games int
}

func defineTrainValue(flags *pflag.FlagSet, c *console) func(context.Context) error {
	v := &valueTraining{console: c, steps: 16_000_000, levels: 20_000, games: 4000}
	flags.StringVar(&v.out, "out", "", "write the value to this `file`; only an earlier one from this command is replaced")
	flags.Var(count{&v.steps, 1, maxCount}, "steps", "moves to learn from")
	flags.Var(count{&v.levels, 1, 100_000}, "level-count", "levels to generate and learn on")
	flags.Var(count{&v.games, 0, 100_000}, "games", "games of search that then calibrate the forecasts")
	v.common = (&shared{}).defineAllButLevel(flags)
	return v.run
}

func (v *valueTraining) run(ctx context.Context) error {
	if v.out == "" || v.out == "-" {
		return usagef("train-value needs a file's name, as in: --out general.safetensors")
	}
	if err := output.Check([]output.File{{Path: v.out, Kind: generalValue}}); err != nil {
		return err
	}
	value, err := v.train(ctx)
	if err != nil {
		return err
	}
	// The network is safe from here on, even if the calibration is stopped.
	if err := v.save(value, 0); err != nil {
		return err
	}
	if v.games > 0 {
		v.note("the network is in %s, and its forecasts are now being calibrated", printable(v.out))
		if err := v.calibrate(ctx, value); err != nil {
			return err
		}
	}

	if v.common.json {
		v.json(map[string]any{"file": v.out, "command": value.Command, "calibration": value.Calibration})
	} else {
		v.printf("wrote %s; play with it as --agent %s\n", printable(v.out), printable(shellWord("search:"+v.out)))
	}
	return nil
}

func (v *valueTraining) generate(ctx context.Context, seed uint64, moves levelgen.Range, count int) ([]*game.Level, error) {
	return general.Levels(ctx, levelgen.Train, seed, moves, count, v.common.threads)
}

func (v *valueTraining) train(ctx context.Context) (*valuefile.Model, error) {
	d, description, err := backend.Open(string(v.common.device), v.common.threads)
	if err != nil {
		return nil, err
	}
	defer d.Close()
	v.note("device: %s", description)
	d.SetInterrupt(ctx.Err)

	levels, err := v.generate(ctx, v.common.seed, general.MovesForTraining, v.levels)
	if err != nil {
		return nil, err
	}
	bar := v.progress("moves", 0, v.steps)
	defer bar.close()
	network, err := general.Train(ctx, d, levels, v.common.seed, v.steps, func(p general.Progress) {
		bar.show(p.Moves, func() string { return fmt.Sprintf("won %.0f%%, expected %.0f%%", 100*p.WinRate, 100*p.Chance) })
	})
	if err != nil {
		return nil, err
	}
	return valuefile.NewGeneral(network, forecast.Uncalibrated), nil
}

// calibrate plays levels that the network has not seen, as it knows its own a little too well.
func (v *valueTraining) calibrate(ctx context.Context, value *valuefile.Model) error {
	seed := v.common.seed + 1
	levels, err := v.generate(ctx, seed, general.MovesForSearch, v.games/gamesPerCalibrationLevel)
	if err != nil {
		return err
	}
	games, err := v.playForecastGames(ctx, v.common, value, levels, seed, gamesPerCalibrationLevel)
	if err != nil {
		return err
	}
	value.Calibration, err = forecast.Fit(games)
	if err != nil {
		return fmt.Errorf("cannot calibrate the forecasts: %w", err)
	}
	return v.save(value, v.games)
}

// save records the command that makes the value as it is now.
func (v *valueTraining) save(value *valuefile.Model, games int) error {
	value.Command = fmt.Sprintf("match3 train-value --steps %d --level-count %d --games %d --seed %d", v.steps, v.levels, games, v.common.seed)
	return value.Save(v.out, false)
}
