// Package verify compares the fast paths with their references: envs with package game, and
// learning with gorgonia.
package verify

import (
	"cmp"
	"context"
	"fmt"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu"
)

// Check is the result of one comparison on one device.
type Check struct {
	Name   string `json:"name"`
	Device string `json:"device"`
	Passed bool   `json:"passed"`
	// Detail says how much was compared, or what differed.
	Detail string `json:"detail"`
}

// Plan says what to compare.
type Plan struct {
	Level *game.Level
	Seed  uint64
	// Steps is the least number of env steps to compare on Level.
	Steps   int
	Threads int
}

// Run makes every comparison on every device, and reports each as it ends. It returns an error only
// if it could not go on.
func Run(ctx context.Context, plan Plan, devices []device.Opener, report func(Check)) error {
	// Small and crowded boards reach what Classic almost never does: shuffles and long cascades.
	levels := []*game.Level{plan.Level}
	for _, size := range [][4]int{{3, 3, 7, 20}, {5, 11, 4, 10}, {16, 8, 3, 3}} {
		level, err := game.Rectangle(size[0], size[1], size[2], size[3])
		if err != nil {
			return err
		}
		levels = append(levels, level)
	}
	for _, level := range game.Builtins() {
		if !level.SameGame(plan.Level) {
			levels = append(levels, level)
		}
	}
	names, opened := make([]string, len(devices)), make([]device.Device, len(devices))
	for i, open := range devices {
		d, err := open()
		if err != nil {
			return err
		}
		// While it is open, the driver keeps a card's context from one check to the next.
		defer d.Close()
		names[i], opened[i] = d.Name(), d
	}
	reference := cpu.Opener(cpu.Options{Threads: plan.Threads, Reference: true})
	for _, part := range []struct {
		name    string
		levels  []*game.Level
		batches []Batch
		games   int
	}{
		{plan.Level.Name(), levels[:1], []Batch{{1, 1000}, {33, 300}, {4097, (plan.Steps + 4096) / 4097}}, 1000},
		{fmt.Sprint(len(levels)-1, " other levels"), levels[1:], []Batch{{1, 50}, {33, 30}}, 8},
	} {
		total, failures := 0, make([]error, len(devices))
		for _, level := range part.levels {
			steps, inSteps, err := Steps(ctx, level, plan.Seed, part.batches, reference, devices)
			if err != nil {
				return err
			}
			inGames, err := Games(ctx, level, plan.Seed, part.games, reference, devices)
			if err != nil {
				return err
			}
			for i := range devices {
				if failure := cmp.Or(inSteps[i], inGames[i]); failure != nil && failures[i] == nil {
					failures[i] = fmt.Errorf("on %s: %w", level.Name(), failure)
				}
			}
			total += steps
		}
		for i, failure := range failures {
			agreed := fmt.Sprintf("%d steps and %d whole games agree", total, len(part.levels)*part.games*len(policies))
			report(newCheck("env, "+part.name, names[i], agreed, failure))
		}
	}

	if err := searchLevels(ctx, levels, plan.Seed, reference, devices, names, report); err != nil {
		return err
	}

	for i, open := range devices {
		checks, err := learningChecks(plan, opened[i], reference, open)
		if err != nil {
			return err
		}
		for _, check := range checks {
			if err := ctx.Err(); err != nil {
				return err
			}
			passed, failure := check.run()
			report(newCheck(check.name, names[i], passed, failure))
		}
	}
	return nil
}

func newCheck(name, device, passed string, failure error) Check {
	if failure != nil {
		return Check{name, device, false, failure.Error()}
	}
	return Check{name, device, true, passed}
}
