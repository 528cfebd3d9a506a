//go:build cgo

package sampler

/*
#cgo CXXFLAGS: -std=c++17 -O2 -fno-exceptions -fno-rtti
#cgo nocallback m3_sample_play
#cgo noescape m3_sample_play
#cgo nocallback m3_sample_rate
#cgo noescape m3_sample_rate
#include "bitboards.h"
*/
import "C"

import (
	"unsafe"

	"github.com/match3-sim/match3/internal/env/packed"
	_ "github.com/match3-sim/match3/kernels" // Rebuilds this package when a rule header changes.
)

type bitboards struct {
	engine C.int
	level  packed.Level
}

func fastest(layout packed.Layout) rules { return &bitboards{C.int(layout.Engine), layout.Data()} }

func (b *bitboards) play(board []uint64, move, action int, future Future) (worth int64, over bool) {
	played := C.m3_sample_play(b.engine, unsafe.Pointer(&b.level), unsafe.Pointer(&board[0]), C.int(move), C.int(action),
		C.uint64_t(future.Seed), C.uint64_t(future.Index))
	return int64(played.worth), played.over != 0
}

func (b *bitboards) rate(board []uint64, move int, choices []Choice) int {
	return int(C.m3_sample_rate(b.engine, unsafe.Pointer(&b.level), unsafe.Pointer(&board[0]), C.int(move), unsafe.Pointer(unsafe.SliceData(choices))))
}
