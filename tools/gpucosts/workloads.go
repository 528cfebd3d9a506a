package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/check/standin"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/gpu"
	"github.com/match3-sim/match3/internal/learn/dqn"
	"github.com/match3-sim/match3/internal/plan/agents"
)

// workload runs on a device, and returns the launches of some number of steps.
type workload func(d *gpu.Device) (launches []standin.Launch, steps int, err error)

// profile returns the launches of some operations, without those that were started before.
func profile(d device.Device, ops []device.Op) ([]standin.Launch, error) {
	if err := d.Wait(); err != nil {
		return nil, err
	}
	return standin.Profile(standin.RunRepeats, func() error {
		if err := device.Run(d, ops...); err != nil {
			return err
		}
		return d.Wait()
	})
}

func randomStep(d device.Device, env device.Env) []device.Op {
	return []device.Op{device.Suggest{Env: env}, device.Step{Env: env}, device.NewMask(d, env.Boards)}
}

// dealtEnv returns boards at the start of their games.
func dealtEnv(d device.Device, level *game.Level, boards int) (device.Env, error) {
	env := device.NewEnv(d, level, boards)
	return env, device.Run(d, device.Reset{Env: env})
}

// simulation plays a whole game's worth of random moves, so that dealing has its share. A step is a
// choice, a move and a mask on one board.
func simulation(levelName string, boards int) workload {
	return func(d *gpu.Device) ([]standin.Launch, int, error) {
		level, err := game.LoadLevel(levelName)
		if err != nil {
			return nil, 0, err
		}
		env, err := dealtEnv(d, level, boards)
		if err != nil {
			return nil, 0, err
		}
		launches, err := profile(d, slices.Repeat(randomStep(d, env), level.Moves()))
		return launches, boards * level.Moves(), err
	}
}

// largeSimulation counts one multiprocessor's share of a launch on the 2²⁰ boards that `bench` steps
// on an H100. A full level's step costs less there, since a lane that ends its move takes another board.
func largeSimulation(levelName string) workload {
	// That batch goes in two waves of blocks, on 132 multiprocessors.
	const boardsInWave = (1 << 20) / 2 / 132
	return func(d *gpu.Device) ([]standin.Launch, int, error) {
		d.PlanFor(1)
		return simulation(levelName, boardsInWave)(d)
	}
}

// search has the agent of that name choose a move with its default budget, a few moves into a game.
func search(levelName string) workload {
	return func(d *gpu.Device) ([]standin.Launch, int, error) {
		const boards, openingMoves = 16, 3
		level, err := game.LoadLevel(levelName)
		if err != nil {
			return nil, 0, err
		}
		env, err := dealtEnv(d, level, boards)
		if err != nil {
			return nil, 0, err
		}
		if err := device.Run(d, slices.Repeat(randomStep(d, env), openingMoves)...); err != nil {
			return nil, 0, err
		}
		agent, _, err := agents.Load("search")
		if err != nil {
			return nil, 0, err
		}
		chooser, err := agent.NewChooser(d, env, agents.Options{})
		if err != nil {
			return nil, 0, err
		}
		if err := chooser.Prepare(context.Background(), make([]bool, boards)); err != nil {
			return nil, 0, err
		}
		launches, err := profile(d, chooser.Ops())
		return launches, boards, err
	}
}

// training runs the DQN. A step is one move on every board, and one update.
func training(preset, precision string) workload {
	return func(d *gpu.Device) ([]standin.Launch, int, error) {
		settings, err := dqn.Algorithm.Preset(preset)
		if err != nil {
			return nil, 0, err
		}
		settings.Precision = precision
		// The first step only fills the buffer.
		settings.Warmup = settings.Boards + 1
		learner, err := dqn.New(d, settings)
		if err != nil {
			return nil, 0, err
		}
		if err := learner.Step(); err != nil {
			return nil, 0, err
		}
		if err := d.Wait(); err != nil {
			return nil, 0, err
		}
		launches, err := profileBurst(d, learner.Step)
		return launches, burstSteps, err
	}
}

// burstSteps is the number of steps that share a graph; burstRuns in package gpu.
const burstSteps = 16

// profileBurst returns the launches of one graph of burstSteps. Running them all would take minutes,
// so those that repeat are counted and not run.
func profileBurst(d device.Device, step func() error) ([]standin.Launch, error) {
	takeSteps := func(count int) error {
		for range count {
			if err := step(); err != nil {
				return err
			}
		}
		return d.Wait()
	}
	var single int // launches of a step by itself
	launches, err := standin.Profile(standin.SkipRepeats, func() error {
		before, _ := standin.Counts()
		if err := takeSteps(1); err != nil {
			return err
		}
		after, _ := standin.Counts()
		single = int(after.KernelLaunches - before.KernelLaunches)
		// After a wait, the first step has a graph of its own.
		return takeSteps(1 + burstSteps)
	})
	if err != nil {
		return nil, err
	}
	for i, launch := range launches[:single] {
		if launch.Original != i {
			return nil, fmt.Errorf("launches %d and %d of a step look alike, so repeats cannot be told", launch.Original+1, i+1)
		}
	}
	return launches[2*single:], nil
}
