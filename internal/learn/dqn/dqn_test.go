package dqn

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/check/standin"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu"
	"github.com/match3-sim/match3/internal/device/gpu"
	"github.com/match3-sim/match3/internal/format/tensorfile"
	"github.com/match3-sim/match3/internal/learn"
)

func TestMain(m *testing.M) { standin.Main(m) }

func small(t *testing.T) learn.Settings {
	s := devicetest.Must(Algorithm.Preset("fast"))(t)
	s.Level = devicetest.Must(game.Rectangle(4, 5, 4, 3))(t)
	s.Steps, s.Boards, s.Batch, s.Buffer, s.Warmup, s.TargetEvery = 1000, 10, 40, 55, 20, 3
	s.Filters, s.FilterSizes, s.Hidden = []int{3}, []int{3}, []int{40}
	return s
}

func trained(t *testing.T, open device.Opener, s learn.Settings, steps int) *Learner {
	t.Helper()
	l := devicetest.Must(New(devicetest.Open(t, open), s))(t)
	advance(t, l, steps)
	return l
}

func advance(t *testing.T, l *Learner, steps int) {
	t.Helper()
	for range steps {
		devicetest.Check(t, l.Step())
	}
}

func saved(t *testing.T, l *Learner) *tensorfile.File {
	t.Helper()
	file := tensorfile.New(tensorfile.Format{})
	devicetest.Check(t, l.Save(file))
	return file
}

func TestASteadyStepIsOneGraphAndCopiesNothing(t *testing.T) {
	standin.Require(t)
	l := trained(t, gpu.Opener(0), small(t), 3)
	card := l.device.(*gpu.Device)
	devicetest.Check(t, card.Wait())
	before := card.Traffic()
	copiesBefore, _ := standin.Copies()

	advance(t, l, 10)
	devicetest.Check(t, card.Wait())

	want := before
	want.GraphLaunches += 10
	if copies, _ := standin.Copies(); card.Traffic() != want || copies != copiesBefore {
		t.Errorf("traffic went from %+v to %+v, and the driver saw %d copies", before, card.Traffic(), copies-copiesBefore)
	}
	// Reading the counter shows that the steps did their work, and that a copy is noticed.
	updates := devicetest.Must(device.Read[uint64](card, l.Updates))(t)[0]
	copies, onStandIn := standin.Copies()
	if updates != 12 || card.Traffic().Downloads != before.Downloads+1 || onStandIn && copies != copiesBefore+1 {
		t.Errorf("%d updates; after a download, traffic is %+v and the driver saw %d copies", updates, card.Traffic(), copies-copiesBefore)
	}
}

// Steps that share a graph overlap, so this finds a dependency that the planner misses.
func TestStepsInOneGraphGiveTheSameStateInFewerLaunches(t *testing.T) {
	standin.Require(t)
	for _, preset := range []string{"fast", "paper"} {
		s := devicetest.Must(Algorithm.Preset(preset))(t)
		s.Boards, s.Batch, s.Warmup, s.Buffer, s.TargetEvery = min(s.Boards, 20), 10, 0, 50, 3
		s.Filters, s.FilterSizes, s.Hidden = []int{1, 1}, []int{1, 1}, []int{4}
		if preset == "paper" {
			s.Batch = 33 // The passes then differ in their number of tiles.
		}
		// The first step, with an empty buffer, is not like the others.
		const steps = 16
		apart := trained(t, gpu.Opener(0), s, 1)
		for range 1 + steps {
			devicetest.Check(t, apart.device.Wait())
			advance(t, apart, 1)
		}
		want := saved(t, apart)

		together := trained(t, gpu.Opener(0), s, 1)
		devicetest.Check(t, together.device.Wait())
		before, onStandIn := standin.Counts()
		if advance(t, together, 1+steps); !reflect.DeepEqual(saved(t, together), want) {
			t.Errorf("%s: the states differ", preset)
		}
		after, _ := standin.Counts()
		// Each layer takes two launches, and the loss and the optimizer one each. A graph adds two at its start.
		graphs, launches := after.GraphLaunches-before.GraphLaunches, after.KernelLaunches-before.KernelLaunches
		if onStandIn && (graphs != 2 || launches > (4*2+2)*(1+steps)+2*graphs) {
			t.Errorf("%s: %d steps took %d graphs and %d launches", preset, 1+steps, graphs, launches)
		}
	}
}

