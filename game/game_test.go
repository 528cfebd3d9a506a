package game_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/check/devicetest"
)

func Example() {
	g := game.New(game.Classic(), 7, 0)
	for g.Status() == game.Playing {
		if _, err := g.Step(g.Legal()[0]); err != nil {
			panic(err)
		}
	}
	fmt.Println(g.Status(), "with", g.State().Score, "points")
	// Output: out_of_moves with 117 points
}

// Stored replays hold only a seed, so the generator's output can never change.
func TestASeedAlwaysDealsTheSameBoard(t *testing.T) {
	want := []string{
		"4 4 0 2 3 2 4 2", "1 0 1 0 4 3 0 2", "1 1 3 4 1 3 2 0", "3 2 4 2 0 0 4 4",
		"1 1 3 0 2 1 0 0", "3 3 4 4 2 4 0 2", "2 3 3 0 1 3 4 0", "3 4 4 2 3 4 3 4",
	}
	if got := game.New(game.Classic(), 1, 2).State().Board.Lines(); !slices.Equal(got, want) {
		t.Errorf("dealt %#v", got)
	}
}

func TestActionsAreNumberedAsTheRulesSay(t *testing.T) {
	board := devicetest.Must(game.Rectangle(4, 9, 5, 1))(t).Board()
	for action, want := range map[int][2]int{0: {0, 1}, 7: {7, 8}, 8: {9, 10}, 31: {34, 35}, 32: {0, 9}, 58: {26, 35}} {
		if first, second := board.Swap(action); [2]int{first, second} != want {
			t.Errorf("action %d swaps %d and %d, want %v", action, first, second, want)
		}
	}
	if board.Actions() != 59 || game.Classic().Actions() != 112 {
		t.Errorf("there are %d and %d actions", board.Actions(), game.Classic().Actions())
	}
}

func hasRun(b game.Board) bool {
	same := func(i, step int) bool {
		color := b.Cells[i].Color
		return color != game.NoColor && b.Cells[i+step].Color == color && b.Cells[i+2*step].Color == color
	}
	for i := range b.Cells {
		if i%b.Cols+2 < b.Cols && same(i, 1) || i/b.Cols+2 < b.Rows && same(i, b.Cols) {
			return true
		}
	}
	return false
}

var combination = regexp.MustCompile(`[hvw*] .?[hvw*]|\* \d|\d \*`)

// isLegal judges a swap by the pieces' text, and by looking for a run anywhere on the board.
func isLegal(b game.Board, action int) bool {
	if action < 0 || action >= b.Actions() {
		return false
	}
	first, second := b.Swap(action)
	pair := b.Cells[first].String() + " " + b.Cells[second].String()
	b.Cells = slices.Clone(b.Cells)
	b.Cells[first], b.Cells[second] = b.Cells[second], b.Cells[first]
	return !strings.ContainsAny(pair, "LFC_#") && (hasRun(b) || combination.MatchString(pair))
}

func TestEveryGameKeepsTheInvariants(t *testing.T) {
	devicetest.Property(t, 300, func(t *rapid.T) {
		level, seed := devicetest.AnyLevel(t), rapid.Uint64().Draw(t, "seed")
		g := game.New(level, seed, 3)
		for g.Status() == game.Playing {
			before, legal := g.State(), g.Legal()
			if hasRun(before.Board) || len(legal) == 0 || strings.ContainsAny(before.Board.String(), "A.") {
				t.Fatalf("a board at rest has a run, no move, or an armed or open piece:\n%v", before.Board)
			}
			for action := -1; action <= level.Actions(); action++ {
				if isLegal(before.Board, action) != slices.Contains(legal, action) {
					t.Fatalf("action %d is misjudged on\n%v", action, before.Board)
				}
				if !slices.Contains(legal, action) {
					if _, err := g.Step(action); !errors.Is(err, game.ErrIllegal) {
						t.Fatalf("illegal action %d gave %v", action, err)
					}
				}
			}
			if !reflect.DeepEqual(g.State(), before) {
				t.Fatal("an illegal move changed the game")
			}
			action := rapid.SampledFrom(legal).Draw(t, "action")
			restored, elsewhere := game.Restore(level, seed, 3, before), game.Restore(level, seed+1, 4, before)
			last := game.Event{State: before}
			restored.Watch(func(e game.Event) {
				if e.State.Score < last.State.Score || (e.From != nil) != (e.Stage == game.Settled) {
					t.Fatalf("after %+v came %+v", last, e)
				}
				last = e
			})
			result := devicetest.Must(g.Step(action))(t)
			if devicetest.Must(restored.Step(action))(t) != result || last.Stage != game.Ended || !reflect.DeepEqual(last.State, g.State()) {
				t.Fatal("a restored and watched game went another way")
			}
			if other := devicetest.Must(elsewhere.Step(action))(t); other.Certain != result.Certain {
				t.Fatalf("the certain score is %d, and %d with other chance", result.Certain, other.Certain)
			}
		}
		if _, err := g.Step(0); !errors.Is(err, game.ErrOver) || len(g.Legal()) > 0 {
			t.Fatalf("after the end, Step gave %v and %v are legal", err, g.Legal())
		}
	})
}

func TestASettledEventTellsWherePiecesCameFrom(t *testing.T) {
	// The right column clears. Only the left one has a spawner, so it refills by sliding.
	level := devicetest.Level(t, `"colors": 7, "moves": 1, "spawners": [[0, 1]], "board": "# 1 0\n# 2 0\n# 0 3"`)
	g := devicetest.Must(game.Replay{Level: level, Refill: []string{"", "456", ""}}.Start())(t)
	var from string
	g.Watch(func(e game.Event) {
		if e.Stage == game.Settled {
			from = fmt.Sprint(e.From)
		}
	})
	devicetest.Must(g.Step(5))(t)
	if board := g.State().Board.String(); board != "# 5 _\n# 4 1\n# 3 2" || from != "[{0 0} {-2 1} {0 2} {1 0} {-1 1} {0 1} {2 0} {2 1} {1 1}]" {
		t.Errorf("the board is\n%s\nfrom %s", board, from)
	}
}

