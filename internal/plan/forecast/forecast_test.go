package forecast

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/device/cpu"
	"github.com/match3-sim/match3/internal/plan/valuefile"
)

func worstGap(tenths [10]Tenth) (gap float64) {
	for _, tenth := range tenths {
		gap = max(gap, math.Abs(tenth.Won-tenth.Forecast))
	}
	return gap
}

func TestAFitFindsTheCalibrationThatDecidedTheGames(t *testing.T) {
	truth := valuefile.Calibration{0.8, 1.5, 0.4}
	random := rand.New(rand.NewPCG(1, 2))
	games := make([]Game, 20_000)
	for i := range games {
		m := move{terms: terms{1, 2 * random.NormFloat64(), random.NormFloat64()}}
		games[i] = Game{moves: []move{m}, Won: random.Float64() < m.chance(truth)}
	}
	fitted := devicetest.Must(Fit(games))(t)
	for i := range truth {
		if math.Abs(float64(fitted[i]-truth[i])) > 0.06 {
			t.Fatalf("the fit is %v; want about %v", fitted, truth)
		}
	}
	if before, after := worstGap(Tenths(games, Uncalibrated)), worstGap(Tenths(games, fitted)); before < 0.1 || after > 0.04 {
		t.Errorf("the worst tenth is off by %v before the fit, and by %v after it", before, after)
	}
}

func TestAMarginCountsGamesAndNotTheirMoves(t *testing.T) {
	for _, length := range []int{1, 30} {
		games := make([]Game, 100)
		for i := range games {
			games[i] = Game{moves: make([]move, length), Won: i%2 == 0}
		}
		want := Tenth{Moves: 100 * length, Forecast: 0.5, Won: 0.5, Margin: 0.098}
		got := Tenths(games, Uncalibrated)[5]
		got.Margin = math.Round(1000*got.Margin) / 1000
		if got != want {
			t.Errorf("with %d moves in a game, got %+v; want %+v", length, got, want)
		}
	}
}

func TestTheChanceRisesWithTheMovesLeft(t *testing.T) {
	value, level := devicetest.Must(valuefile.General())(t), devicetest.Must(game.LoadLevel("glacier"))(t)
	g := game.New(level, 1, 0)
	state, action, last := g.State(), g.Legal()[0], 0.0
	for _, left := range []int{2, 8, level.Moves()} {
		state.Moves = level.Moves() - left
		chance := devicetest.Must(Chance(value, level, state, action))(t)
		if chance <= last || left == 2 && chance > 0.05 {
			t.Errorf("with %d moves left the chance is %v, and with fewer %v", left, chance, last)
		}
		last = chance
	}
	if _, err := Chance(value, level, state, -1); err == nil {
		t.Error("an illegal move has a chance")
	}
}

func TestPlayKeepsEveryThirdMoveOfEveryGame(t *testing.T) {
	level := devicetest.Level(t, `"moves": 4, "goals": {"score": 100000}, "board": [". . . . .", ". . . . .", ". . . . .", ". . . . ."]`)
	d := devicetest.Open(t, cpu.Opener(cpu.Options{Threads: 1}))
	games := devicetest.Must(Play(t.Context(), d, devicetest.Must(valuefile.General())(t), level, 1, 3))(t)
	for i, movesLeft := range [][]float64{{3, 0}, {2}, {1}} {
		if games[i].Won || len(games[i].moves) != len(movesLeft) {
			t.Fatalf("got %+v; want a lost game with %d forecasts", games[i], len(movesLeft))
		}
		for j, want := range movesLeft {
			if horizon := games[i].moves[j].terms[2]; horizon != math.Log1p(want) {
				t.Errorf("forecast %d of game %d has the horizon %v; want that of %v moves", j, i, horizon, want)
			}
		}
	}
}

func TestPlayoutsFindThatALevelCannotBeWon(t *testing.T) {
	const board = `"moves": %d, "specials": false, "goals": {"jelly": true},
		"board": [". . . . .", ". . . . .", ". . . . .", ". . . . .", ". . # # #", ". . # . #"],
		"jelly": [". . . . .", ". . . . .", ". . %s . .", ". . . . .", ". . . . .", ". . . %s ."]`
	playOut := func(moves int, middle, island string) (wins, length float64) {
		level := devicetest.Level(t, fmt.Sprintf(board, moves, middle, island))
		g := game.New(level, 1, 0)
		return newForecaster(devicetest.Must(valuefile.General())(t), level).playOut(g, g.Legal()[0])
	}
	if wins, length := playOut(12, ".", "1"); wins != 0 || length != 12*playouts {
		t.Errorf("a jelly that nothing can reach gives %v wins in %v moves", wins, length)
	}
	if wins, length := playOut(12, "1", "."); wins < playouts-2 || length > 6*playouts {
		t.Errorf("a jelly in the middle gives %v wins in %v moves", wins, length)
	}
	if _, length := playOut(500, ".", "1"); length != longestPlayout*playouts {
		t.Errorf("the playouts of a long game take %v moves", length)
	}
}
