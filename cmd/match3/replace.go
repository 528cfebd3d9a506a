package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/match3-sim/match3/internal/format/atomicfile"
)

// checkReplaceable lets a flag overwrite only its own kind of file. That guards the command's input
// too, under any of its names.
func checkReplaceable(path, kind, flag string, isKind func(io.Reader) bool) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return atomicfile.Explain(path, err)
	}
	if info.Mode().IsRegular() {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		if isKind(file) {
			return nil
		}
	}
	return fmt.Errorf("%s already exists and is not %s; name another file for %s", path, kind, flag)
}
