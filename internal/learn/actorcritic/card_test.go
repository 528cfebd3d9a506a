package actorcritic

import (
	"reflect"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/check/standin"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu"
	"github.com/match3-sim/match3/internal/device/gpu"
	"github.com/match3-sim/match3/internal/format/tensorfile"
	"github.com/match3-sim/match3/internal/learn"
)

func TestMain(m *testing.M) { standin.Main(m) }

func learnerOn(t *testing.T, open device.Opener, s learn.Settings) *Learner {
	s.Precision = "float32"
	return devicetest.Must(New(devicetest.Open(t, open), s))(t)
}

func checkpoint(t *testing.T, l *Learner) *tensorfile.File {
	file := tensorfile.New(tensorfile.Format{})
	devicetest.Check(t, l.Save(file))
	return file
}

func TestACardCopiesNothingBetweenReports(t *testing.T) {
	standin.Require(t)
	// A rollout has five moves and the advantages, and then six updates or one.
	for algorithm, graphs := range map[string]int64{learn.PPO: 12, learn.A3C: 7} {
		s := tinyRun(t, algorithm)
		s.Epochs, s.Horizon = 2, 5
		l := trainUntil(t, learnerOn(t, gpu.Opener(0), s), rollout(s))
		card := l.actors[0].device.(*gpu.Device)
		devicetest.Check(t, card.Wait())
		want := card.Traffic()
		copiesBefore, _ := standin.Copies()

		trainUntil(t, l, 3*rollout(s))
		devicetest.Check(t, card.Wait())

		want.GraphLaunches += 2 * graphs
		if copies, _ := standin.Copies(); card.Traffic() != want || copies != copiesBefore {
			t.Errorf("%s: traffic is %+v, not %+v, and the driver saw %d copies", algorithm, card.Traffic(), want, copies-copiesBefore)
		}
		if updates := devicetest.Must(device.Read[uint64](card, l.Updates))(t)[0]; int64(updates) != 3*(graphs-6) {
			t.Errorf("%s made %d updates", algorithm, updates)
		}
	}
}

// Programs that share a graph overlap, so this finds a dependency that the planner misses.
func TestMovesAndUpdatesInOneGraphGiveTheCPUsResult(t *testing.T) {
	standin.Require(t)
	s := tinyRun(t, learn.PPO)
	s.Boards, s.Buffer, s.Batch, s.Epochs, s.Steps, s.Optimizer, s.LearningRate = 2, 34, 2, 1, 34, "sgd", 0.1
	sameRun(t, trainUntil(t, learnerOn(t, gpu.Opener(0), s), s.Steps), trainUntil(t, onThreads(t, s, 1), s.Steps))
}

func sameRun(t *testing.T, got, want *Learner) {
	t.Helper()
	weights := func(l *Learner) (all []float64) {
		for _, tensor := range devicetest.Must(l.Model())(t).Weights {
			for _, value := range tensor.Values {
				all = append(all, float64(value))
			}
		}
		return all
	}
	boards := func(l *Learner) []byte { return devicetest.Must(checkpoint(t, l).Bytes("env.boards"))(t) }
	if distance := floats.Distance(weights(got), weights(want), 2); !(distance < 1e-4) || !reflect.DeepEqual(boards(got), boards(want)) {
		t.Errorf("the boards differ, or the weights, by %g", distance)
	}
}

func TestCheckpointsResumeOnTheOtherDevice(t *testing.T) {
	standin.Require(t)
	host, card := cpu.Opener(cpu.Options{Threads: 2}), gpu.Opener(0)
	// With one worker, A3C is the same on both.
	for _, algorithm := range []string{learn.PPO, learn.A3C} {
		s := tinyRun(t, algorithm)
		s.Workers, s.Steps, s.ReportEvery, s.LearningRate, s.AdamEpsilon = 1, 3*rollout(s), rollout(s), 0.01, 1e-4
		var l *Learner
		for i, open := range []device.Opener{host, card, host} {
			next := learnerOn(t, open, s)
			if l != nil {
				devicetest.Check(t, next.Restore(checkpoint(t, l)))
			}
			l = trainUntil(t, next, (i+1)*rollout(s))
		}
		sameRun(t, l, trainUntil(t, learnerOn(t, host, s), s.Steps))
	}
}

func TestWorkersShareOutACardsGamesAndPlayNoneTwice(t *testing.T) {
	standin.Require(t)
	s := tinyRun(t, learn.A3C)
	onCard, workers := trainUntil(t, learnerOn(t, gpu.Opener(0), s), rollout(s)), onThreads(t, s, 2)
	devicetest.Check(t, workers.Restore(checkpoint(t, onCard)))
	sameRun(t, workers, onCard)
	// A board's next game is further on by its worker's number of boards.
	seen := map[uint64]bool{}
	for _, a := range workers.actors {
		boards := devicetest.Must(device.Read[device.Progress](a.device, a.games.Env.Progress))(t)
		for _, board := range boards {
			seen[board.Game], seen[board.Game+uint64(len(boards))] = true, true
		}
	}
	if len(seen) != 2*s.Boards {
		t.Errorf("this game and the next of %d boards are %d different games", s.Boards, len(seen))
	}
	trainUntil(t, workers, 2*rollout(s))
	devicetest.Check(t, onCard.Restore(checkpoint(t, workers)))
	sameRun(t, onCard, workers)
	devicetest.Must(trainUntil(t, onCard, 3*rollout(s)).Report())(t)
}
