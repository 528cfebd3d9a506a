package batchenv

import (
	"slices"
	"strings"
	"testing"

	"github.com/match3-sim/match3/batch"
	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/check/standin"
	"github.com/match3-sim/match3/internal/device"
)

func TestMain(m *testing.M) { standin.Main(m) }

func start(t *testing.T, open device.Opener, config batch.Config) batch.Env {
	env := devicetest.Must(New(config, open))(t)
	t.Cleanup(func() { devicetest.Check(t, env.Close()) })
	return env
}

// expect checks everything that the API shows of one board.
func expect(t *testing.T, env batch.Env, view batch.View, i int, want game.Board) {
	t.Helper()
	if got := devicetest.Must(env.Board(view, i))(t); got.String() != want.String() {
		t.Fatalf("board %d is\n%v\nwant\n%v", i, got, want)
	}
	masks, legal, area := devicetest.Must(env.Masks(view))(t), want.Legal(), len(want.Cells)
	planes := make([]int8, 6*area)
	for action := -1; action <= 300; action++ {
		if masks.Legal(i, action) != slices.Contains(legal, action) {
			t.Fatalf("board %d: the mask is wrong about action %d", i, action)
		}
		if masks.Legal(i, action) {
			first, second := want.Swap(action)
			planes[5*area+first], planes[5*area+second] = 1, 1
		}
	}
	for at, cell := range want.Cells {
		planes[int(cell.Color)*area+at] = 1
	}
	if got := devicetest.Must(env.Observe(view))(t)[i*len(planes):][:len(planes)]; !slices.Equal(got, planes) {
		t.Fatalf("board %d: the observation is %v", i, got)
	}
}

func TestTheAPIShowsTheReferencesGames(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, open device.Opener) {
		const boards, seed, first = 3, 9, 100
		for _, level := range []*game.Level{game.Classic(), devicetest.Must(game.Rectangle(4, 3, 5, 6))(t)} {
			env := start(t, open, batch.Config{Level: level, Boards: boards})
			devicetest.Check(t, env.Reset(seed, first))
			var games [boards]*game.Game
			for step := range 2 * level.Moves() {
				for i := range games {
					if step%level.Moves() == 0 {
						games[i] = game.New(level, seed, uint64(first+i+step/level.Moves()*boards))
					}
					expect(t, env, batch.Current, i, games[i].State().Board)
				}
				actions := devicetest.Must(env.RandomActions())(t)
				for i, got := range devicetest.Must(env.Step(actions))(t) {
					move, state := devicetest.Must(games[i].Step(int(actions[i])))(t), games[i].State()
					want := batch.Result{
						Score: int32(move.Score), Certain: int32(move.Certain), Shuffled: move.Shuffled,
						GameScore: int32(state.Score), GameMoves: int32(state.Moves), Status: state.Status, Truncated: state.Moves == level.Moves(),
					}
					if got != want {
						t.Fatalf("got %+v, want %+v", got, want)
					}
					expect(t, env, batch.AfterStep, i, state.Board)
				}
			}
		}
	})
}

func TestAFullLevelShowsEveryPlaneAndEndsByTermination(t *testing.T) {
	level := devicetest.Level(t, `"colors": 3, "moves": 1, "board": "0h 1v 2w 0b12\n* S I L1\nC F4 _ #", "jelly": "1 2 0 0\n0 0 0 0\n0 0 0 0",
		"exits": [[2, 2]], "goals": {"score": 50, "ingredients": 1, "collect": [0, 9]}`)
	want := []string{
		"1..1.......", ".1.....1...", "..1........", "111.1......", // colors and swaps
		"1..........", ".1.........", "..1........", "...1.......", "....1......", ".....1.....", "......1....", // kinds
		".......1...", "........1..", "..........1", ".........4.", "12.........", "...c.......", // lock to timer
		"11111111111", "ddddddddddd", "ddddddddddd", ".d.....d...", // moves and goals
	}
	values := map[rune]int8{'.': 0, '1': 1, '2': 2, '4': 4, 'c': 12, 'd': 100, '#': -1}
	devicetest.Each(t, func(t *testing.T, open device.Opener) {
		env := start(t, open, batch.Config{Level: level, Boards: 1})
		got := devicetest.Must(env.Observe(batch.Current))(t)
		for i, mark := range strings.Join(want, "#") + "#" {
			if len(got) != 12*len(want) || got[i] != values[mark] {
				t.Fatalf("plane %d of %d is %v", i/12, len(got)/12, got[i/12*12:][:12])
			}
		}
		if end := devicetest.Must(env.Step([]int32{0}))(t)[0]; end.Status != game.OutOfMoves || !end.Terminated || end.Truncated {
			t.Errorf("got %+v", end)
		}
	})
}

func TestAMillionBoardsPlayTheirOwnGames(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, open device.Opener) {
		const boards = 1<<20 + 1
		env := start(t, open, batch.Config{Boards: boards, Seed: 4})
		actions := devicetest.Must(env.RandomActions())(t)
		results := devicetest.Must(env.Step(actions))(t)
		for _, i := range []int{0, 65_536, 777_777, boards - 1} {
			g := game.New(game.Classic(), 4, uint64(i))
			move := devicetest.Must(g.Step(int(actions[i])))(t)
			if got := devicetest.Must(env.Board(batch.Current, i))(t); int(results[i].Score) != move.Score || got.String() != g.State().Board.String() {
				t.Errorf("board %d scored %d and is\n%v", i, results[i].Score, got)
			}
		}
	})
}

func TestAnIllegalActionChangesNothing(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, open device.Opener) {
		env := start(t, open, batch.Config{Boards: 3})
		for i, result := range devicetest.Must(env.Step([]int32{-1, 112, 1 << 30}))(t) {
			if result != (batch.Result{Illegal: true}) {
				t.Errorf("got %+v", result)
			}
			expect(t, env, batch.Current, i, game.New(game.Classic(), 0, uint64(i)).State().Board)
		}
	})
}

func TestMisuseIsAnErrorNotAPanic(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, open device.Opener) {
		env := start(t, open, batch.Config{Boards: 2})
		refused := func(want string) func(any, error) {
			return func(_ any, err error) {
				t.Helper()
				if err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("got %v; want %q", err, want)
				}
			}
		}
		refused("boards is 0")(New(batch.Config{}, open))
		refused("boards is 67108865")(New(batch.Config{Boards: batch.MaxBoards + 1}, open))
		refused("1 actions for 2 boards")(env.Step([]int32{0}))
		refused("no board 2")(env.Board(batch.Current, 2))
		refused("unknown view")(env.Masks(2))
		devicetest.Must(env.RandomActions())(t)
		devicetest.Check(t, env.Close())
		refused("closed")(env.RandomActions())
		refused("closed")(env.Observe(batch.Current))
		refused("closed")(env.Step([]int32{0, 0}))
	})
}
