//go:build cgo

package cpu

/*
#cgo CXXFLAGS: -std=c++17 -O3 -fno-exceptions -fno-rtti
#cgo nocallback m3_run
#cgo noescape m3_run
#include "bitboards.h"
*/
import "C"

import (
	"unsafe"

	_ "github.com/match3-sim/match3/kernels" // Rebuilds this package when a rule header changes.
)

// HasBitboards tells whether this build has the fast rules, which need cgo.
const HasBitboards = true

func (job *envJob) onBitboards(variant envVariant) func(begin, end int) {
	level, engine := job.layout.Data(), C.int(job.layout.Engine)
	return func(begin, end int) {
		C.m3_run(C.int(job.verb), engine, C.int(variant), C.int(job.agent), C.int64_t(begin), C.int64_t(end), C.int64_t(job.count),
			unsafe.Pointer(&level), address(job.series), address(job.boards), address(job.progress),
			address(job.actions), address(job.outcomes), address(job.after), address(job.output))
	}
}

func address[T any](values []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(values)) }
