//go:build match3_cuda && cgo && amd64

package standin

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/match3-sim/match3/internal/device/gpu/cuda"
)

// errUnavailable says why a build cannot have the stand-in. This one can.
var errUnavailable error

const (
	modulesVariable = "MATCH3_STANDIN_MODULES"
	// plainPreloadVariable holds LD_PRELOAD as it was before Environ added to it.
	plainPreloadVariable = "MATCH3_STANDIN_PLAIN_PRELOAD"

	// Signals and their stacks belong to Go, and its threads' stacks hide pointers from the leak
	// check. Fibers keep no fake stacks. Too large an allocation must fail, not abort.
	asanOptions = "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:detect_leaks=0:" +
		"detect_stack_use_after_return=0:allocator_may_return_null=1"
)

// Main is the body of a TestMain. It runs the tests on a real GPU if there is one. Otherwise it
// builds the stand-in and starts the test binary again with it preloaded. It does not return.
func Main(m *testing.M) {
	if plain, restarted := os.LookupEnv(plainPreloadVariable); restarted {
		// Programs that the tests start get the stand-in only through Env.
		exitOn(os.Setenv("LD_PRELOAD", plain))
	} else if reachDevice() != nil {
		exitOn(restart())
	}
	os.Exit(m.Run())
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "stand-in:", err)
		os.Exit(1)
	}
}

func restart() error {
	env, err := Environ()
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return syscall.Exec(self, os.Args, env)
}

var reachDevice = sync.OnceValue(func() error {
	gpu, err := cuda.Open(0)
	if err != nil {
		return err
	}
	return gpu.Close()
})

// Require skips the test in a build that can reach neither a GPU nor the stand-in. This build can
// have the stand-in, so here it fails the test instead: a skip would hide a missing Main.
func Require(t testing.TB) {
	t.Helper()
	if err := reachDevice(); err != nil {
		t.Fatalf("neither a GPU nor the stand-in is there; does TestMain call standin.Main? %v", err)
	}
}

// Environ is Env for callers that are not tests. It builds the stand-in unless that is cached.
func Environ(settings ...string) ([]string, error) {
	built, err := buildShipped()
	if err != nil {
		return nil, err
	}
	plain, restarted := os.LookupEnv(plainPreloadVariable)
	if !restarted {
		plain = os.Getenv("LD_PRELOAD")
	}
	// A preloaded library answers a dlopen of its name, ahead of any real driver.
	return override(os.Environ(), slices.Concat([]string{
		"LD_PRELOAD=" + strings.TrimSpace(strings.Join(built.preload, " ")+" "+plain),
		plainPreloadVariable + "=" + plain,
		modulesVariable + "=" + strings.Join(built.modules, ":"),
		"ASAN_OPTIONS=" + asanOptions,
	}, settings)), nil
}

// override leaves one entry for each key, because programs disagree on which of two counts.
func override(env, settings []string) []string {
	for _, setting := range settings {
		key, _, _ := strings.Cut(setting, "=")
		env = slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, key+"=") })
		env = append(env, setting)
	}
	return env
}

// Admit translates PTX other than the shipped one, so that the stand-in lets this test load the text
// as an image. On a real GPU it does nothing. It cannot be used in a parallel test.
func Admit(t testing.TB, source string) {
	t.Helper()
	if _, onStandIn := Counts(); !onStandIn {
		return
	}
	module, err := buildModule(source, source)
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv(modulesVariable, module+":"+os.Getenv(modulesVariable))
}
