package bench

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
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
	stderr, err := exec.CommandContext(r.ctx, r.Python, "-I", "-c", probe).CombinedOutput()
	switch {
	case err == nil:
		return nil
	case r.ctx.Err() != nil:
		return r.ctx.Err()
	default:
		return fmt.Errorf("%w; name a Python that has PyTorch", cannotRun(r.Python, string(stderr), err))
	}
}

// cannotRun names the cause by the last line that Python wrote, or else by err.
func cannotRun(python, stderr string, err error) error {
	lines := strings.Split(strings.TrimSpace(stderr), "\n")
	return fmt.Errorf("%s cannot run the baseline (%s)", python, cmp.Or(lines[len(lines)-1], err.Error()))
}

// pytorch sets up the training baseline. It returns once the script has found its fastest variant.
func (r *runner) pytorch(h hardware, flags ...string) (*trial, error) {
	settings, err := json.Marshal(r.fast)
	if err != nil {
		return nil, err
	}
	flags = append(flags, "--serve",
		"--device", h.name,
		"--threads", fmt.Sprint(r.Threads),
		"--seconds", fmt.Sprint(r.Duration.Seconds()/2),
		"--settings", string(settings),
		"--planes", fmt.Sprint(packed.LayoutOf(r.level()).Planes()),
	)
	script, err := r.startScript(flags)
	if err != nil {
		return nil, err
	}
	var fastest struct{ Device, Note string }
	if err := script.answers.Decode(&fastest); err != nil {
		return nil, script.fail(err)
	}
	row := Result{Device: fastest.Device, Boards: new(r.fast.Boards), Note: fastest.Note}
	return &trial{Result: row, slice: script.train, close: script.stop}, nil
}

// script is pytorch_dqn.py at work. It reads a number of seconds, trains so long, and answers in JSON.
type script struct {
	command  *exec.Cmd
	requests io.Writer
	answers  *json.Decoder
	stderr   bytes.Buffer
}

func (r *runner) startScript(flags []string) (*script, error) {
	python := cmp.Or(r.Python, "python3")
	// -I keeps files in the working folder from standing in for Python's modules.
	arguments := append([]string{"-I", "-c", baselineScript}, flags...)
	s := &script{command: exec.CommandContext(r.ctx, python, arguments...)}
	s.command.Stderr = &s.stderr
	stdin, err := s.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := s.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	s.requests, s.answers = stdin, json.NewDecoder(stdout)
	if err := s.command.Start(); err != nil {
		return nil, cannotRun(python, "", err)
	}
	return s, nil
}

func (s *script) train(duration time.Duration) (moves int, took time.Duration, err error) {
	if _, err := fmt.Fprintln(s.requests, duration.Seconds()); err != nil {
		return 0, 0, s.fail(err)
	}
	var answer struct {
		Moves   int
		Seconds float64
	}
	if err := s.answers.Decode(&answer); err != nil {
		return 0, 0, s.fail(err)
	}
	return answer.Moves, time.Duration(answer.Seconds * float64(time.Second)), nil
}

// stop returns once the process has gone, and its CUDA context with it.
func (s *script) stop() error {
	// It has nothing to save, and may have ended already.
	_ = s.command.Process.Kill()
	_ = s.command.Wait()
	return nil
}

// fail stops the script, since its standard error is complete only then, and explains err by that.
func (s *script) fail(err error) error {
	_ = s.stop()
	return cannotRun(s.command.Args[0], s.stderr.String(), err)
}
