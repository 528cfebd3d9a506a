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
	args.SGD.StepSize.Block = 1
	args.SGD.Gradient.Block = 2
	args.SGD.Weights.Block = 3
	args.SGD.Target.Block = 4
	args.Optimizer = device.Optimizer{Beta1: 0.5, Span: 9}
	args.Means.Block = 5
	args.Squares.Block = 6
	encoded := abi.Encode(args, func(span device.Span) uint64 { return 100 * span.Block })

	want := []uint64{7, 100, 200, 300, 400, uint64(math.Float32bits(0.5)) << 32, 0, 0, 9, 500, 600}
	if !slices.Equal(encoded.Words, want) {
		t.Errorf("got the words %v, want %v", encoded.Words, want)
	}
	if want := []device.Span{{Block: 1}, {Block: 2}}; !slices.Equal(encoded.Reads, want) {
		t.Errorf("it reads %v, want %v", encoded.Reads, want)
	}
	if want := []device.Span{{Block: 3}, {Block: 4}, {Block: 5}, {Block: 6}}; !slices.Equal(encoded.Writes, want) {
		t.Errorf("it writes %v, want %v", encoded.Writes, want)
	}
}
