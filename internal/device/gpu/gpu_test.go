package gpu_test

import (
	"slices"
	"testing"

	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/check/standin"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/gpu"
)

func TestMain(m *testing.M) { standin.Main(m) }

func TestRepeatedRunsShareGraphsAndKeepTheirOrder(t *testing.T) {
	standin.Require(t)
	d := devicetest.Open(t, gpu.Opener(0)).(*gpu.Device)
	counter, seen := device.Make[uint64](d, 1), device.Make[uint64](d, 1)
	count := devicetest.Must(d.Compile(device.Advance{Counter: counter.Span, Amount: 1}))(t)
	look := devicetest.Must(d.Compile(device.CopyAll(seen, counter.View())))(t)
	read := func(b device.Region) uint64 { return devicetest.Must(device.Read[uint64](d, b))(t)[0] }
	for runs, graphs := range map[uint64]int64{1: 1, 16: 16, 17: 2, 35: 5} {
		repeat := func() {
			for range runs {
				devicetest.Check(t, count())
			}
		}
		// A copy in either direction, a wait and another Program each come after all the runs.
		repeat()
		devicetest.Check(t, device.Write(d, counter, uint64(0)))
		before := d.Traffic().GraphLaunches
		repeat()
		devicetest.Check(t, d.Wait())
		launched := d.Traffic().GraphLaunches - before
		repeat()
		devicetest.Check(t, look())
		repeat()
		if total, looked := read(counter), read(seen); launched != graphs || looked != 2*runs || total != 3*runs {
			t.Errorf("%d runs took %d graphs; twice as many counted to %d, and three times to %d", runs, launched, looked, total)
		}
	}
}

func TestOnlyMixedLayersOnNewerCardsRoundToBF16(t *testing.T) {
	// The first is over halfway to the next bf16, and the second under.
	const weight, input = 1 + 0x1.8p-8, 2 + 0x1p-8
	for capability, wantMixed := range map[string]float32{"7.5": weight * input, "8.0": (1 + 0x1p-7) * 2} {
		t.Run(capability, func(t *testing.T) {
			if !standin.InChild(t, "MATCH3_STANDIN_CAPABILITY="+capability) {
				return
			}
			d := devicetest.Open(t, gpu.Opener(0))
			l := device.Layer{Rows: 1, Cols: 1, Size: 1, Images: 1, In: 1, Out: 1, Tiles: 1, InputStride: device.Lanes, OutputStride: device.Lanes}
			plain := device.Forward{Layer: l, Weights: device.Make[device.Weight](d, l.Weights()).View(), Input: device.Make[device.Activation](d, device.Lanes).View()}
			mixed := plain
			plain.Output, mixed.Output, mixed.Mixed = device.Make[device.Activation](d, device.Lanes), device.Make[device.Activation](d, device.Lanes), true
			devicetest.Check(t, device.Write[float32](d, plain.Weights, weight))
			devicetest.Check(t, device.Write(d, plain.Input, slices.Repeat([]float32{input}, device.Lanes)...))
			devicetest.Check(t, device.Run(d, plain, mixed))
			for output, want := range map[device.Region]float32{plain.Output: weight * input, mixed.Output: wantMixed} {
				if got := devicetest.Must(device.Read[float32](d, output))(t); slices.Min(got) != want || slices.Max(got) != want {
					t.Errorf("got %x, want %x", got, want)
				}
			}
		})
	}
}
