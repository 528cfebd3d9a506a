package cuda_test

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/check/standin"
	"github.com/match3-sim/match3/internal/device/gpu/cuda"
	"github.com/match3-sim/match3/kernels"
)

func TestMain(m *testing.M) { standin.Main(m) }

//go:embed testdata/kernels.ptx
var testKernels string

// wantError checks for one line with all the parts.
func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got the error %v; want one line with %q", err, part)
		}
	}
}

// rig is a context with the test kernels and four bytes of memory.
type rig struct {
	*cuda.Context
	module *cuda.Module
	scale  cuda.Kernel
	memory cuda.Ptr
}

func newRig(t *testing.T) rig {
	t.Helper()
	standin.Require(t)
	standin.Admit(t, testKernels)
	var r rig
	var err error
	r.Context, err = cuda.Open(0)
	devicetest.Check(t, err)
	t.Cleanup(func() { devicetest.Check(t, r.Close()) })
	r.module, err = r.Load(testKernels)
	devicetest.Check(t, err)
	r.scale, err = r.module.Kernel("scale")
	devicetest.Check(t, err)
	r.memory, err = r.Alloc(4)
	devicetest.Check(t, err)
	return r
}

func (r rig) scaling(factor, term uint64) cuda.Launch {
	return cuda.Launch{Kernel: r.scale, Grid: [3]int{1}, Block: [3]int{4}, Args: []uint64{uint64(r.memory), factor, term}}
}

func (r rig) holds(want ...byte) error {
	got := make([]byte, len(want))
	if err := r.Download(got, r.memory); err != nil {
		return err
	}
	if !bytes.Equal(got, want) {
		return fmt.Errorf("the GPU holds %v, want %v", got, want)
	}
	return nil
}

func TestWorkRunsInTheOrderAskedFor(t *testing.T) {
	r := newRig(t)
	nothing, err := r.module.Kernel("nothing")
	devicetest.Check(t, err)
	launches := []cuda.Launch{r.scaling(2, 0), r.scaling(1, 1), {Kernel: nothing, Grid: [3]int{1}, Block: [3]int{1}}}
	source := []byte{1, 2, 3, 4}
	devicetest.Check(t, r.Upload(r.memory, source))
	clear(source)
	graph, err := r.NewGraph(launches)
	devicetest.Check(t, err)
	launches[0].Args[1] = 99
	devicetest.Check(t, r.holds(1, 2, 3, 4))

	devicetest.Check(t, graph.Launch())
	devicetest.Check(t, r.Zero(r.memory+1, 1))
	devicetest.Check(t, graph.Launch())
	devicetest.Check(t, r.Upload(r.memory+3, []byte{50}))
	devicetest.Check(t, r.holds(7, 1, 15, 50))

	if got, want := r.Traffic(), (cuda.Traffic{Uploads: 2, Downloads: 2, Bytes: 13, GraphLaunches: 2}); got != want {
		t.Errorf("Traffic() = %+v, want %+v", got, want)
	}
}

func TestEmptyRequestsSucceedAndCopyNothing(t *testing.T) {
	r := newRig(t)
	p, err := r.Alloc(0)
	devicetest.Check(t, err)
	graph, err := r.NewGraph(nil)
	devicetest.Check(t, err)
	devicetest.Check(t, errors.Join(r.Zero(p, 0), r.Upload(p, nil), r.Download(nil, p), graph.Launch(), r.Sync()))
	if got := r.Traffic(); p != 0 || got != (cuda.Traffic{GraphLaunches: 1}) {
		t.Errorf("Alloc(0) = %#x and Traffic() = %+v", p, got)
	}
}

// onNewThread keeps its goroutine locked, so the thread ends with it and is never used again.
func onNewThread(f func() error) error {
	result := make(chan error)
	go func() {
		runtime.LockOSThread()
		result <- f()
	}()
	return <-result
}

func TestSeveralContextsWorkAtOnceFromAnyThread(t *testing.T) {
	rigs := []rig{newRig(t), newRig(t), newRig(t)}
	results := make(chan error)
	for i, r := range rigs {
		go func() {
			err := r.Zero(r.memory, 4)
			for range 20 {
				var graph *cuda.Graph
				err = errors.Join(err, onNewThread(func() (err error) {
					graph, err = r.NewGraph([]cuda.Launch{r.scaling(1, uint64(i+1))})
					return err
				}))
				if err == nil {
					err = onNewThread(graph.Launch)
				}
			}
			results <- errors.Join(err, r.holds(byte(20*(i+1))), onNewThread(r.Close))
		}()
	}
	for range rigs {
		if err := <-results; err != nil {
			t.Error(err)
		}
	}
}

func TestBadRequestsAreRefusedAndDoNoHarm(t *testing.T) {
	r, other := newRig(t), newRig(t)
	_, err := r.module.Kernel("absent")
	wantError(t, err, "cannot find the kernel absent", "CUDA_ERROR_NOT_FOUND")
	for _, image := range []string{"", kernels.Fatbin[:len(kernels.Fatbin)-1]} {
		_, err = r.Load(image)
		wantError(t, err, "their image is cut short")
	}
	_, err = r.Alloc(-1)
	wantError(t, err, "cannot allocate -1 bytes")
	wantError(t, r.Zero(r.memory, -1), "cannot clear -1 bytes")

	for _, c := range []struct {
		spoil   func(*cuda.Launch)
		message string
	}{
		{func(l *cuda.Launch) { l.Kernel = cuda.Kernel{} }, "a kernel that this context did not load"},
		{func(l *cuda.Launch) { l.Kernel = other.scale }, "a kernel that this context did not load"},
		{func(l *cuda.Launch) { l.Grid[0] = 0 }, "scale with grid [0 0 0] and block [4 0 0]: a size is out of range"},
		{func(l *cuda.Launch) { l.Block[1] = -1 }, "a size is out of range"},
		{func(l *cuda.Launch) { l.Block[0] = 2048 }, "CUDA_ERROR_INVALID_VALUE"},
	} {
		bad := r.scaling(0, 9)
		c.spoil(&bad)
		_, err = r.NewGraph([]cuda.Launch{r.scaling(0, 9), bad})
		wantError(t, err, c.message)
	}

	devicetest.Check(t, r.Zero(r.memory, 4))
	graph, err := r.NewGraph([]cuda.Launch{r.scaling(1, 5)})
	devicetest.Check(t, err)
	devicetest.Check(t, graph.Launch())
	devicetest.Check(t, r.holds(5, 5, 5, 5))
}

func TestAClosedContextRefusesWork(t *testing.T) {
	r := newRig(t)
	graph, err := r.NewGraph([]cuda.Launch{r.scaling(1, 1)})
	devicetest.Check(t, err)
	devicetest.Check(t, graph.Launch())
	devicetest.Check(t, r.Close())
	devicetest.Check(t, r.Close())
	_, allocErr := r.Alloc(1)
	_, kernelErr := r.module.Kernel("scale")
	for _, err := range []error{allocErr, kernelErr, graph.Launch(), r.Sync(), r.holds(0)} {
		wantError(t, err, "the GPU context is closed")
	}
}

func TestTheShippedKernelsLoadFromAnUnalignedString(t *testing.T) {
	_, err := newRig(t).Load((" " + kernels.Fatbin)[1:])
	devicetest.Check(t, err)
}
