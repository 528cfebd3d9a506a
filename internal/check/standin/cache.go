//go:build match3_cuda && cgo && amd64

package standin

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
)

const compiler = "g++"

// toolchain describes the compiler's version, this CPU and cuda.h, through their macros.
var toolchain = sync.OnceValues(func() ([]byte, error) {
	args := slices.Concat(compilerFlags(), includeFlags(), []string{"-dM", "-E", "-include", "cuda.h", "-xc++", os.DevNull})
	macros, err := exec.Command(compiler, args...).CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("the stand-in needs %s, and the folder of cuda.h in CGO_CFLAGS: %w\n%s", compiler, err, macros)
	}
	return macros, nil
})

// compile builds main.cc, which is one of the sources, and returns the path of the output. Results
// are cached by content. Of several processes that want the same one, one builds it and the others
// wait.
func compile(output string, sources map[string]string, flags []string) (path string, err error) {
	dir, err := cacheDirectory(sources, flags)
	if err != nil {
		return "", err
	}
	lock, err := os.Open(dir)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, lock.Close()) }()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return "", fmt.Errorf("lock %s: %w", dir, err)
	}

	path = filepath.Join(dir, output)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	for name, text := range sources {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			return "", err
		}
	}
	// An interrupted build must not leave a file under the final name.
	partial := fmt.Sprintf("%s.%d", path, os.Getpid())
	command := exec.Command(compiler, append(slices.Clone(flags), "main.cc", "-o", partial)...)
	command.Dir = dir
	if messages, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%s in %s: %w\n%s", compiler, dir, err, messages)
	}
	return path, os.Rename(partial, path)
}

func cacheDirectory(sources map[string]string, flags []string) (string, error) {
	macros, err := toolchain()
	if err != nil {
		return "", err
	}
	key := fmt.Appendf(nil, "%q %q", macros, flags)
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		key = fmt.Appendf(key, " %s %d %s", name, len(sources[name]), sources[name])
	}
	root, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	if strings.ContainsAny(root, " :") {
		return "", fmt.Errorf("LD_PRELOAD cannot name a file in %q; set XDG_CACHE_HOME to a plainer path", root)
	}
	dir := filepath.Join(root, "match3-standin", fmt.Sprintf("%.12x", sha256.Sum256(key)))
	return dir, os.MkdirAll(dir, 0o755)
}
