package cuda_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/check/standin"
	"github.com/match3-sim/match3/internal/device/gpu/cuda"
)

// The tests here need a driver that can be told what to report, so each runs in a child process.

func TestOpenNamesTheCauseAndTheCure(t *testing.T) {
	for _, c := range []struct {
		name, setting string
		ordinal       int
		cause, cure   string
	}{
		{"old_driver", "DRIVER_VERSION=11080", 0, "supports only CUDA 11.8, and 12.0 is needed", "update it"},
		{"no_device", "DEVICES=0", 0, "finds no GPU", "check nvidia-smi"},
		{"one_device", "DEVICES=1", 1, "no GPU 1: this machine has one", "use --device cuda:0"},
		{"past_the_last", "DEVICES=2", 2, "no GPU 2: this machine has 2", "cuda:0 to cuda:1"},
		{"negative", "DEVICES=2", -1, "no GPU -1", "cuda:0 to cuda:1"},
		{"old_card", "CAPABILITY=7.0", 0, "compute capability 7.0, and 7.5 is needed", "Turing or newer"},
		{"init_fails", "MEMORY=1G", 0, "MATCH3_STANDIN_MEMORY=1G is not a whole number", "check nvidia-smi"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if standin.InChild(t, "MATCH3_STANDIN_"+c.setting) {
				_, err := cuda.Open(c.ordinal)
				wantError(t, err, c.cause, c.cure)
			}
		})
	}
}

func TestOpenWithoutADriver(t *testing.T) {
	// An empty file is found first, so no driver loads even where one is installed.
	dir := t.TempDir()
	devicetest.Check(t, os.WriteFile(filepath.Join(dir, "libcuda.so.1"), nil, 0o600))
	if standin.InChild(t, "LD_PRELOAD=", "LD_LIBRARY_PATH="+dir) {
		_, err := cuda.Open(0)
		wantError(t, err, "no NVIDIA driver found", "libcuda.so.1", "install one, or use --device cpu")
		if _, ok := standin.Copies(); ok {
			t.Error("Copies reports a stand-in that is not loaded")
		}
	}
}

func TestOpenDescribesTheCard(t *testing.T) {
	if !standin.InChild(t, "MATCH3_STANDIN_DEVICES=2", "MATCH3_STANDIN_CAPABILITY=12.0", "MATCH3_STANDIN_MULTIPROCESSORS=170") {
		return
	}
	c, err := cuda.Open(1)
	devicetest.Check(t, err)
	if !c.StandIn() || !strings.Contains(c.Name(), "stand-in") || !strings.Contains(c.Name(), "not a GPU") || c.Multiprocessors() != 170 {
		t.Errorf("StandIn() = %t, Name() = %q, Multiprocessors() = %d", c.StandIn(), c.Name(), c.Multiprocessors())
	}
	devicetest.Check(t, c.Close())
}

func TestAnotherCardsMemoryIsNotCopied(t *testing.T) {
	if !standin.InChild(t, "MATCH3_STANDIN_DEVICES=2") {
		return
	}
	first, second := devicetest.Must(cuda.Open(0))(t), devicetest.Must(cuda.Open(1))(t)
	theirs, ours := devicetest.Must(first.Alloc(16))(t), devicetest.Must(second.Alloc(16))(t)
	wantError(t, second.StartCopy(ours, theirs+8, 8), "is on cuda:0", "move it to cuda:1")
	wantError(t, second.StartCopy(theirs, ours, 8), "is on cuda:0", "move it to cuda:1")
	devicetest.Check(t, second.StartCopy(ours, ours+8, 8))
}

func TestTheOldestDriverAndCardWork(t *testing.T) {
	if standin.InChild(t, "MATCH3_STANDIN_DRIVER_VERSION=12000", "MATCH3_STANDIN_CAPABILITY=7.5") {
		TestWorkRunsInTheOrderAskedFor(t)
	}
}

func TestTooLittleMemory(t *testing.T) {
	if !standin.InChild(t, "MATCH3_STANDIN_MEMORY=4194304") {
		return
	}
	r := newRig(t)
	_, err := r.Alloc(1 << 20)
	devicetest.Check(t, err)
	_, err = r.Alloc(3 << 29)
	wantError(t, err, "too little GPU memory: asked for 1.50 GiB, but 3.0 MiB of 4.0 MiB is free", "use fewer boards")
	_, err = r.Alloc(3<<20 - 4)
	devicetest.Check(t, err)
	_, err = r.Alloc(1)
	wantError(t, err, "but 0 bytes of 4.0 MiB is free")
}

func TestCopiesPastTheEndAreRefused(t *testing.T) {
	if !standin.InChild(t) {
		return
	}
	r := newRig(t)
	wantError(t, r.Upload(r.memory+1, make([]byte, 4)), "cannot copy to the GPU", "4 bytes at offset 1")
	wantError(t, r.Download(make([]byte, 5), r.memory), "cannot copy from the GPU", "5 bytes at offset 0")
	wantError(t, r.Zero(r.memory, 5), "cannot clear GPU memory", "CUDA_ERROR_INVALID_VALUE")
	if got := r.Traffic(); got != (cuda.Traffic{}) {
		t.Errorf("refused copies were counted: %+v", got)
	}
}

func TestCloseFreesEverything(t *testing.T) {
	if !standin.InChild(t) {
		return
	}
	live := func() int64 {
		counters, _ := standin.Counts()
		return counters.LiveObjects
	}
	newRig(t) // keeps the primary context, whose end would hide a leak
	before := live()
	r := newRig(t)
	_, err := r.NewGraph([]cuda.Launch{r.scaling(1, 1)})
	devicetest.Check(t, err)
	_, err = r.NewGraph([]cuda.Launch{{}})
	wantError(t, err, "did not load")
	during := live()
	devicetest.Check(t, r.Close())
	if after := live(); during <= before || after != before {
		t.Errorf("live objects went from %d to %d to %d", before, during, after)
	}
}
