package trainer_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"image/png"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/match3-sim/match3/agent"
	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/check/standin"
	"github.com/match3-sim/match3/internal/nn/model"
	"github.com/match3-sim/match3/trainer"
)

func TestMain(m *testing.M) { standin.Main(m) }

var onCPU = trainer.Options{Device: "cpu"}

func small(t *testing.T) trainer.Settings {
	s := devicetest.Must(trainer.Preset("fast"))(t)
	s.Level = devicetest.Must(game.Rectangle(4, 4, 4, 5))(t)
	s.Steps, s.Boards, s.Batch, s.Buffer, s.Warmup, s.TargetEvery, s.ReportEvery = 395, 10, 16, 125, 30, 7, 70
	s.Filters, s.FilterSizes, s.Hidden = []int{3}, []int{3}, []int{16}
	return s
}

// train runs until the end, or until the run has played `stop` moves, and closes the run.
func train(t *testing.T, run *trainer.Run, stop int) error {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := run.Train(ctx, func(moves int, _ trainer.Metrics) {
		if moves == stop {
			cancel()
		}
	})
	devicetest.Check(t, run.Close())
	return err
}

func finished(t *testing.T, s trainer.Settings, options trainer.Options) string {
	dir := t.TempDir()
	devicetest.Check(t, train(t, devicetest.Must(trainer.Start(dir, s, options))(t), -1))
	return dir
}

func read(t *testing.T, dir, name string) []byte {
	t.Helper()
	return devicetest.Must(os.ReadFile(filepath.Join(dir, name)))(t)
}

// metrics returns the rows of metrics.csv without their timings.
func metrics(t *testing.T, dir string) (rows []string) {
	for _, row := range devicetest.Must(csv.NewReader(bytes.NewReader(read(t, dir, "metrics.csv"))).ReadAll())(t) {
		rows = append(rows, strings.Join(slices.Delete(row, 1, 3), ","))
	}
	return rows
}

