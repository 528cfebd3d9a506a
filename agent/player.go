package agent

import (
	"cmp"
	"context"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/env/packed"
	"github.com/match3-sim/match3/internal/nn"
)

// ending is how a game ended. It has the game's actions only if they were asked for.
type ending struct {
	status       game.Status
	score, moves int
	actions      []int
}

func (e *ending) take(o device.Outcome) {
	e.status, e.score, e.moves = o.Status, int(o.GameScore), int(o.GameMoves)
}

// player plays a series of games a batch at a time, and returns how each game of the batch ended.
type player func(ctx context.Context, series device.Series) ([]ending, error)

func (a *Agent) player(d device.Device, level *game.Level, games int, keepActions bool) (player, error) {
	// A GPU needs many boards at once; on the CPU small batches stay in cache. A batch of whole games
	// is bounded in moves, since it cannot be interrupted and a card's watchdog may end a long launch.
	wholeGameMoves, steppedGames := 1<<19, 256
	if d.Kind() == device.GPU {
		wholeGameMoves, steppedGames = 1<<22, 4096
	}
	if !level.Plain() {
		wholeGameMoves /= 8
	}
	switch {
	case a.model != nil:
		return a.steppingPlayer(d, level, min(games, steppedGames, a.model.Architecture.MaxSamples()), keepActions)
	case a.valued != nil:
		return a.steppingPlayer(d, level, a.valued.boards(games, steppedGames), keepActions)
	case a.tree != nil:
		return a.steppingPlayer(d, level, evenBatch(games, treesPerThread*a.tree.workers()), keepActions)
	case keepActions:
		return a.steppingPlayer(d, level, min(games, steppedGames), true)
	default:
		return a.wholeGamePlayer(d, level, min(games, wholeGameMoves/level.Moves()))
	}
}

// evenBatch returns a batch size of up to `most` that wastes little on the last batch.
func evenBatch(games, most int) int {
	batches := (games + most - 1) / most
	return (games + batches - 1) / batches
}

func (a *Agent) wholeGamePlayer(d device.Device, level *game.Level, count int) (player, error) {
	seriesBuffer := device.Make[device.Series](d, 1)
	op := device.Play{
		Layout: packed.LayoutOf(level), Count: count, Agent: a.policy,
		Series: seriesBuffer.View(), Outcomes: device.Make[device.Outcome](d, count),
	}
	play, err := d.Compile(op)
	endings := make([]ending, count)
	return func(_ context.Context, series device.Series) ([]ending, error) {
		if err := start(d, seriesBuffer, series, play); err != nil {
			return nil, err
		}
		outcomes, err := device.Read[device.Outcome](d, op.Outcomes)
		for i, outcome := range outcomes {
			endings[i].take(outcome)
		}
		return endings, err
	}, err
}

// chooseOps returns the operations that write the agent's choices into the env's Actions. A search
// skips the boards that `idle` marks. A tree search has none: it chooses in prepareMove.
func (a *Agent) chooseOps(d device.Device, env device.Env, idle device.Buffer[device.Idle]) []device.Op {
	if a.tree != nil {
		return nil
	}
	if a.valued != nil {
		return []device.Op{a.valued.search(d, env, idle)}
	}
	if a.model == nil {
		return []device.Op{device.Suggest{Env: env, Agent: a.policy}}
	}
	network := a.model.Architecture
	pass, weights := nn.NewPass(d, network, env.Boards.Count, false), device.Make[device.Weight](d, network.Size())
	_ = device.Write(d, weights, network.Pack(a.model.Weights)...) // Compile reports a failure.
	legal, neverExplore := device.NewMask(d, env.Boards), device.Exploration{Span: 1}
	values := pass.CopyActions(d)
	return append(pass.Forward(weights, env.Boards), values, legal,
		device.Act{Mask: legal, Exploration: neverExplore, Moves: device.Make[device.MoveCount](d, 1).View(), Values: device.As[device.Activation](values.To).View(), Actions: env.Actions})
}

func (a *Agent) steppingPlayer(d device.Device, level *game.Level, count int, keepActions bool) (player, error) {
	env, idle := device.NewEnv(d, level, count), device.Make[device.Idle](d, count)
	reset, err := d.Compile(device.Reset{Env: env})
	if err != nil {
		return nil, err
	}
	move, err := d.Compile(append(a.chooseOps(d, env, idle), device.Step{Env: env})...)
	return func(ctx context.Context, series device.Series) ([]ending, error) {
		if err := start(d, env.Series, series, reset); err != nil {
			return nil, err
		}
		endings := make([]ending, count)
		for playing := true; playing && ctx.Err() == nil; {
			if err := cmp.Or(a.prepareMove(ctx, d, env, idle, endings), move()); err != nil {
				return nil, err
			}
			var err error
			if playing, err = follow(d, env, endings, keepActions); err != nil {
				return nil, err
			}
		}
		return endings, ctx.Err()
	}, err
}

// prepareMove is the host's part of a move. It spares a search the boards whose first game is over.
func (a *Agent) prepareMove(ctx context.Context, d device.Device, env device.Env, idle device.Buffer[device.Idle], endings []ending) error {
	if a.tree != nil {
		return a.tree.chooseAll(ctx, d, env, endings)
	}
	if a.valued == nil {
		return nil
	}
	ended := make([]bool, len(endings))
	for i, e := range endings {
		ended[i] = e.status != game.Playing
	}
	return device.Write(d, idle, ended...)
}

// follow notes the last step of each board's first game, and tells whether any of those goes on.
func follow(d device.Device, env device.Env, endings []ending, keepActions bool) (playing bool, err error) {
	var actions []int32
	outcomes, err := device.Read[device.Outcome](d, env.Outcomes)
	if keepActions && err == nil {
		actions, err = device.Read[int32](d, env.Actions)
	}
	for i := 0; i < len(endings) && err == nil; i++ {
		if e := &endings[i]; e.status == game.Playing {
			// A game that is stuck from the start takes a step, but no move.
			if e.take(outcomes[i]); keepActions && e.moves > len(e.actions) {
				e.actions = append(e.actions, int(actions[i]))
			}
			playing = playing || e.status == game.Playing
		}
	}
	return playing, err
}

func start(d device.Device, to device.Buffer[device.Series], series device.Series, program device.Program) error {
	if err := device.Write(d, to, series); err != nil {
		return err
	}
	return program()
}