func TestTheOrderDecidesWhetherAStepSamplesItsOwnMoves(t *testing.T) {
	for order, want := range map[Order]bool{SampleAfterMove: true, SampleBeforeMove: false} {
		s := small(t)
		s.Warmup = 0
		l := devicetest.Must(NewInOrder(devicetest.Open(t, cpu.Opener(cpu.Options{})), s, order))(t)
		advance(t, l, 2)
		boards := func(of device.Boards) [][]uint64 {
			words := devicetest.Must(device.Read[uint64](l.device, of.Buffer))(t)
			return slices.Collect(slices.Chunk(words, of.Layout.BoardWords()))
		}
		firstStep := boards(l.games.Transitions.Before)[:s.Boards]
		got := slices.ContainsFunc(boards(l.last.Batch.Before), func(sampled []uint64) bool {
			return !slices.ContainsFunc(firstStep, func(board []uint64) bool { return slices.Equal(board, sampled) })
		})
		if got != want {
			t.Errorf("in order %d, the second step sampled its own moves: %v", order, got)
		}
	}
}

func TestTensorCoresGiveNearlyTheFloat32Update(t *testing.T) {
	standin.Require(t)
	update := func(precision string) (values, gradient []float64) {
		s := small(t)
		// With every move random, both learn from the same batch.
		s.Precision, s.EpsilonStart, s.EpsilonEnd, s.Filters, s.FilterSizes = precision, 1, 1, []int{24, 12}, []int{5, 3}
		l := trained(t, gpu.Opener(0), s, 2)
		read := func(b device.Region) (wide []float64) {
			for _, value := range devicetest.Must(device.Read[float32](l.device, b))(t) {
				wide = append(wide, float64(value))
			}
			return wide
		}
		return read(l.last.Values), read(l.last.Gradient)
	}
	values, gradient := update("mixed")
	wantValues, wantGradient := update("float32")
	inValues := floats.Distance(values, wantValues, 2) / floats.Norm(wantValues, 2)
	inGradient := floats.Distance(gradient, wantGradient, 2) / floats.Norm(wantGradient, 2)
	if t.Logf("relative errors: values %.1e, gradient %.1e", inValues, inGradient); !(inValues < 0.01 && inGradient < 0.05) {
		t.Fail()
	}
}

func TestARestoredLearnerGoesOnAsIfUnbroken(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, open device.Opener) {
		want := saved(t, trained(t, open, small(t), 10))
		// In the warm-up, before the buffer wraps, and after.
		for _, stop := range []int{1, 4, 7} {
			resumed := trained(t, open, small(t), 0)
			devicetest.Check(t, resumed.Restore(saved(t, trained(t, open, small(t), stop))))
			if advance(t, resumed, 10-stop); !reflect.DeepEqual(saved(t, resumed), want) {
				t.Errorf("a break after step %d changed the result", stop)
			}
		}
	})
}

