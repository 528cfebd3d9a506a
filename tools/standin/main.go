// Run runs a command against the CUDA stand-in, and exits as the command does:
//
//	go run -tags match3_cuda ./tools/standin -- bin/match3 verify --device cuda
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/match3-sim/match3/internal/check/standin"
)

func main() {
	args := os.Args[1:]
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if len(args) == 0 {
		fmt.Fprintln(os.Stderr, "usage: go run -tags match3_cuda ./tools/standin -- COMMAND [ARGUMENT...]")
		os.Exit(2)
	}
	err := run(args)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "stand-in:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	env, err := standin.Environ()
	if err != nil {
		return err
	}
	command := exec.Command(args[0], args[1:]...)
	command.Env = env
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	return command.Run()
}
