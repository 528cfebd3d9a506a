// Package agents holds everything that chooses moves, behind one interface, and the table of names
// by which the commands, the C library and Python find them.
//
// A new agent is a file in this package and a line in table.go. One that runs on the host needs only
// a function from a board to a move: see hostAgent.
package agents

import (
	"context"
	"slices"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
)

// Agent is a way of choosing moves. It does not change once it is made, so goroutines may share it.
type Agent interface {
	// Check tells why the agent cannot play a level, if it cannot.
	Check(level *game.Level) error
	// BatchSize returns how many of some games to play at once. The device suits up to `most`.
	BatchSize(games, most int, options Options) int
	// NewChooser sets the agent up to play the boards of an env, whose level has passed Check.
	NewChooser(d device.Device, env device.Env, options Options) (Chooser, error)
}

// Options are what a user can set for any agent. An agent ignores those that it has no use for.
type Options struct {
	// Budget is the most moves that a search samples for each one that it plays; 0 is the agent's default.
	Budget int
	// Threads is the number of threads for work on the host; 0 is one for each core.
	Threads int
}

// Chooser is an agent that is set up for one env. Prepare and then Ops leave a legal move for each
// board in the env's Actions, or 0 if the board has none.
type Chooser interface {
	// Prepare does the host's part of a move. Nobody will use the choice for a board that is idle.
	Prepare(ctx context.Context, idle []bool) error
	// Ops returns the device's part, which is compiled once.
	Ops() []device.Op
}

// deviceChooser is a Chooser that leaves nothing to the host.
type deviceChooser []device.Op

func (deviceChooser) Prepare(context.Context, []bool) error { return nil }
func (ops deviceChooser) Ops() []device.Op                  { return ops }

// Program chooses a move for each board of an env. `idle` marks the boards that need none, or is nil
// if all do.
type Program func(ctx context.Context, idle []bool) error

// Compile returns the Program of an agent on an env. The operations in `then` follow each choice in
// the same device program, so that a GPU chooses and plays a move in one launch.
func Compile(agent Agent, d device.Device, env device.Env, options Options, then ...device.Op) (Program, error) {
	chooser, err := agent.NewChooser(d, env, options)
	if err != nil {
		return nil, err
	}
	runOps := func() error { return nil }
	if ops := slices.Concat(chooser.Ops(), then); len(ops) > 0 {
		runOps, err = d.Compile(ops...)
		if err != nil {
			return nil, err
		}
	}
	noneIdle := make([]bool, env.Boards.Count)
	return func(ctx context.Context, idle []bool) error {
		if idle == nil {
			idle = noneIdle
		}
		if err := chooser.Prepare(ctx, idle); err != nil {
			return err
		}
		return runOps()
	}, nil
}

// evenBatch returns a batch size of up to `most` that wastes little on the last batch.
func evenBatch(games, most int) int {
	batches := (games + most - 1) / most
	return (games + batches - 1) / batches
}