func TestManyUpdatesAStepNeedNoMoreMemory(t *testing.T) {
	standin.Require(t)
	objects := func(updates int) int64 {
		s := small(t)
		s.Updates = updates
		before, _ := standin.Counts()
		l := trained(t, gpu.Opener(0), s, 2)
		if got := devicetest.Must(device.Read[uint64](l.device, l.Updates))(t)[0]; got != uint64(updates) {
			t.Errorf("made %d updates, want %d", got, updates)
		}
		after, _ := standin.Counts()
		return after.LiveObjects - before.LiveObjects
	}
	if few, many := objects(20), objects(40); few != many {
		t.Errorf("20 updates took %d objects, and 40 took %d", few, many)
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	s := devicetest.Must(Algorithm.Preset("fast"))(t)
	s.Boards, s.Batch, s.Warmup, s.Steps = 70, 70, 0, 1000
	want := saved(t, trained(t, cpu.Opener(cpu.Options{Threads: 1}), s, 2))
	for _, threads := range []int{2, 7} {
		if !reflect.DeepEqual(saved(t, trained(t, cpu.Opener(cpu.Options{Threads: threads}), s, 2)), want) {
			t.Errorf("%d threads gave another state than one", threads)
		}
	}
}

func TestTheBufferHoldsThePapersTransitions(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, open device.Opener) {
		s := small(t)
		s.Buffer = 100
		l := trained(t, open, s, 7)
		layout, size := l.games.Env.Boards.Layout, l.games.Env.Boards.Layout.BoardWords()
		before := devicetest.Must(device.Read[uint64](l.device, l.games.Transitions.Before.Buffer))(t)
		after := devicetest.Must(device.Read[uint64](l.device, l.games.Transitions.After.Buffer))(t)
		moves := devicetest.Must(device.Read[device.Move](l.device, l.games.Transitions.Moves))(t)
		var rewards, scores, finished float64
		for board := range s.Boards {
			var g *game.Game
			for step := range 7 {
				if step%3 == 0 {
					g = game.New(s.Level, s.Seed, 1<<63+uint64(board+step/3*s.Boards))
				}
				slot, start := step*s.Boards+board, g.State().Board
				result := devicetest.Must(g.Step(int(moves[slot].Action)))(t)
				reward := 0.01 * (float64(result.Certain) + 0.05*float64(result.Score-result.Certain))
				// The last move of a game keeps its own board and swaps, and is not terminal.
				gotBefore, _ := layout.Unpack(before[slot*size:])
				gotAfter, gotLegal := layout.Unpack(after[slot*size:])
				if gotBefore.Board.String() != start.String() || gotAfter.Board.String() != g.State().Board.String() ||
					!slices.Equal(gotLegal, gotAfter.Board.Legal()) || moves[slot].Terminal != 0 ||
					(moves[slot].Truncated == 1) != (step%3 == 2) || !near(float64(moves[slot].Reward), reward) {
					t.Fatalf("board %d, step %d: stored %+v; the reward is %v", board, step, moves[slot], reward)
				}
				if rewards += reward; g.Status() != game.Playing {
					scores, finished = scores+float64(g.State().Score), finished+1
				}
			}
		}
		report := devicetest.Must(l.Report())(t)
		if !near(report.RecentReward, rewards/70) || !near(report.GameScore, scores/finished) || !near(report.Epsilon, 0.4-0.35*70/1000) || !(report.Loss > 0) {
			t.Errorf("reported %+v", report)
		}
		if again := devicetest.Must(l.Report())(t); !math.IsNaN(again.GameScore) || !math.IsNaN(again.Loss) {
			t.Errorf("with nothing new, reported %+v", again)
		}
	})
}

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-6*math.Abs(want) }

func TestRunningOutOfMovesIsTerminalWhereTheyAreShown(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, open device.Opener) {
		s := small(t).OnLevel(devicetest.Level(t, `"moves": 2, "scoring": "points", "board": ". . . .\n. . . .\n. . . ."`))
		l := trained(t, open, s, 2)
		moves := devicetest.Must(device.Read[device.Move](l.device, l.games.Transitions.Moves))(t)
		// A group of three is 60 points, and so is rewarded as one piece is on a plain level.
		if first, last := moves[0], moves[s.Boards]; first.Terminal != 0 || last.Terminal != 1 || first.Reward < 0.0099 || first.Reward > 0.2 {
			t.Errorf("stored %+v and %+v", first, last)
		}
	})
}

func TestAStuckGameIsTerminal(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, open device.Opener) {
		s := small(t)
		s.Level = devicetest.Level(t, `"colors": 7, "moves": 2, "board": "0 1 2\n3 4 5\n6 0 1"`)
		l := trained(t, open, s, 3)
		if move := devicetest.Must(device.Read[device.Move](l.device, l.games.Transitions.Moves))(t)[0]; move != (device.Move{Terminal: 1}) {
			t.Errorf("stored %+v", move)
		}
	})
}

