// Package forecast tells the chance that search wins a game, and measures how far that can be trusted.
//
// It has two sources, which both describe a player who does not search: the general value's own chance, and
// playouts of the rest of the game. The value sees only counts, so playouts are what tell a hard level from
// an easy one. A logistic regression on search's own games turns the two into the forecast.
package forecast

import (
	"math"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/env/packed"
	"github.com/match3-sim/match3/internal/plan/sampler"
	"github.com/match3-sim/match3/internal/plan/search"
	"github.com/match3-sim/match3/internal/plan/valuefile"
)

// terms are what a valuefile.Calibration weighs.
type terms [len(valuefile.Calibration{})]float64

// move is what a forecast knows of a move.
type move struct {
	terms terms
	// wins tells that the move wins whatever pieces fall.
	wins bool
}

// Chance returns the chance of winning by a legal action and then by search's moves. The value must be a
// general one, and the level must have goals.
func Chance(value *valuefile.Model, level *game.Level, state game.State, action int) (float64, error) {
	m, err := newForecaster(value, level).describe(state, action)
	return m.chance(value.Calibration), err
}

// forecaster serves one goroutine.
type forecaster struct {
	layout  packed.Layout
	value   search.Value
	sampler *sampler.Sampler
}

func newForecaster(value *valuefile.Model, level *game.Level) *forecaster {
	return &forecaster{packed.LayoutOf(level), search.NewValue(level, value.Weights), sampler.New(level, value.Weights)}
}

func (f *forecaster) describe(state game.State, action int) (move, error) {
	level := f.layout.Level
	g := game.Restore(level, 0, 0, state)
	afterstate, err := g.Afterstate(action)
	if err != nil {
		return move{}, err
	}
	if afterstate.Status == game.Won {
		return move{wins: true}, nil
	}

	chance := float64(f.value.Chance(afterstate)) / device.SureWin
	logOdds := math.Log(chance / (1 - chance))
	inputs := f.value.Inputs(afterstate)
	bombs := float64(min(inputs.Bombs+inputs.BombSupply, 1))
	colors := math.Log1p(float64(inputs.Colors))

	// One more win and one more loss keep the odds finite.
	wins, moves := f.playOut(g, action)
	playoutLogOdds := math.Log((wins + 1) / (playouts - wins + 1))

	// Search gains more, and the value knows less, the longer a game has to go. It also gains more with
	// many colors, where luck counts for less. The first six terms are those of a file of format version 2.
	horizon := math.Log1p(float64(level.Moves() - afterstate.Moves))
	length := math.Log(moves / playouts)
	return move{terms: terms{
		1, logOdds, horizon, horizon * logOdds, horizon * horizon, horizon * bombs,
		playoutLogOdds, length, length * playoutLogOdds, length * colors,
	}}, nil
}

func (m move) chance(calibration valuefile.Calibration) float64 {
	if m.wins {
		return 1
	}
	logOdds := 0.0
	for i, term := range m.terms {
		logOdds += float64(calibration[i]) * term
	}
	return 1 / (1 + math.Exp(-logOdds))
}
