// Costs prints what a step of simulation and of training asks of a card, as the stand-in counts it.
// `make gpu-costs` runs it.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"text/tabwriter"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/check/standin"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/gpu"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/learn/dqn"
)

// workload sets up on a device, and returns work that takes some number of steps.
type workload func(d device.Device) (work func() error, steps int, err error)

func main() {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, err := fmt.Fprintln(table, "per step\tlaunches\tblocks\tPTX instructions\tby warps\tmma\tglobal bytes")
	for _, row := range []struct {
		name string
		workload
	}{
		{"classic: choose, step and mask one board", simulation("classic")},
		{"level99: choose, step and mask one board", simulation("level99")},
		{"fast, mixed", training("fast", "mixed")},
		{"fast, float32", training("fast", "float32")},
		{"paper, mixed", training("paper", "mixed")},
		{"paper, float32", training("paper", "float32")},
	} {
		if err == nil {
			err = measure(table, row.name, row.workload)
		}
	}
	if err = errors.Join(err, table.Flush()); err != nil {
		fmt.Fprintln(os.Stderr, "costs:", err)
		os.Exit(1)
	}
}

func measure(table *tabwriter.Writer, name string, setUp workload) error {
	if _, onStandIn := standin.Counts(); !onStandIn {
		return errors.New("only the stand-in counts; run `make gpu-costs`")
	}
	d, err := gpu.Open(0)
	if err != nil {
		return err
	}
	defer d.Close()
	work, steps, err := setUp(d)
	if err = errors.Join(err, d.Wait()); err != nil {
		return err
	}
	before, _ := standin.Counts()
	if err := errors.Join(work(), d.Wait()); err != nil {
		return err
	}
	after, _ := standin.Counts()
	each := func(after, before int64) float64 { return float64(after-before) / float64(steps) }
	_, err = fmt.Fprintf(table, "%s\t%.3g\t%.4g\t%.4g\t%.4g\t%.4g\t%.4g\n", name,
		each(after.KernelLaunches, before.KernelLaunches), each(after.Blocks, before.Blocks), each(after.Instructions, before.Instructions),
		each(after.WarpInstructions, before.WarpInstructions), each(after.TensorProducts, before.TensorProducts), each(after.GlobalBytes, before.GlobalBytes))
	return err
}

// simulation plays a whole game's worth of random moves, so that dealing has its share.
func simulation(name string) workload {
	return func(d device.Device) (func() error, int, error) {
		const boards = 1024
		level, err := game.LoadLevel(name)
		if err != nil {
			return nil, 0, err
		}
		env := device.NewEnv(d, level, boards)
		step := []device.Op{device.Suggest{Env: env}, device.Step{Env: env}, device.NewMask(d, env.Boards)}
		program, err := d.Compile(slices.Repeat(step, level.Moves())...)
		return program, boards * level.Moves(), errors.Join(err, device.Run(d, device.Reset{Env: env}))
	}
}

// training makes one move on every board, and one update.
func training(preset, precision string) workload {
	return func(d device.Device) (func() error, int, error) {
		settings, err := learn.Preset(learn.DQN, preset)
		if err != nil {
			return nil, 0, err
		}
		settings.Precision, settings.Warmup = precision, 0
		learner, err := dqn.New(d, settings)
		return learner.Step, 1, err
	}
}