func TestActExploresAtTheScheduledRateAndOnlyAmongLegalMoves(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, open device.Opener) {
		const boards = 4000
		d := devicetest.Open(t, open)
		legal := device.NewMask(d, device.NewBoards(d, game.Classic(), boards))
		values := make([]float32, device.Tiles(boards)*112*device.Lanes)
		for i := range boards {
			values[device.At(i, 0, 112)], values[device.At(i, 5, 112)] = 9, -2
			values[device.At(i, 70, 112)], values[device.At(i, 111, 112)] = -1, -1
		}
		act := device.Act{
			Mask: legal, Exploration: device.Exploration{Span: 100, Start: 0.9, End: 0.3},
			Moves: device.Make[device.MoveCount](d, 1).View(), Values: device.Make[device.Activation](d, len(values)).View(), Actions: device.Make[device.Action](d, boards),
		}
		devicetest.Check(t, device.Write(d, legal.Masks, slices.Repeat([]uint64{1 << 5, 1<<(70-64) | 1<<(111-64)}, boards)...))
		devicetest.Check(t, device.Write(d, act.Values, values...))
		for moves, epsilon := range map[uint64]float64{0: 0.9, 50: 0.6, 500: 0.3} {
			devicetest.Check(t, device.Write(d, act.Moves, moves))
			devicetest.Check(t, device.Run(d, act))
			shares := map[int32]float64{5: -epsilon / 3, 70: -1 + 2*epsilon/3, 111: -epsilon / 3}
			for _, action := range devicetest.Must(device.Read[int32](d, act.Actions))(t) {
				shares[action] += 1.0 / boards
			}
			for action, miss := range shares {
				if len(shares) != 3 || math.Abs(miss) > 0.03 {
					t.Errorf("after %d moves, the share of action %d is off by %.3f", moves, action, miss)
				}
			}
		}
	})
}

func TestThePaperPresetIsThePapersSchedule(t *testing.T) {
	s := devicetest.Must(Algorithm.Preset("paper"))(t)
	got := []any{s.Steps, s.Boards, s.Updates, s.Batch, s.TargetEvery, s.Optimizer, s.Discount, s.EpsilonStart, s.EpsilonEnd}
	if want := []any{5_500_000, 1, 1, 64, 500, "sgd", 0.4, 0.4, 0.05}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	var shapes [][]int
	for _, tensor := range architecture(s).Tensors() {
		shapes = append(shapes, tensor.Shape)
	}
	if want := [][]int{{24, 1, 5, 5}, {24}, {12, 24, 3, 3}, {12}, {512, 3904}, {512}, {112, 512}, {112}}; !reflect.DeepEqual(shapes, want) {
		t.Errorf("the network's shapes are %v", shapes)
	}
}

func TestNonsenseSettingsAreRefused(t *testing.T) {
	for want, change := range map[string]func(*learn.Settings){
		"steps is 0":         func(s *learn.Settings) { s.Steps = 0 },
		"buffer is 9":        func(s *learn.Settings) { s.Buffer = 9 },
		"discount is NaN":    func(s *learn.Settings) { s.Discount = math.NaN() },
		"adam-beta1 is 1":    func(s *learn.Settings) { s.AdamBeta1 = 1 },
		"target-every is 0":  func(s *learn.Settings) { s.TargetEvery = 0 },
		"unknown optimizer":  func(s *learn.Settings) { s.Optimizer = "newton" },
		"filter-sizes has 2": func(s *learn.Settings) { s.FilterSizes = []int{3, 3} },
		"must be odd":        func(s *learn.Settings) { s.FilterSizes = []int{4} },
		"0 outputs":          func(s *learn.Settings) { s.Hidden = []int{0} },
		"the limit is":       func(s *learn.Settings) { s.Hidden = []int{16000, 16000} },
		"no level":           func(s *learn.Settings) { s.Level = nil },
	} {
		s := small(t)
		change(&s)
		if _, err := New(devicetest.Open(t, cpu.Opener(cpu.Options{})), s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}
