//go:build match3_cuda && cgo && amd64

package standin

/*
#cgo LDFLAGS: -ldl
#define _GNU_SOURCE
#include <dlfcn.h>

static int read_counts(void* counts) {
  void (*read)(void*) = dlsym(RTLD_DEFAULT, "match3_standin_counts");
  if (read) read(counts);
  return read != 0;
}

static int start_profile(int skip_repeats) {
  void (*start)(int) = dlsym(RTLD_DEFAULT, "match3_standin_start_profile");
  if (start) start(skip_repeats);
  return start != 0;
}

static const char* stop_profile(void) {
  const char* (*stop)(void) = dlsym(RTLD_DEFAULT, "match3_standin_stop_profile");
  return stop();
}
*/
import "C"

import (
	"encoding/json"
	"errors"
	"strings"
	"unsafe"
)

// Counts returns the stand-in's counters. Unless this process runs on the stand-in, ok is false.
func Counts() (counters Counters, ok bool) {
	ok = C.read_counts(unsafe.Pointer(&counters)) != 0
	return counters, ok
}

// Profile returns the launches that run during work, which must wait for them.
func Profile(repeats Repeats, work func() error) ([]Launch, error) {
	if C.start_profile(C.int(repeats)) == 0 {
		return nil, errors.New("only the stand-in takes profiles, and this process does not run on it")
	}
	err := work()
	report := C.GoString(C.stop_profile())
	if err != nil {
		return nil, err
	}
	var launches []Launch
	for line := range strings.Lines(report) {
		var launch Launch
		if err := json.Unmarshal([]byte(line), &launch); err != nil {
			return nil, err
		}
		if launch.Original < len(launches) {
			launch = launches[launch.Original]
		}
		launches = append(launches, launch)
	}
	return launches, nil
}
