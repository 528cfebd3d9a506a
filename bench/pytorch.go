package bench

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/match3-sim/match3/internal/env/packed"
)

//go:embed pytorch_dqn.py
var baselineScript string

// checkPython refuses a named interpreter that has no PyTorch, without waiting for its import.
func (r *runner) checkPython() error {
	if r.Python == "" || !r.wants("train") {
		return nil
	}
	const probe = `import importlib.util, sys; importlib.util.find_spec("torch") or sys.exit("it has no module torch")`
	if complaints, err := exec.CommandContext(r.ctx, r.Python, "-I", "-c", probe).CombinedOutput(); err != nil {
		return cmp.Or(r.ctx.Err(), cannotRun(r.Python, string(complaints), err))
	}
	return nil
}

func cannotRun(python, complaints string, err error) error {
	lines := strings.Split(strings.TrimSpace(complaints), "\n")
	return fmt.Errorf("%s cannot run the baseline (%s); name a Python that has PyTorch", python, cmp.Or(lines[len(lines)-1], err.Error()))
}

// pytorch sets up the training baseline. Only an interpreter that the user named has to work, and only
// on the CPU: a PyTorch built for it alone should not cost the GPU its rows.
func (r *runner) pytorch(d hardware) (*trial, error) {
	t, err := r.startPyTorch(d.name)
	if err != nil && (r.Python == "" || !d.isCPU()) && r.ctx.Err() == nil {
		return &trial{Result: Result{Device: d.name, Note: "not measured: " + err.Error()}}, nil
	}
	return t, err
}

// startPyTorch returns once the script has found its fastest variant, and waits to be asked for slices.
func (r *runner) startPyTorch(torchDevice string) (*trial, error) {
	settings, err := json.Marshal(r.settings)
	if err != nil {
		return nil, err
	}
	python := cmp.Or(r.Python, "python3")
	// -I keeps files in the working folder from standing in for Python's modules.
	command := exec.CommandContext(r.ctx, python, "-I", "-c", baselineScript, "--serve", "--device", torchDevice, "--threads", fmt.Sprint(r.Threads),
		"--seconds", fmt.Sprint(r.Duration.Seconds()/2), "--settings", string(settings), "--planes", fmt.Sprint(packed.LayoutOf(r.level()).Planes()))
	var complaints bytes.Buffer
	command.Stderr = &complaints
	requests, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, cannotRun(python, "", err)
	}
	// It has nothing to save, and may have ended already.
	stop := func() { _, _ = command.Process.Kill(), command.Wait() }
	explain := func(err error) error {
		stop() // Its complaints are complete only then.
		return cannotRun(python, complaints.String(), err)
	}
	answers := json.NewDecoder(output)
	var chosen struct{ Device, Note string }
	if err := answers.Decode(&chosen); err != nil {
		return nil, explain(err)
	}
	slice := func(duration time.Duration) (int, time.Duration, error) {
		var answer struct {
			Moves   int
			Seconds float64
		}
		_, err := fmt.Fprintln(requests, duration.Seconds())
		if err = cmp.Or(err, answers.Decode(&answer)); err != nil {
			return 0, 0, explain(err)
		}
		return answer.Moves, time.Duration(answer.Seconds * float64(time.Second)), nil
	}
	row := Result{Device: chosen.Device, Boards: new(r.settings.Boards), Note: chosen.Note}
	return &trial{Result: row, slice: slice, close: func() error { stop(); return nil }}, nil
}