func refused(t *testing.T, want string) func(*trainer.Run, error) {
	return func(_ *trainer.Run, err error) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

func TestARunWritesItsFolder(t *testing.T) {
	dir := finished(t, small(t), trainer.Options{Device: "cpu", Command: "the command"})
	var names []string
	for _, entry := range devicetest.Must(os.ReadDir(dir))(t) {
		names = append(names, entry.Name())
	}
	if want := []string{"checkpoint.safetensors", "events.out.tfevents.match3", "metrics.csv", "model.safetensors", "reward.png", "settings.json"}; !slices.Equal(names, want) {
		t.Errorf("the folder holds %v", names)
	}
	if rows := metrics(t, dir); len(rows) != 7 || !strings.HasPrefix(rows[1], "70,") || !strings.HasPrefix(rows[6], "400,") {
		t.Errorf("the metrics are %q", rows)
	}
	devicetest.Must(png.Decode(bytes.NewReader(read(t, dir, "reward.png"))))(t)
	if m := devicetest.Must(model.Load(dir))(t); m.Command != "the command" || m.Level.Name() != "4x4x4" {
		t.Errorf("the model has the command %q and the level %q", m.Command, m.Level.Name())
	}
}

func TestTrainingLearns(t *testing.T) {
	s := small(t)
	s.Steps, s.Boards, s.Batch, s.Buffer, s.TargetEvery, s.ReportEvery = 500_000, 128, 128, 50_000, 50, 100_000
	// Rounding moves a run as far as a new seed does, and seeds give 17% to 18% here.
	s.Filters, s.Hidden, s.LearningRate, s.RewardScale = []int{16}, []int{64}, 2e-3, 0.1
	learned := devicetest.Must(agent.Load(finished(t, s, onCPU)))(t)
	s.Steps = 1
	unlearned := devicetest.Must(agent.Load(finished(t, s, onCPU)))(t)
	results := devicetest.Must(agent.Evaluate(t.Context(), []*agent.Agent{learned, unlearned}, agent.Options{Level: s.Level, Games: 5000, Device: "cpu"}))(t)
	if got, before := *results[0].VsRandom, *results[1].VsRandom; got < 12 || before > 5 {
		t.Errorf("it went from %.1f%% to %.1f%% above random", before, got)
	}
}

func TestAnInterruptedRunEndsLikeAnUnbrokenOne(t *testing.T) {
	for _, name := range []string{"cpu", "cuda"} {
		t.Run(name, func(t *testing.T) {
			if name == "cuda" {
				standin.Require(t)
			}
			want, dir := finished(t, small(t), trainer.Options{Device: name}), t.TempDir()
			run := devicetest.Must(trainer.Start(dir, small(t), trainer.Options{Device: name}))(t)
			for threads, stop := range []int{20, 100, 280} {
				if err := train(t, run, stop); !errors.Is(err, context.Canceled) {
					t.Fatalf("got %v", err)
				}
				if run = devicetest.Must(trainer.Resume(dir, trainer.Options{Device: name, Threads: threads}))(t); run.Moves() != stop {
					t.Fatalf("stopped at move %d, and resumed at %d", stop, run.Moves())
				}
			}
			devicetest.Check(t, train(t, run, -1))
			if !bytes.Equal(read(t, dir, model.FileName), read(t, want, model.FileName)) {
				t.Error("the models differ")
			}
			if !slices.Equal(metrics(t, dir), metrics(t, want)) {
				t.Errorf("the metrics are\n%q\nwant\n%q", metrics(t, dir), metrics(t, want))
			}
		})
	}
}

// testdata/v1 holds a checkpoint for each board layout, with the model that it leads to. Every
// release must open these, so they are never written again.
func TestVersion1CheckpointsResume(t *testing.T) {
	for _, layout := range []string{"classic", "plain", "full"} {
		dir := t.TempDir()
		devicetest.Check(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "v1", layout))))
		run := devicetest.Must(trainer.Resume(dir, onCPU))(t)
		if run.Moves() != 200 {
			t.Errorf("%s resumed at move %d", layout, run.Moves())
		}
		devicetest.Check(t, train(t, run, -1))
		got, want := devicetest.Must(model.Load(dir))(t), devicetest.Must(model.Load(filepath.Join(dir, "end.safetensors")))(t)
		if distance(got, want) > 1e-5 {
			t.Errorf("%s: a weight ends %v from where it should", layout, distance(got, want))
		}
	}
}

func distance(a, b *model.Model) (largest float32) {
	for i, tensor := range a.Weights {
		for j, value := range tensor.Values {
			largest = max(largest, value-b.Weights[i].Values[j], b.Weights[i].Values[j]-value)
		}
	}
	return largest
}

func TestAFinishedRunCanWriteItsModelInHalfPrecision(t *testing.T) {
	dir := finished(t, small(t), onCPU)
	full := devicetest.Must(model.Load(dir))(t)
	devicetest.Check(t, train(t, devicetest.Must(trainer.Resume(dir, trainer.Options{Device: "cpu", Half: true}))(t), -1))
	if off := distance(devicetest.Must(model.Load(dir))(t), full); off == 0 || off > 0x1p-12 || !bytes.Contains(read(t, dir, model.FileName), []byte(`"F16"`)) {
		t.Errorf("the weights moved by %v", off)
	}
}

func TestARunFolderIsNeverOverwritten(t *testing.T) {
	dir := t.TempDir()
	refused(t, "no run to resume")(trainer.Resume(dir, onCPU))
	refused(t, "no such file")(trainer.Resume(filepath.Join(dir, "missing"), onCPU))
	run := devicetest.Must(trainer.Start(dir, small(t), onCPU))(t)
	refused(t, "in use by another run")(trainer.Resume(dir, onCPU))
	devicetest.Check(t, train(t, run, -1))
	before := read(t, dir, "checkpoint.safetensors")
	refused(t, "already holds a run")(trainer.Start(dir, small(t), onCPU))
	refused(t, "not a directory")(trainer.Start(filepath.Join(dir, "metrics.csv"), small(t), onCPU))
	refused(t, "is not empty")(trainer.Start(filepath.Dir(dir), small(t), onCPU))
	if !bytes.Equal(read(t, dir, "checkpoint.safetensors"), before) {
		t.Error("the checkpoint changed")
	}
}

