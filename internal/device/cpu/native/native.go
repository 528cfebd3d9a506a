//go:build cgo

package native

/*
// Debugging information for so much inlined code would take longer to make than the code.
#cgo CXXFLAGS: -std=c++17 -O3 -g0 -fno-exceptions -fno-rtti
#cgo nocallback m3_run
#cgo noescape m3_run
#include "native.h"
*/
import "C"

import (
	"unsafe"

	_ "github.com/match3-sim/match3/kernels" // Rebuilds this package when a rule header changes.
)

// Built tells whether this build has the C++ code, which needs cgo.
const Built = true

// Run takes an abi.KernelKind, an abi.EngineKind and an abi.Variant. It returns false for a kernel
// that has no code for the CPU.
func Run(kernel, engine, variant int32, begin, end int, args []uint64) bool {
	return C.m3_run(C.int32_t(kernel), C.int32_t(engine), C.int32_t(variant), C.int64_t(begin), C.int64_t(end), unsafe.Pointer(&args[0])) != 0
}
