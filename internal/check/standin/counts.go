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
*/
import "C"

import "unsafe"

// Counts returns the stand-in's counters. Unless this process runs on the stand-in, ok is false.
func Counts() (counters Counters, ok bool) {
	ok = C.read_counts(unsafe.Pointer(&counters)) != 0
	return counters, ok
}
