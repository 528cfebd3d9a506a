// Package standin lets tests run CUDA kernels with no GPU. It builds a libcuda.so.1 that runs the
// shipped PTX on the CPU, checks every access, and is stricter than a real driver. See
// docs/stand-in.md. The product never imports it.
//
// A package whose tests use the GPU calls Main from its TestMain, and Require in each such test.
package standin

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// Counters are the stand-in's own counts, over all contexts since the process began.
type Counters struct {
	// Copies counts copies between host and device, in either direction, and PinnedCopies those of
	// them whose host memory was page-locked.
	Copies, PinnedCopies int64
	// KernelLaunches counts the kernels that have run, in graphs or not. Queued ones have not.
	KernelLaunches int64
	GraphLaunches  int64
	// LiveObjects counts the allocations, pinned ranges, streams, modules, functions and graphs that exist now.
	LiveObjects int64
	// Waits counts the calls that make the host wait for a stream or for a context.
	Waits int64
	// Blocks counts the kernels' blocks.
	Blocks int64
	// GlobalBytes is what threads loaded from and stored to global memory, before any cache.
	GlobalBytes int64
	// TensorProducts counts mma instructions, once for each warp.
	TensorProducts int64
}

// Copies returns how many copies between host and device the stand-in has seen. Unless this process
// runs on the stand-in, ok is false.
func Copies() (n int64, ok bool) {
	counters, ok := Counts()
	return counters.Copies, ok
}

// Env returns this process's environment, changed so that a child process loads the stand-in even
// where there is a GPU, with the KEY=VALUE settings added. It skips the test in a build that cannot
// have the stand-in.
func Env(t testing.TB, settings ...string) []string {
	t.Helper()
	if errUnavailable != nil {
		t.Skip(errUnavailable)
	}
	env, err := Environ(settings...)
	if err != nil {
		t.Fatal(err)
	}
	return env
}

const childVariable = "MATCH3_STANDIN_CHILD"

// InChild runs the calling test again in a child process, with the environment that Env gives, and
// fails if it fails there. It returns true in that child and false here:
//
//	if !standin.InChild(t, "MATCH3_STANDIN_DEVICES=2") {
//		return
//	}
func InChild(t *testing.T, settings ...string) bool {
	t.Helper()
	if os.Getenv(childVariable) == t.Name() {
		return true
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	child := exec.Command(self, "-test.v", "-test.run="+pattern)
	child.Env = append(Env(t, settings...), childVariable+"="+t.Name())
	output, err := child.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()+" (") {
		t.Errorf("the test did not pass in a child process (%v):\n%s", err, output)
	}
	return false
}
