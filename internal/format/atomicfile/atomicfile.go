// Package atomicfile replaces files whole: after a crash or a full disk, the old one is still there.
package atomicfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"
)

// Write replaces a file with what fill writes.
func Write(path string, fill func(io.Writer) error) error {
	return Explain(path, write(path, fill))
}

// Check tells why Write would fail, before the work whose result it is to hold.
func Check(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return Explain(path, errors.New("it is a folder or a device, not a file"))
	}
	file, err := draft(path)
	if err != nil {
		return Explain(path, err)
	}
	return Explain(path, file.Cleanup())
}

func draft(path string) (*renameio.PendingFile, error) {
	return renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666))
}

func write(path string, fill func(io.Writer) error) error {
	file, err := draft(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }()
	buffered := bufio.NewWriter(file)
	if err := fill(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// Explain words a failed write by the file's own name, not its temporary one. It passes nil through.
func Explain(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return fmt.Errorf("cannot write %s: %w; free some space", path, err)
	default:
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
}

// IsDraft reports whether a folder's entry is an unfinished Write of the file with this name.
func IsDraft(entry os.DirEntry, name string) bool {
	suffix, ok := strings.CutPrefix(entry.Name(), "."+name)
	return ok && suffix != "" && strings.Trim(suffix, "0123456789") == ""
}
