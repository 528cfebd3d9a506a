package search

import (
	"math"
	"strings"
	"testing"

	"github.com/match3-sim/match3/internal/device/abi"
)

func inputsOf(t *testing.T, file string) abi.ValueInputs {
	t.Helper()
	level := parse(t, file)
	return NewValue(level, nil).Inputs(startOf(level))
}

func TestTheInputsCountWhatIsOnTheBoard(t *testing.T) {
	in := inputsOf(t, `colors = 5
		goals = { jelly = true, ingredients = 1 }
		board = ["0 0 1 0 I", "2 3 0 4 1", "1b2 4 2 3h 2", "F3 # F1 # 4"]
		jelly = [". . 2 . .", ". . . . .", ". . . . .", "1 . . . ."]`)
	for name, test := range map[string]struct{ got, want int32 }{
		"the gap in the top row makes a four":              {in.Fours, 1},
		"jelly and the frosting over it need hits":         {in.Hits, 2 + 1 + 3},
		"only the top jelly is in a known match":           {in.HotAims, 1},
		"the ingredient falls three cells":                 {in.ExitDistances, 3},
		"the bomb shows 2, and no match removes it":        {in.ColdUrgency, fullUrgency / 2},
		"the striped piece's row has one cell of a route":  {in.TargetsInRange, 1},
		"frosting counts wherever it is, and holes do not": {in.BlockLayers, 4},
	} {
		if test.got != test.want {
			t.Errorf("%s: got %d; want %d", name, test.got, test.want)
		}
	}
}

func TestTheBombThatGoesOffFirstIsDescribedOnItsOwn(t *testing.T) {
	in := inputsOf(t, `colors = 5
		goals = { score = 1000 }
		board = ["1b9 2 3 4 1", "2 3 0 1 2", "4 0b3 2 3 4", "3 1 4 2 1", "2 4 1 0 3"]`)
	for name, test := range map[string]struct{ got, want int32 }{
		"it shows 3":                                 {in.ThreatNearness, nearTimer - 3},
		"the other shows 9":                          {in.SecondCold, farTimer - 9},
		"no piece of its color touches it":           {in.FriendsTouching, 0},
		"one is at its corner":                       {in.FriendsAround, 1},
		"the one in the last row is four steps away": {in.FriendsInReach, 1},
		// Moved up, it lacks either end of a row. Moved right, it lacks either end of a column.
		"four cells would complete a run": {in.ThreatGaps, 4},
	} {
		if test.got != test.want {
			t.Errorf("%s: got %d; want %d", name, test.got, test.want)
		}
	}
}

func TestRoomThatObstaclesHideIsCounted(t *testing.T) {
	in := inputsOf(t, `goals = { jelly = true }
		board = [". . . .", ". . . .", ". . . .", "F1 F2 F1 #", "# # # ."]
		jelly = [". . . .", ". 1 . .", ". . . .", ". . . .", ". . . 2"]`)
	if in.CellsToOpen != 3 || in.FrontierLayers != 4 || in.CentralHits != 1 || in.IsolatedHits != 2 {
		t.Errorf("got %+v", in)
	}
}

func TestAnIngredientIsFartherInAColumnWithNoExit(t *testing.T) {
	const file = `goals = { ingredients = 1 }
		exits = [[3, 2]]
		board = ["I . . .", ". . . .", ". . . .", ". . . ."]`
	basic := inputsOf(t, file)
	extended := inputsOf(t, file+"\nfish_targets = 2")
	// Two swaps count 4 each, and three falls 1 each.
	if basic.ExitDistances != 11 || basic.ExitDistances != extended.ExitDistances || basic.Detours != extended.Detours {
		t.Errorf("a basic level has %+v, and an extended one %+v", basic, extended)
	}
}

func TestTheInputsDoNotDependOnTheNamesOfTiles(t *testing.T) {
	const file = `tiles.NAME = { place = "block", when_removed = "3x3" }
		goals.collect.NAME = "all"
		board = [". . . .", ". NAME2 . .", ". . crate .", "NAME3 . . ."]`
	// Kinds are numbered in the order of their names, so these two lie on either side of the crate.
	first := inputsOf(t, strings.ReplaceAll(file, "NAME", "anvil"))
	second := inputsOf(t, strings.ReplaceAll(file, "NAME", "zinc"))
	if first != second || first.Hits != 5 || first.Explosives != 2 {
		t.Errorf("got %+v and %+v", first, second)
	}
}

func TestTheFixedPointCurvesRiseAndFollowTheRealOnes(t *testing.T) {
	for count := int32(1); count < largestInput; count += 1 + count/100 {
		got, want := float64(compressed(count))/(1<<abi.ActivationBits), math.Log2(1+float64(count))
		if math.Abs(got-want) > 0.01 || compressed(count) < compressed(count-1) {
			t.Fatalf("%d is compressed to %v; want %v", count, got, want)
		}
	}
	for logOdds := int64(-20 * doubling); logOdds < 20*doubling; logOdds += doubling / 37 {
		chance := float64(logistic(logOdds)) / sureWin
		got, want := math.Log2(chance/(1-chance)), float64(logOdds)/doubling
		if math.Abs(got-want) > 0.01 || logistic(logOdds) <= logistic(logOdds-doubling/37) {
			t.Fatalf("log odds of %v come back as %v", want, got)
		}
	}
}
