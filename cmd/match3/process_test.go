package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/check/standin"
	"github.com/match3-sim/match3/internal/device/gpu/cuda"
	"github.com/match3-sim/match3/internal/nn/model"
)

// process starts match3 in a process of its own, and returns it with a function that waits for it.
func process(t *testing.T, env []string, line string, more ...string) (*os.Process, func() outcome) {
	t.Helper()
	var out, log bytes.Buffer
	command := exec.CommandContext(t.Context(), devicetest.Must(os.Executable())(t), append(strings.Fields(line), more...)...)
	command.Env, command.Stdout, command.Stderr = append(env, beMatch3+"=1"), &out, &log
	devicetest.Check(t, command.Start())
	return command.Process, func() outcome {
		_ = command.Wait() // The status says it.
		return outcome{command.ProcessState.ExitCode(), out.String(), log.String()}
	}
}

func runWith(t *testing.T, env []string, line string, more ...string) outcome {
	t.Helper()
	_, wait := process(t, env, line, more...)
	return wait()
}

func TestARunSurvivesCtrlCAndKill(t *testing.T) {
	const flags = "train --device cpu " + tinyRun + " --steps 60k --buffer 1000 --report-every 500 --games 0 --out"
	unbroken, dir := t.TempDir(), t.TempDir()
	match3(t, "", flags, unbroken).succeeded(t)
	awaitRows := func(rows int) {
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			if text, _ := os.ReadFile(filepath.Join(dir, "metrics.csv")); bytes.Count(text, []byte("\n")) > rows {
				return
			}
		}
		t.Fatal("the run makes no progress")
	}

	child, wait := process(t, os.Environ(), flags, dir)
	awaitRows(2)
	devicetest.Check(t, child.Signal(os.Interrupt))
	if o := wait(); o.status != 1 || !strings.Contains(o.log, "interrupted, and saved at move") || !strings.Contains(o.log, "--resume --out "+dir) {
		t.Fatalf("Ctrl-C gave %+v", o)
	}

	child, wait = process(t, os.Environ(), flags, dir, "--resume", "--checkpoint-every", "20ms")
	awaitRows(40)
	devicetest.Check(t, child.Signal(syscall.SIGKILL))
	if o := wait(); o.status != -1 || strings.Contains(o.log, "from move 0 ") {
		t.Fatalf("the kill gave %+v", o)
	}
	draft := filepath.Join(dir, ".checkpoint.safetensors123")
	devicetest.Check(t, os.WriteFile(draft, []byte("half written"), 0o666))

	match3(t, "", "train --resume --device cpu --games 0 --out", dir).succeeded(t)
	read := func(dir, name string) []byte { return devicetest.Must(os.ReadFile(filepath.Join(dir, name)))(t) }
	if !bytes.Equal(read(dir, "model.safetensors"), read(unbroken, "model.safetensors")) {
		t.Error("the models differ")
	}
	if _, err := os.Stat(draft); err == nil || bytes.Count(read(dir, "metrics.csv"), []byte("\n")) != 121 {
		t.Errorf("the draft is still there, or rows are lost or doubled:\n%s", read(dir, "metrics.csv"))
	}
}

// The variable hides any real card, so this sees no driver, no device, or a build without CUDA.
func TestWithNoGPUAutoFallsBackAndCUDADoesNot(t *testing.T) {
	env, dir := append(os.Environ(), "CUDA_VISIBLE_DEVICES="), filepath.Join(t.TempDir(), "run")
	o := runWith(t, env, "train --device cuda "+tinyRun+" --out", dir)
	o.failedWith(t, 1, "no ")
	if strings.Contains(o.log, "this build has no CUDA") == cuda.Built {
		t.Errorf("the reason is wrong for this build: %s", o.log)
	}
	if log := runWith(t, env, "train "+tinyRun+" --out", dir).succeeded(t).log; !strings.Contains(log, "device: cpu (") || !strings.Contains(log, ", because ") {
		t.Errorf("got %s", log)
	}
}

func TestCardFaultsAreOneLine(t *testing.T) {
	for setting, want := range map[string]string{
		"MATCH3_STANDIN_DRIVER_VERSION=11080": "11.8",
		"MATCH3_STANDIN_CAPABILITY=6.1":       "6.1",
		"MATCH3_STANDIN_MEMORY=20000000":      "GPU memory",
	} {
		dir := filepath.Join(t.TempDir(), "run")
		runWith(t, standin.Env(t, setting), "train --device cuda --out", dir).failedWith(t, 1, want)
		if _, err := os.Stat(dir); err == nil {
			t.Errorf("with %s, a run folder was left", setting)
		}
	}
}

func TestFaultyTensorCoresGiveWayToFloat32WithAWarning(t *testing.T) {
	good, faulty := standin.Env(t), standin.Env(t, "MATCH3_STANDIN_FAULTY_TENSOR_CORES=1")
	train := func(env []string, precision string) (weights any, warned bool) {
		dir := t.TempDir()
		o := runWith(t, env, "train --device cuda "+tinyRun+" --steps 100 --games 0 --precision "+precision+" --out", dir).succeeded(t)
		return devicetest.Must(model.Load(dir))(t).Weights, strings.Contains(o.log, "warning: the tensor cores")
	}
	want, _ := train(good, "float32")
	if got, warned := train(good, "mixed"); warned || reflect.DeepEqual(got, want) {
		t.Errorf("good tensor cores went unused; warned: %v", warned)
	}
	if got, warned := train(faulty, "mixed"); !warned || !reflect.DeepEqual(got, want) {
		t.Errorf("faulty tensor cores did not give way to float32; warned: %v", warned)
	}
}

func TestTheStandInIsNeverPassedOffAsAGPU(t *testing.T) {
	env := standin.Env(t)
	if log := runWith(t, env, "eval --agent random").succeeded(t).log; !strings.Contains(log, "device: cpu (") || !strings.Contains(log, "stand-in") {
		t.Errorf("auto said %s", log)
	}
	if log := runWith(t, env, "train --device cuda "+tinyRun+" --out", t.TempDir()).succeeded(t).log; !strings.Contains(log, "not a GPU") {
		t.Errorf("cuda said %s", log)
	}
	rows := decode[results](t, runWith(t, env, "bench --device cuda --time 1ms --json").succeeded(t).out).Results
	for _, row := range rows[1:] {
		if row["per_second"] != nil || row["ratio"] != nil || !strings.Contains(row["note"].(string), "stand-in") {
			t.Errorf("bench gave %v", row)
		}
	}
	if len(rows) != 3 {
		t.Errorf("bench gave %v", rows)
	}
}
