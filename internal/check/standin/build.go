//go:build match3_cuda && cgo && amd64

package standin

import (
	"debug/elf"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/match3-sim/match3/internal/check/standin/ptx"
)

//go:embed driver
var driverFiles embed.FS

// shipped is the stand-in for the shipped kernels.
type shipped struct {
	preload []string
	modules []string
}

var buildShipped = sync.OnceValues(func() (shipped, error) {
	kernels, err := findKernels()
	if err != nil {
		return shipped{}, err
	}
	sources, err := fs.Glob(os.DirFS(kernels), "*.ptx")
	if err != nil {
		return shipped{}, err
	}
	modules, failures := make([]string, len(sources)), make([]error, len(sources)+1)
	var driver string
	var builds sync.WaitGroup
	for i, name := range sources {
		builds.Go(func() { modules[i], failures[i] = buildShippedModule(filepath.Join(kernels, name)) })
	}
	builds.Go(func() { driver, failures[len(sources)] = buildDriver() })
	builds.Wait()
	if err := errors.Join(failures...); err != nil {
		return shipped{}, err
	}
	preload, err := sanitizerRuntime(driver)
	return shipped{preload: append(preload, driver), modules: modules}, err
})

// buildShippedModule builds a PTX file for the fatbin beside it.
func buildShippedModule(path string) (string, error) {
	source, sourceErr := os.ReadFile(path)
	image, imageErr := os.ReadFile(strings.TrimSuffix(path, ".ptx") + ".fatbin")
	if err := errors.Join(sourceErr, imageErr); err != nil {
		return "", err
	}
	module, err := buildModule(string(source), string(image))
	if err != nil {
		return "", fmt.Errorf("kernels/gen/%s: %w", filepath.Base(path), err)
	}
	return module, nil
}

// startingDirectory is read before any test can change it.
var startingDirectory, errStartingDirectory = os.Getwd()

// findKernels looks upward for the repository's kernels folder.
func findKernels() (string, error) {
	if errStartingDirectory != nil {
		return "", errStartingDirectory
	}
	for dir := startingDirectory; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "kernels", "gen", "match3.ptx")); err == nil {
			return filepath.Join(dir, "kernels", "gen"), nil
		}
		if dir == filepath.Dir(dir) {
			return "", fmt.Errorf("no kernels/gen/match3.ptx in or above %s; run from the repository", startingDirectory)
		}
	}
}

// sanitizerRuntime names the ASan library that the driver needs, if any. It must be loaded first.
func sanitizerRuntime(driver string) ([]string, error) {
	file, err := elf.Open(driver)
	if err != nil {
		return nil, err
	}
	needed, err := file.ImportedLibraries()
	needed = slices.DeleteFunc(needed, func(name string) bool { return !strings.HasPrefix(name, "libasan.") })
	return needed, errors.Join(err, file.Close())
}

// compilerFlags serve both the driver and translated PTX.
func compilerFlags() []string {
	return []string{
		"-std=c++17", "-O1", "-march=native", "-fPIC", "-shared", "-fno-semantic-interposition",
		// PTX's integers wrap, its memory has no types, and it fuses only where it says so.
		"-fwrapv", "-fno-strict-aliasing", "-ffp-contract=off", "-fno-math-errno",
	}
}

// sanitizerFlags are for the driver calls. The kernels' accesses have tighter checks of their own.
func sanitizerFlags() []string {
	if raceDetectorIsOn() { // its runtime and ASan's cannot share a process
		return nil
	}
	// A fault abandons its fibers, which would leave their stacks' red zones behind.
	return []string{"-fsanitize=address", "--param=asan-stack=0", "-fno-sanitize-address-use-after-scope"}
}

func raceDetectorIsOn() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// flagWord matches one flag. As for the go command, quotes around a whole flag let it hold spaces.
var flagWord = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)

// includeFlags finds cuda.h where cgo found it.
func includeFlags() []string {
	var flags []string
	words := flagWord.FindAllString(os.Getenv("CGO_CFLAGS"), -1)
	for i, word := range words {
		if word = strings.Trim(word, `'"`); strings.HasPrefix(word, "-I") || i > 0 && words[i-1] == "-I" {
			flags = append(flags, word)
		}
	}
	return append(flags, "-I/usr/local/cuda/include", "-I/opt/cuda/include")
}

func driverSources(pattern string) (map[string]string, error) {
	paths, err := fs.Glob(driverFiles, "driver/"+pattern)
	if err != nil {
		return nil, err
	}
	sources := map[string]string{}
	for _, path := range paths {
		text, err := driverFiles.ReadFile(path)
		if err != nil {
			return nil, err
		}
		sources[filepath.Base(path)] = string(text)
	}
	return sources, nil
}

// buildDriver returns the path of libcuda.so.1.
var buildDriver = sync.OnceValues(func() (string, error) {
	sources, err := driverSources("*")
	if err != nil {
		return "", err
	}
	flags := slices.Concat(compilerFlags(), includeFlags(), []string{"-Wall", "-g1"})
	sources["main.cc"] = unitOf(sources, true)
	runner, err := compile("runner.o", sources, slices.Concat(flags, []string{"-O2", "-c"}))
	if err != nil {
		return "", err
	}
	sources["main.cc"] = unitOf(sources, false)
	return compile("libcuda.so.1", sources, slices.Concat(flags, sanitizerFlags(), []string{runner, "-Wl,-soname,libcuda.so.1,-Bsymbolic-functions"}))
})

// runnerSources run the kernels' threads, on stacks that ASan does not know. They are built without it.
var runnerSources = []string{"fiber.cc", "memory.cc", "ordering.cc", "profile.cc", "races.cc", "scheduler.cc", "tensor.cc"}

// unitOf joins the runner's sources, or the others, so that the standard headers are read once.
func unitOf(sources map[string]string, runner bool) string {
	var unit strings.Builder
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if strings.HasSuffix(name, ".cc") && name != "main.cc" && slices.Contains(runnerSources, name) == runner {
			fmt.Fprintf(&unit, "#include %q\n", name)
		}
	}
	return unit.String()
}

// buildModule returns the path of a library that runs source for a program that loads image.
func buildModule(source, image string) (string, error) {
	sources, err := driverSources("*.h")
	if err != nil {
		return "", err
	}
	if sources["main.cc"], err = ptx.Translate(source, image); err != nil {
		return "", err
	}
	// What it needs of the driver is bound as it loads, to the preloaded one.
	return compile("module.so", sources, slices.Concat(compilerFlags(), []string{"-fno-exceptions", "-w"}))
}
