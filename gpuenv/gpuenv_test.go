package gpuenv_test

import (
	"runtime"
	"slices"
	"testing"

	"github.com/match3-sim/match3/batch"
	"github.com/match3-sim/match3/gpuenv"
	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/check/standin"
)

func TestAStepsCopiesArePinnedAndItsResultsOutliveTheEnv(t *testing.T) {
	if !standin.InChild(t) {
		return
	}
	env := devicetest.Must(gpuenv.New(batch.Config{Boards: 301}, 0))(t)
	step := func() []int8 {
		devicetest.Must(env.Step(devicetest.Must(env.RandomActions())(t)))(t)
		devicetest.Must(env.Masks(batch.Current))(t)
		return devicetest.Must(env.Observe(batch.Current))(t)
	}
	step() // The first also uploads its programs.
	before, _ := standin.Counts()
	planes := step()
	after, _ := standin.Counts()
	if copies, pinned := after.Copies-before.Copies, after.PinnedCopies-before.PinnedCopies; copies != 5 || pinned != 5 {
		t.Errorf("%d of %d copies were pinned", pinned, copies)
	}
	want := slices.Clone(planes)
	devicetest.Check(t, env.Close())
	if !slices.Equal(planes, want) {
		t.Error("closing changed the observations")
	}
}

// Go ends a program that loses track of pinned memory.
func TestAnEnvThatIsNeverClosedOnlyLeaks(t *testing.T) {
	if !standin.InChild(t) {
		return
	}
	devicetest.Must(devicetest.Must(gpuenv.New(batch.Config{Boards: 1}, 0))(t).RandomActions())(t)
	for range 3 {
		finalized := make(chan struct{})
		runtime.SetFinalizer(new([64]byte), func(*[64]byte) { close(finalized) })
		runtime.GC()
		<-finalized
	}
}
