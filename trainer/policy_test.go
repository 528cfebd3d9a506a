package trainer_test

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/nn/model"
	"github.com/match3-sim/match3/trainer"
)

// Like the others in testdata/v1, these are never written again. A3C's has one worker, and so one end.
func TestVersion1PolicyCheckpointsResume(t *testing.T) {
	for _, algorithm := range []string{"ppo", "a3c"} {
		dir := t.TempDir()
		devicetest.Check(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "v1", algorithm))))
		run := devicetest.Must(trainer.Resume(dir, onCPU))(t)
		if rows := run.History(); run.Algorithm() != algorithm || run.Moves() != 80 || len(rows) != 2 || !(rows[1].Entropy > 0) || !math.IsNaN(rows[1].Epsilon) {
			t.Errorf("%s resumed at move %d, with the metrics %+v", run.Algorithm(), run.Moves(), rows)
		}
		devicetest.Check(t, train(t, run, -1))
		got, want := devicetest.Must(model.Load(dir))(t), devicetest.Must(model.Load(filepath.Join(dir, "end.safetensors")))(t)
		if distance(got, want) > 1e-4 {
			t.Errorf("%s: a weight ends %v from where it should", algorithm, distance(got, want))
		}
	}
}
