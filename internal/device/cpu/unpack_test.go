package cpu

import (
	"bytes"
	"testing"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu/simd"
)

// midGame returns boards that are some random moves into their games.
func midGame(t testing.TB, d *Device, level *game.Level, count int) device.Boards {
	env := device.NewEnv(d, level, count)
	ops := []device.Op{device.Reset{Env: env}}
	for range 4 {
		ops = append(ops, device.Suggest{Env: env}, device.Step{Env: env})
	}
	if err := device.Run(d, ops...); err != nil {
		t.Fatal(err)
	}
	return env.Boards
}

func newEncode(d *Device, boards device.Boards) device.Encode {
	values := device.Tiles(boards.Count) * device.Lanes * boards.Layout.Planes() * boards.Layout.Area()
	return device.Encode{Boards: boards, Input: device.Make[device.Activation](d, values)}
}

// unpacked returns the observations of packed boards, and their input without the last tile's padding.
func unpacked(t *testing.T, options Options, level *game.Level, words []byte, count int) (planes, input []byte) {
	d := New(options)
	boards := device.NewBoards(d, level, count)
	copy(d.Memory(boards.Buffer.Span), words)
	observe, encode := device.NewObserve(d, boards), newEncode(d, boards)
	if err := device.Run(d, observe, encode); err != nil {
		t.Fatal(err)
	}
	tiled, size := view[float32](d, encode.Input), boards.Layout.Planes()*boards.Layout.Area()
	values := make([]float32, count*size)
	for i := range values {
		values[i] = tiled[device.At(i/size, i%size, size)]
	}
	return d.Memory(observe.Planes.Span), device.Cast[byte](values)
}

// The areas fall on both sides of each width of store, and the boards end in a part of a tile and of a task.
func TestEveryInstructionSetUnpacksAsTheReferenceDoes(t *testing.T) {
	const count = samplesPerTask + 3
	levels := game.Builtins()
	for _, size := range [][2]int{{3, 3}, {4, 8}, {3, 11}, {5, 13}, {8, 12}, {7, 14}, {16, 8}} {
		level, err := game.Rectangle(size[0], size[1], 7, 9)
		if err != nil {
			t.Fatal(err)
		}
		levels = append(levels, level)
	}
	for _, level := range levels {
		d := New(Options{})
		words := d.Memory(midGame(t, d, level, count).Buffer.Span)
		wantPlanes, wantInput := unpacked(t, Options{Reference: true}, level, words, count)
		for _, kernels := range simd.Available() {
			planes, input := unpacked(t, Options{Threads: 3, Kernels: &kernels}, level, words, count)
			if !bytes.Equal(planes, wantPlanes) {
				t.Errorf("%s, %s: the observations differ", level.Name(), kernels.Name)
			}
			if !bytes.Equal(input, wantInput) {
				t.Errorf("%s, %s: the network's input differs", level.Name(), kernels.Name)
			}
		}
	}
}
