package main

import (
	"errors"
	"os"
	"os/exec"
	"testing"

	"github.com/match3-sim/match3/internal/check/standin"
)

func TestRunLoadsTheStandInAndPassesOnTheExitCode(t *testing.T) {
	const childVariable, foundIt = "RUN_TEST_CHILD", 42
	if os.Getenv(childVariable) != "" {
		if _, ok := standin.Copies(); ok {
			os.Exit(foundIt)
		}
		return
	}
	standin.Env(t) // skips in a build without the stand-in
	t.Setenv(childVariable, "1")
	err := run([]string{os.Args[0], "-test.run=" + t.Name()})
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != foundIt {
		t.Errorf("got %v, want exit status %d", err, foundIt)
	}
}
