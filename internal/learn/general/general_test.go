package general

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu"
)

func chanceOf(fraction float64) int32 { return int32(fraction * device.SureWin) }

func TestRivalsAreComparedMoveByMoveWithTheirReturns(t *testing.T) {
	var group rivals
	move := func(place int, chance float64, status game.Status) {
		group[place].add([]device.Example{{Exists: 1}, {Chance: chanceOf(chance), Exists: 1, Played: 1}}, status)
	}
	move(0, 0.1, game.Playing)
	move(0, 0.5, game.Won)
	move(1, 0.9, game.Bomb)
	move(2, 0.2, game.Playing)
	move(2, 0.4, game.OutOfMoves)
	if group.areOver() {
		t.Error("the rivals are over while one has yet to move")
	}
	// The last game was dealt with no legal move.
	group[3].add(make([]device.Example, compared), game.Stuck)

	comparisons := group.comparisons()
	if !group.areOver() || len(comparisons) != 2 {
		t.Fatalf("got %d comparisons; want 2", len(comparisons))
	}
	const absent = -1
	for move, targets := range [][compared]float64{{0.3*0.5 + 0.7, 0, 0.3 * 0.4, absent}, {1, absent, 0, absent}} {
		for place, want := range targets {
			example := comparisons[move].examples[place]
			got := float64(asFraction(example.Target))
			if example.Exists == 0 {
				got = absent
			}
			if math.Abs(got-want) > 1e-6 {
				t.Errorf("game %d has the target %v at move %d; want %v", place, got, move, want)
			}
		}
	}
}

func TestRivalsShareTheirLevelAndMoveButNotTheirLuck(t *testing.T) {
	d := devicetest.Open(t, cpu.Opener(cpu.Options{Threads: 1}))
	levels := append(shortLevel(t), devicetest.Level(t, `"moves": 2, "colors": 4, "goals": {"score": 400},
		"board": [". . . .", ". . . .", ". . . .", ". . . ."]`))
	l := devicetest.Must(newLearner(d, levels, 1, device.Optimizer{}))(t)
	played := devicetest.Must(l.playRollout(t.Context()))(t)

	count, apart := 0, 0
	for _, c := range played.comparisons {
		examples := slices.DeleteFunc(c.examples, func(e device.Example) bool { return e.Exists == 0 })
		if !c.ofRivals || len(examples) < 2 {
			continue
		}
		count++
		// The first four inputs tell the moves left and the colors.
		first, last := examples[0].Inputs, examples[len(examples)-1].Inputs
		if !slices.Equal(first[:4], last[:4]) {
			t.Fatalf("%v is compared with %v", first, last)
		}
		if first != last {
			apart++
		}
	}
	if count < RolloutSize/compared/2 || apart < count/3 {
		t.Errorf("there are %d comparisons of rivals, of which %d differ", count, apart)
	}
}

func gradientFor(c comparison, first, second float64) []float32 {
	c.examples = []device.Example{{Target: chanceOf(first), Exists: 1}, {Target: chanceOf(second), Exists: 1}, {}, {}}
	gradient := []float32{9, 9, 9, 9}
	c.lossGradient(make([]float32, compared), gradient)
	return gradient
}

func TestLuckThatAllMovesShareTeachesNothing(t *testing.T) {
	if got := gradientFor(comparison{}, 0.125, 0.125); !slices.Equal(got, make([]float32, compared)) {
		t.Errorf("with equal targets, the gradient is %v", got)
	}
	if got := gradientFor(comparison{}, 0.125, 0.375); got[0] <= 0 || got[1] != -got[0] || got[2] != 0 {
		t.Errorf("the gradient is %v; want it to lower the first and raise the second", got)
	}
}

func TestRivalsThatAllDoBadlyLowerTheChance(t *testing.T) {
	if got := gradientFor(comparison{ofRivals: true}, 0.125, 0.125); got[0] <= 0 || got[1] != got[0] || got[2] != 0 {
		t.Errorf("the gradient is %v; want it to lower both alike", got)
	}
}

func shortLevel(t *testing.T) []*game.Level {
	return []*game.Level{devicetest.Level(t, `"moves": 3, "colors": 5, "goals": {"jelly": true},
		"board": [". . . . .", ". . . . .", ". . . . .", ". . . . .", ". . . . ."],
		"jelly": [". . . . .", ". . . . .", ". 1 1 1 .", ". . 1 . .", ". . . . ."]`)}
}

func TestTrainingWinsMoreAndLearnsHowOften(t *testing.T) {
	var reports []Progress
	if !cpu.HasBitboards {
		t.Skip("the reference rules are too slow to learn on")
	}
	d := devicetest.Open(t, cpu.Opener(cpu.Options{Threads: 1}))
	devicetest.Must(Train(t.Context(), d, shortLevel(t), 1, 16*RolloutSize, func(p Progress) { reports = append(reports, p) }))(t)
	first, last := reports[0], reports[len(reports)-1]
	if last.WinRate < first.WinRate+0.1 || math.Abs(last.Chance-last.WinRate) > 0.08 {
		t.Errorf("it began with %+v and ended with %+v", first, last)
	}
}

func TestTrainingStopsWhenItIsCanceled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	d := devicetest.Open(t, cpu.Opener(cpu.Options{Threads: 1}))
	if _, err := Train(ctx, d, shortLevel(t), 1, 1<<40, func(Progress) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// The same weights are run in floats on each device, and rounded in the kernel that plays.
func TestThePlayersNetworkIsTheOneThatIsTrained(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, open device.Opener) {
		d := devicetest.Open(t, open)
		optimizer := device.Optimizer{Rate: 0.01, Beta1: 0.9, Beta2: 0.999, Epsilon: 1e-8}
		l := devicetest.Must(newLearner(d, shortLevel(t), 1, optimizer))(t)
		n := l.network
		n.centers[0] = 2
		devicetest.Check(t, n.scaleWeights(3))
		devicetest.Check(t, device.Write(d, l.backup.Weights, devicetest.Must(l.current())(t).Rounded()...))
		devicetest.Check(t, l.move())

		examples := devicetest.Must(device.Read[device.Example](d, l.backup.Examples))(t)[:n.output.Len()]
		inputs := make([]float32, n.input.Len())
		for i := range examples {
			n.encode(inputs, i, &examples[i])
		}
		devicetest.Check(t, device.Write(d, n.input, inputs...))
		devicetest.Check(t, n.forward())
		for i, want := range devicetest.Must(device.Read[float32](d, n.output))(t) {
			chance := float64(examples[i].Chance) / device.SureWin
			if got := math.Log2(chance / (1 - chance)); examples[i].Exists == 1 && math.Abs(got-float64(want)) > 0.03 {
				t.Fatalf("example %d has log odds of %v in play, and %v in training", i, got, want)
			}
		}
	})
}
