//go:build !(match3_cuda && cgo && amd64)

package standin

import (
	"errors"
	"os"
	"testing"

	"github.com/match3-sim/match3/internal/device/gpu/cuda"
)

var errUnavailable = errors.New("the CUDA stand-in needs the match3_cuda build tag, cgo and linux/amd64")

// Main runs the tests and exits. This build has no stand-in.
func Main(m *testing.M) { os.Exit(m.Run()) }

// Require skips the test unless there is a real GPU. This build has no stand-in.
func Require(t testing.TB) {
	t.Helper()
	gpu, err := cuda.Open(0)
	if err != nil {
		t.Skipf("%v; and %v", err, errUnavailable)
	}
	if err := gpu.Close(); err != nil {
		t.Fatal(err)
	}
}

// Environ fails in this build.
func Environ(settings ...string) ([]string, error) { return nil, errUnavailable }

// Admit does nothing in this build: a real driver loads any PTX.
func Admit(t testing.TB, source string) {}

// Counts reports false in this build.
func Counts() (counters Counters, ok bool) { return Counters{}, false }

// Profile fails in this build.
func Profile(repeats Repeats, work func() error) ([]Launch, error) { return nil, errUnavailable }
