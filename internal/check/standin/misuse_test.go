//go:build match3_cuda && cgo && amd64

package standin

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestMisuseOfTheDriverIsRefused(t *testing.T) {
	source, err := os.ReadFile("testdata/misuse.cc")
	if err != nil {
		t.Fatal(err)
	}
	driver, err := buildDriver()
	if err != nil {
		t.Fatal(err)
	}
	program, err := compile("misuse", map[string]string{"main.cc": string(source)},
		append(includeFlags(), "-pthread", "-no-pie", "-Wl,--no-as-needed", driver))
	if err != nil {
		t.Fatal(err)
	}

	const duringCapture = " is not allowed during a capture (CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED)"
	messages := map[string]string{
		"no-context":       "no context is current on this thread (CUDA_ERROR_INVALID_CONTEXT)",
		"other-thread":     "no context is current on this thread (CUDA_ERROR_INVALID_CONTEXT)",
		"released-context": "has been released (CUDA_ERROR_CONTEXT_IS_DESTROYED)",
		"other-context":    "not a live stream of the current context (CUDA_ERROR_INVALID_HANDLE)",
		"default-stream":   "the default stream is refused",
		"capture-alloc":    "cuMemAlloc" + duringCapture,
		"capture-free":     "cuMemFree" + duringCapture,
		"capture-sync":     "cuStreamSynchronize" + duringCapture,
		"capture-copy":     "cuMemcpyHtoDAsync" + duringCapture,
		"capture-global":   "cuMemAlloc" + duringCapture,
		"capture-strict":   "cuMemFree" + duringCapture,
		"capture-twice":    "already capturing (CUDA_ERROR_ILLEGAL_STATE)",
		"capture-spoiled":  "invalidated by cuStreamSynchronize (CUDA_ERROR_STREAM_CAPTURE_INVALIDATED)",
		"capture-moves":    "begun on another thread (CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD)",
		"free-twice":       "not the start of a live allocation",
		"free-early":       "use after free: global access to freed memory",
		"read-early":       "the copy has not happened",
	}
	if !raceDetectorIsOn() {
		messages["host-overflow"] = "AddressSanitizer: heap-buffer-overflow"
	}
	env := Env(t, "MATCH3_STANDIN_DEVICES=2")
	for scenario, message := range messages {
		run := func(way string) (string, error) {
			command := exec.Command(program, scenario, way)
			command.Env = env
			output, err := command.CombinedOutput()
			return string(output), err
		}
		if output, err := run("right"); err != nil {
			t.Errorf("%s done right: %v: %s", scenario, err, output)
		}
		if output, err := run("wrong"); err == nil || !strings.Contains(output, message) {
			t.Errorf("%s done wrong: %v: %s; want %q", scenario, err, output, message)
		}
	}
}
