package forecast

import (
	"context"
	"slices"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/plan/agents"
	"github.com/match3-sim/match3/internal/plan/valuefile"
)

// Budget is that of the search whose chances are forecast. It is small enough to play the thousands of
// games that a calibration needs.
const Budget = 192

// stride says which of a game's moves get a forecast. The others would cost as much, and tell little more.
const stride = 3

// Game is one that search has played to its end.
type Game struct {
	// moves has one in every stride.
	moves []move
	Won   bool
}

// Play has search play the first games of a seed, with a general value and Budget.
func Play(ctx context.Context, d device.Device, value *valuefile.Model, level *game.Level, seed uint64, count int) ([]Game, error) {
	env := device.NewEnv(d, level, count)
	if err := device.Write(d, env.Series, device.Series{Seed: seed}); err != nil {
		return nil, err
	}
	if err := device.Run(d, device.Reset{Env: env}); err != nil {
		return nil, err
	}
	step, err := agents.Compile(agents.SearchWith(value), d, env, agents.Options{Budget: Budget}, device.Step{Env: env})
	if err != nil {
		return nil, err
	}

	games, over := make([]Game, count), make([]bool, count)
	layout, forecaster := env.Boards.Layout, newForecaster(value, level)
	for played := 0; slices.Contains(over, false); played++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		boards, err := device.Read[uint64](d, env.Boards.Buffer)
		if err != nil {
			return nil, err
		}
		if err := step(ctx, over); err != nil {
			return nil, err
		}
		actions, err := device.Read[int32](d, env.Actions)
		if err != nil {
			return nil, err
		}
		outcomes, err := device.Read[device.Outcome](d, env.Outcomes)
		if err != nil {
			return nil, err
		}

		for i := range games {
			if over[i] {
				continue
			}
			over[i] = outcomes[i].Status != game.Playing
			games[i].Won = outcomes[i].Status == game.Won
			state, legal := layout.Unpack(boards[i*layout.BoardWords():][:layout.BoardWords()])
			if len(legal) == 0 || played%stride != i%stride {
				continue
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			state.Moves = played
			m, err := forecaster.describe(state, int(actions[i]))
			if err != nil {
				return nil, err
			}
			games[i].moves = append(games[i].moves, m)
		}
	}
	return games, nil
}
