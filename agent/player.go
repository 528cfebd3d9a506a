package agent

import (
	"context"
	"fmt"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu"
	"github.com/match3-sim/match3/internal/plan/agents"
)

// player is the source of every Agent that chooses its own moves.
type player struct {
	name  string
	agent agents.Agent
}

func (p player) check(level *game.Level) error {
	if err := p.agent.Check(level); err != nil {
		return fmt.Errorf("the model %s does not fit: %w", p.name, err)
	}
	return nil
}

// choose puts the state on an env of one board, and asks the agent.
func (p player) choose(level *game.Level, state game.State) (int, error) {
	if err := p.check(level); err != nil {
		return 0, err
	}
	legal := state.Board.Legal()
	if state.Status != game.Playing || len(legal) == 0 {
		return 0, game.ErrOver
	}
	d, err := cpu.Opener(cpu.Options{})()
	if err != nil {
		return 0, err
	}
	defer d.Close()

	env := device.NewEnv(d, level, 1)
	board := make([]uint64, env.Boards.Layout.BoardWords())
	env.Boards.Layout.Pack(board, state, legal)
	if err := device.Write(d, env.Boards.Buffer, board...); err != nil {
		return 0, err
	}
	if err := device.Write(d, env.Progress, device.Progress{Moves: int32(state.Moves)}); err != nil {
		return 0, err
	}

	choose, err := agents.Compile(p.agent, d, env, agents.Options{})
	if err != nil {
		return 0, err
	}
	if err := choose(context.Background(), nil); err != nil {
		return 0, err
	}
	actions, err := device.Read[int32](d, env.Actions)
	if err != nil {
		return 0, err
	}
	return int(actions[0]), nil
}

func (p player) eachGame(ctx context.Context, d device.Device, options Options, visit func(playedGame) error) error {
	batch, err := newBatch(p.agent, d, options)
	if err != nil {
		return err
	}
	for played := 0; played < options.Games; {
		first := options.FirstGame + uint64(played)
		outcomes, actions, err := batch.play(ctx, device.Series{Seed: options.Seed, FirstGame: first})
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}

		// The last batch may go past the games that were asked for.
		wanted := min(len(outcomes), options.Games-played)
		for i, outcome := range outcomes[:wanted] {
			g := playedGame{
				replay: game.Replay{Level: options.Level, Seed: options.Seed, Game: first + uint64(i)},
				end:    Ending{Score: int(outcome.GameScore), Moves: int(outcome.GameMoves), Won: outcome.Status == game.Won},
			}
			if actions != nil {
				g.replay.Moves = actions[i]
			}
			if err := visit(g); err != nil {
				return err
			}
		}
		played += wanted
		if options.OnProgress != nil {
			options.OnProgress(p.name, played)
		}
	}
	return nil
}
