// Package devicetest holds what the tests of several packages share.
package devicetest

import (
	"testing"

	"github.com/match3-sim/match3/internal/check/standin"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu"
	"github.com/match3-sim/match3/internal/device/cpu/simd"
	"github.com/match3-sim/match3/internal/device/gpu"
)

// Reference opens the CPU with the reference rules.
var Reference = cpu.Opener(cpu.Options{Reference: true})

// Each runs a subtest on the CPU with each of its instruction sets, and on CUDA: a real GPU if
// there is one, or else the stand-in. The package's TestMain must call standin.Main.
func Each(t *testing.T, test func(t *testing.T, open device.Opener)) {
	for _, kernels := range simd.Available() {
		t.Run(kernels.Name, func(t *testing.T) { test(t, cpu.Opener(cpu.Options{Threads: 3, Kernels: &kernels})) })
	}
	t.Run("cuda", func(t *testing.T) {
		standin.Require(t)
		test(t, gpu.Opener(0))
	})
}

// Open opens a device until the test ends.
func Open(t *testing.T, open device.Opener) device.Device {
	t.Helper()
	d := Must(open())(t)
	t.Cleanup(func() { Check(t, d.Close()) })
	return d
}

// Fataler is a test, or a property's test.
type Fataler interface {
	Helper()
	Fatal(args ...any)
}

// Check ends the test on an error.
func Check(t Fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Must takes a call's two results, as in Must(os.ReadFile(name))(t), and ends the test on an error.
func Must[T any](value T, err error) func(Fataler) T {
	return func(t Fataler) T {
		t.Helper()
		Check(t, err)
		return value
	}
}
