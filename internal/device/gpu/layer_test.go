package gpu

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/abi"
)

func TestDivisorsAreExactBelow2To31(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for trial := range 200_000 {
		value := 1 + trial
		if trial%2 == 1 && trial > 1000 {
			value = 1 + r.IntN(1<<27)
		}
		d, top := newDivisor(value), math.MaxInt32/value*value
		for _, n := range []int{0, value - 1, value, top - 1, top, math.MaxInt32, r.IntN(math.MaxInt32)} {
			if got := (uint32(uint64(n)*uint64(d.Magic)>>32) + uint32(n)) >> d.Shift; int(got) != n/value {
				t.Fatalf("%d / %d came out as %d", n, value, got)
			}
		}
	}
}

func TestABatchOf64FillsAnH100(t *testing.T) {
	const multiprocessors = 132
	dense := device.Layer{Rows: 1, Cols: 1, Size: 1, Images: 1, In: 3904, Out: 512, Tiles: 2}
	convolution := device.Layer{Rows: 8, Cols: 8, Size: 3, Images: 5, In: 24, Out: 12, Tiles: 2}
	for _, l := range []device.Layer{dense, convolution} {
		for _, p := range []product{forwardProduct(l), inputGradientProduct(l), weightGradientProduct(l)} {
			warps, blocks := p.sharers(abi.JobBlocksPerMultiprocessor * multiprocessors)
			if total := p.tiles() * warps * blocks / abi.JobWarps; total < multiprocessors || total > abi.JobBlocksPerMultiprocessor*multiprocessors {
				t.Errorf("a %d × %d × %d product has %d blocks", p.rows, p.cols, p.depth, total)
			}
		}
	}
}