func TestActionIsTheInverseOfSwap(t *testing.T) {
	board, found := devicetest.Must(game.Rectangle(3, 5, 5, 1))(t).Board(), 0
	for n := range 17 * 17 {
		one, other := n/17-1, n%17-1
		if action, ok := board.Action(one, other); ok {
			if first, second := board.Swap(action); first != min(one, other) || second != max(one, other) {
				t.Errorf("cells %d and %d gave action %d", one, other, action)
			}
			found++
		}
	}
	if found != 2*board.Actions() {
		t.Errorf("%d pairs are adjacent", found)
	}
}

func TestAShuffleDealsOnlyTheLoosePlainPieces(t *testing.T) {
	level := devicetest.Level(t, `"colors": 7, "moves": 2, "board": "0 0 1 L5\n2h 3 0 S\n4 5b9 6 3"`)
	replay := game.Replay{Level: level, Refill: []string{"4", "5", "6", "0"}, Moves: []int{11}}
	end := devicetest.Must(replay.Play())(t)[1]
	if !end.Shuffled || !regexp.MustCompile(`^\d \d \d L5/2h \d \d S/\d 5b8 \d \d$`).MatchString(strings.Join(end.Board, "/")) {
		t.Errorf("ended as %+v", end)
	}
}

func TestChocolateTakesEachCandidateEquallyOften(t *testing.T) {
	level := devicetest.Level(t, `"colors": 7, "moves": 2, "board": "0 0 1 2 3\n2 3 0 4 5\n4 5 6 1 *\n1 2 3 6 C"`)
	taken := map[int]int{}
	for index := range uint64(400) {
		g := game.New(level, 0, index)
		g.Watch(func(e game.Event) {
			if e.Stage == game.Spread {
				taken[e.Cells[0]]++
			}
		})
		devicetest.Must(g.Step(18))(t)
	}
	if len(taken) != 2 || taken[14] < 160 || taken[18] < 160 {
		t.Errorf("it took %v", taken)
	}
}

func TestNoColorIsFavored(t *testing.T) {
	const games = 3000
	for _, colors := range []int{3, 5, 7} {
		level := devicetest.Must(game.Rectangle(4, 4, colors, 1))(t)
		counts := make([]float64, 16*colors)
		for index := range uint64(games) {
			for at, cell := range game.New(level, 0, index).State().Board.Cells {
				counts[at*colors+int(cell.Color)]++
			}
		}
		expected := games / float64(colors)
		for at, count := range counts {
			if math.Abs(count-expected) > 4*math.Sqrt(expected) {
				t.Errorf("with %d colors, cell %d had color %d in %v games; expected %.0f", colors, at/colors, at%colors, count, expected)
			}
		}
	}
}

func playScripted(t *testing.T, board string, refill []string, moves ...int) []game.Frame {
	t.Helper()
	level := devicetest.Level(t, fmt.Sprintf(`"colors": 7, "moves": 2, "board": %q`, strings.ReplaceAll(board, "/", "\n")))
	return devicetest.Must(game.Replay{Level: level, Refill: refill, Moves: moves}.Play())(t)
}

func TestAnEndlessCascadeIsStuckAfterRound200(t *testing.T) {
	end := playScripted(t, "0 0 1/2 3 0/4 5 6", []string{"0", "0", "0"}, 8)[1]
	if end.Status != game.Stuck || end.Score != 600 || end.Certain != 3 || len(end.Legal) > 0 {
		t.Errorf("ended as %+v", end)
	}
}

func TestACascadeThatEndsInRound200IsNotStuck(t *testing.T) {
	zeros := strings.Repeat("0", 199)
	if end := playScripted(t, "0 0 1/2 3 0/4 5 6", []string{zeros + "1", zeros + "1", zeros + "2"}, 8)[1]; end.Status != game.Playing || end.Score != 600 {
		t.Errorf("ended as %+v", end)
	}
}

func TestABoardWithNoMoveIsShuffledAtNoCost(t *testing.T) {
	end := playScripted(t, "0 0 1/2 3 0/4 5 6", []string{"4", "5", "6"}, 8)[1]
	if !end.Shuffled || end.Status != game.Playing || end.Score != 3 || len(end.Legal) == 0 {
		t.Errorf("ended as %+v", end)
	}
}

func TestAStartThatCannotHaveAMoveIsStuck(t *testing.T) {
	for _, board := range []string{"0 1 2/3 4 5/6 0 1", ". 1 2/3 4 5/6 0 1"} {
		if start := playScripted(t, board, []string{"0", "0", "0"})[0]; start.Status != game.Stuck || len(start.Legal) > 0 {
			t.Errorf("%s starts as %+v", board, start)
		}
	}
}

func TestAnAfterstateHasBlanksAndTheCertainScore(t *testing.T) {
	level, err := game.LoadLevel("level99")
	if err != nil {
		t.Fatal(err)
	}
	g := game.New(level, 1, 0)
	action := g.Legal()[0]
	after, err := g.Afterstate(action)
	result, _ := g.Step(action)
	if err != nil || !slices.Contains(after.Board.Cells, game.Cell{Color: game.NoColor}) || after.Moves != 1 || after.Score != result.Certain {
		t.Errorf("got %+v, %v; the move gave %+v", after, err, result)
	}
}
