//go:build cgo

package cpu

/*
#cgo nocallback m3_search
#cgo noescape m3_search
#include "searchbridge.h"
*/
import "C"

import "unsafe"

func (job *searchJob) onBitboards(verb searchVerb, variant envVariant) func(begin, end int) {
	level, budget, schedule := job.layout.Data(), job.budget, job.schedule
	return func(begin, end int) {
		C.m3_search(C.int(verb), C.int(job.layout.Engine), C.int(variant), C.int64_t(begin), C.int64_t(end), C.int64_t(job.moves), C.int64_t(job.stride),
			unsafe.Pointer(&level), unsafe.Pointer(&budget), unsafe.Pointer(&schedule), addressOrNil(job.weights), addressOrNil(job.idle),
			address(job.boards), addressOrNil(job.progress), addressOrNil(job.actions), addressOrNil(job.outcomes),
			addressOrNil(job.afterstates), addressOrNil(job.steps), addressOrNil(job.tallies), addressOrNil(job.planes))
	}
}

func addressOrNil[T any](values []T) unsafe.Pointer {
	if len(values) == 0 {
		return nil
	}
	return address(values)
}
