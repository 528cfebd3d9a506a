package abi_test

import (
	"math"
	"slices"
	"testing"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/abi"
)

func TestEncodingFollowsTheFieldsAndTheirTypes(t *testing.T) {
	var args abi.AdamArgs
	args.SGD.Size = 7
	args.SGD.Optimizer = device.Optimizer{Beta1: 0.5, Span: 9}
	args.SGD.Updates.Block, args.SGD.Gradient.Block, args.Corrections.Block = 1, 2, 3
	args.SGD.Weights.Block, args.SGD.Target.Block, args.Means.Block, args.Squares.Block = 4, 5, 6, 7
	encoded := abi.Encode(args, func(span device.Span) uint64 { return 100 * span.Block })

	want := []uint64{7, uint64(math.Float32bits(0.5)) << 32, 0, 0, 9, 100, 200, 400, 500, 600, 700, 300}
	if !slices.Equal(encoded.Words, want) {
		t.Errorf("got the words %v, want %v", encoded.Words, want)
	}
	if want := []device.Span{{Block: 1}, {Block: 2}, {Block: 3}}; !slices.Equal(encoded.Reads, want) {
		t.Errorf("it reads %v, want %v", encoded.Reads, want)
	}
	if want := []device.Span{{Block: 4}, {Block: 5}, {Block: 6}, {Block: 7}}; !slices.Equal(encoded.Writes, want) {
		t.Errorf("it writes %v, want %v", encoded.Writes, want)
	}
}