func TestADamagedCheckpointIsRefused(t *testing.T) {
	dir := finished(t, small(t), onCPU)
	good := read(t, dir, "checkpoint.safetensors")
	flipped := slices.Clone(good)
	flipped[len(good)/2] ^= 1
	for _, c := range []struct {
		want     string
		contents []byte
	}{
		{"cut short", good[:len(good)/2]},
		{"checksum", flipped},
		{"checksum", bytes.Replace(good, []byte(`\"boards\":10`), []byte(`\"boards\":11`), 1)},
		{"not a match3 checkpoint", read(t, dir, model.FileName)},
	} {
		devicetest.Check(t, os.WriteFile(filepath.Join(dir, "checkpoint.safetensors"), c.contents, 0o666))
		refused(t, c.want)(trainer.Resume(dir, onCPU))
	}
}

func TestDivergenceStopsTheRunAndKeepsTheLastGoodCheckpoint(t *testing.T) {
	for name, every := range map[string]time.Duration{"cpu": time.Nanosecond, "cuda": time.Hour} {
		t.Run(name, func(t *testing.T) {
			if name == "cuda" {
				standin.Require(t)
			}
			s, dir := small(t), t.TempDir()
			s.Optimizer, s.LearningRate = "sgd", 1e9
			run := devicetest.Must(trainer.Start(dir, s, trainer.Options{Device: name, CheckpointEvery: every}))(t)
			if err := train(t, run, -1); !errors.Is(err, trainer.ErrDiverged) || run.Moves() > 140 {
				t.Fatalf("at move %d: %v", run.Moves(), err)
			}
			if _, err := model.Load(dir); !errors.Is(err, os.ErrNotExist) {
				t.Errorf("loading the model gave %v", err)
			}
			// Resume refuses weights that are not finite.
			kept := devicetest.Must(trainer.Resume(dir, onCPU))(t)
			defer kept.Close()
			if kept.Moves() >= run.Moves() || name == "cpu" && kept.Moves() < s.Warmup {
				t.Errorf("it stopped at move %d, and kept move %d", run.Moves(), kept.Moves())
			}
		})
	}
}

// A limit on file size stands in for a full disk: the checkpoint outgrows it as the buffer fills.
func TestAFailedWriteLosesNothing(t *testing.T) {
	// The limit below holds for a whole process, and this one may have a long log for `go test`.
	const inChild = "MATCH3_TEST_FILE_LIMIT"
	if os.Getenv(inChild) == "" {
		child := exec.Command(devicetest.Must(os.Executable())(t), "-test.v", "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), inChild+"=1")
		output, err := child.CombinedOutput()
		if err != nil || !bytes.Contains(output, []byte("--- PASS: "+t.Name())) {
			t.Errorf("the test did not pass in a child process (%v):\n%s", err, output)
		}
		return
	}

	dir := t.TempDir()
	run := devicetest.Must(trainer.Start(dir, small(t), onCPU))(t)
	var limit syscall.Rlimit
	devicetest.Check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	signal.Ignore(syscall.SIGXFSZ)
	devicetest.Check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(len(read(t, dir, "checkpoint.safetensors"))), Max: limit.Max}))
	err := train(t, run, 200)
	devicetest.Check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	refused(t, "checkpoint.safetensors: file too large; the checkpoint at move 0 is kept")(nil, err)

	devicetest.Check(t, train(t, devicetest.Must(trainer.Resume(dir, onCPU))(t), -1))
	want := finished(t, small(t), onCPU)
	if !bytes.Equal(read(t, dir, model.FileName), read(t, want, model.FileName)) || !slices.Equal(metrics(t, dir), metrics(t, want)) {
		t.Error("the resumed run differs from an unbroken one")
	}
}
