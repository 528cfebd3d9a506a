package actorcritic

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"testing"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu"
	"github.com/match3-sim/match3/internal/format/tensorfile"
	"github.com/match3-sim/match3/internal/learn"
)

var byName = map[string]*learn.Algorithm{learn.PPO: PPO, learn.A3C: A3C}

func rollout(s learn.Settings) int { return byName[s.Algorithm].Rollout(s) }

func tinyRun(t *testing.T, algorithm string) learn.Settings {
	s := devicetest.Must(byName[algorithm].Preset("fast"))(t).WithNet("mlp")
	s.Level, s.Hidden = devicetest.Must(game.Rectangle(4, 4, 4, 5))(t), []int{8}
	s.Steps, s.Boards, s.Buffer, s.Batch, s.ReportEvery = 600, 12, 60, 20, 120
	return s
}

func onThreads(t *testing.T, s learn.Settings, threads int) *Learner {
	return devicetest.Must(New(devicetest.Open(t, cpu.Opener(cpu.Options{Threads: threads})), s))(t)
}

func trainUntil(t *testing.T, l *Learner, moves int) *Learner {
	for l.Moves() < moves {
		devicetest.Check(t, l.Step())
	}
	return l
}

func TestPPOEndsTheSameOnAnyThreadsAndAfterARestore(t *testing.T) {
	s, file := tinyRun(t, learn.PPO), tensorfile.New(tensorfile.Format{})
	unbroken, restored := trainUntil(t, onThreads(t, s, 1), s.Steps), onThreads(t, s, 3)
	devicetest.Check(t, trainUntil(t, onThreads(t, s, 2), 180).Save(file))
	devicetest.Check(t, restored.Restore(file))
	trainUntil(t, restored, s.Steps)
	if !reflect.DeepEqual(devicetest.Must(restored.Model())(t), devicetest.Must(unbroken.Model())(t)) {
		t.Error("the models differ")
	}
	got, want := devicetest.Must(restored.Report())(t), devicetest.Must(unbroken.Report())(t)
	// As text, a NaN equals a NaN.
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("the report is %+v; want %+v", got, want)
	}
}

func TestAStalledWorkerHoldsUpNoOther(t *testing.T) {
	s := tinyRun(t, learn.A3C)
	s.ReportEvery = s.Steps
	l := onThreads(t, s, 2)
	// The first worker to find a gradient waits until the others have made all the other updates.
	updates, applied := s.Steps/rollout(s)*s.Workers, 0
	stall, othersDone, apply := make(chan struct{}, 1), make(chan struct{}), l.update
	stall <- struct{}{}
	l.update = func() error {
		if applied++; applied == updates-1 {
			close(othersDone)
		}
		return apply()
	}
	var stalled *worker
	for _, w := range l.workers.all {
		findGradient := w.findGradient
		w.findGradient = func() error {
			select {
			case <-stall:
				stalled = w
				<-othersDone
			default:
			}
			return findGradient()
		}
	}
	devicetest.Check(t, l.Step())
	moves := devicetest.Must(device.Read[uint64](stalled.device, stalled.games.Moves))(t)[0]
	if l.Moves() != s.Steps || applied != updates || int(moves) != rollout(s)/s.Workers {
		t.Errorf("%d moves and %d updates, with %d moves by the stalled worker", l.Moves(), applied, moves)
	}
}

func TestWorkersPlayDifferentGamesAndRestoreThem(t *testing.T) {
	s, file := tinyRun(t, learn.A3C), tensorfile.New(tensorfile.Format{})
	saved, restored := trainUntil(t, onThreads(t, s, 2), 240), onThreads(t, s, 1)
	devicetest.Check(t, saved.Save(file))
	devicetest.Check(t, restored.Restore(file))
	games := map[uint64]bool{}
	for i, a := range restored.actors {
		progress := devicetest.Must(device.Read[device.Progress](a.device, a.games.Env.Progress))(t)
		if want := devicetest.Must(device.Read[device.Progress](saved.actors[i].device, saved.actors[i].games.Env.Progress))(t); !reflect.DeepEqual(progress, want) {
			t.Errorf("worker %d is at %v; want %v", i, progress, want)
		}
		for _, p := range progress {
			games[p.Game] = true
		}
	}
	if trainUntil(t, restored, s.Steps); len(games) != s.Boards || restored.Moves() != s.Steps {
		t.Errorf("%d games on %d boards, and %d moves", len(games), s.Boards, restored.Moves())
	}
}

func TestDivergenceIsReportedAndNotSaved(t *testing.T) {
	for _, algorithm := range []string{learn.PPO, learn.A3C} {
		s := tinyRun(t, algorithm)
		s.Optimizer, s.LearningRate = "sgd", 1e12
		l := trainUntil(t, onThreads(t, s, 1), s.Steps)
		saving := l.Save(tensorfile.New(tensorfile.Format{}))
		if _, err := l.Report(); !errors.Is(err, learn.ErrDiverged) || !errors.Is(saving, learn.ErrDiverged) {
			t.Errorf("%s: reporting gave %v, and saving %v", algorithm, err, saving)
		}
	}
}

func TestAReportOnGoalsAddsUp(t *testing.T) {
	s := devicetest.Must(PPO.Preset("paper"))(t)
	s.Hidden = []int{8}
	r := devicetest.Must(trainUntil(t, onThreads(t, s, 1), 10_000).Report())(t)
	// The games still in play have earned a little too.
	if want := 1 - r.JellyLeft/18 + r.WinRate; !(r.JellyLeft < 18 && want <= r.GameReward && r.GameReward < want+0.005) {
		t.Errorf("a game's reward is %v; want %v from %+v", r.GameReward, want, r)
	}
	if plain := devicetest.Must(trainUntil(t, onThreads(t, tinyRun(t, learn.PPO), 1), 120).Report())(t); !math.IsNaN(plain.WinRate) || !(plain.GameScore >= 15) {
		t.Errorf("with no goals the report is %+v", plain)
	}
}

func TestShuffleIsAFairPermutation(t *testing.T) {
	for _, count := range []int{1, 2, 3, 31, 32, 33, 3840} {
		seen := map[int]bool{}
		for place := range count {
			if entry := device.Shuffle(5, 9, place, count); entry < count {
				seen[entry] = true
			}
		}
		if len(seen) != count {
			t.Errorf("%d places have %d entries", count, len(seen))
		}
	}
	// Neighboring places share a batch, so their entries must have nothing in common.
	const count, epochs, parts = 256, 16_000, 4
	var pairs [parts][parts]int
	for epoch := range uint64(epochs) {
		pairs[device.Shuffle(1, epoch, 6, count)*parts/count][device.Shuffle(1, epoch, 7, count)*parts/count]++
	}
	for _, row := range pairs {
		for _, times := range row {
			if times < 850 || times > 1150 {
				t.Fatalf("pairs of quarters came %v times; want about 1,000 each", pairs)
			}
		}
	}
}
