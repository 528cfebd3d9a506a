package gpu_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/check/standin"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu"
	"github.com/match3-sim/match3/internal/device/gpu"
)

func dense(in, out, tiles int) device.Layer {
	return device.Layer{Rows: 1, Cols: 1, Size: 1, Images: 1, In: in, Out: out, Tiles: tiles}
}

func convolution(rows, cols, size, in, out, images int) device.Layer {
	return device.Layer{Rows: rows, Cols: cols, Size: size, Images: images, In: in, Out: out, Tiles: 2}
}

func TestThePapersNetworkIsStagedInSharedMemory(t *testing.T) {
	for _, tiles := range []int{2, 8} {
		for want, layer := range map[string]device.Layer{
			"bands bands warps":  convolution(8, 8, 5, 1, 24, 5),
			"bands bands bands+": convolution(8, 8, 3, 24, 12, 5),
			"dense+ dense dense": dense(3904, 512, tiles),
			"warps warps warps":  dense(512, 112, tiles),
		} {
			layer.Tiles = tiles
			layer.Mixed = true
			if got := strings.Join(gpu.MethodsOf(layer), " "); got != want {
				t.Errorf("%+v is multiplied by %s, want %s", layer, got, want)
			}
		}
	}
}

// No size here fills its tiles, quads or bands. The operands are small whole numbers, whose sums
// are exact in any order and either precision.
func TestStagedProductsOfAwkwardSizesAreTheCPUs(t *testing.T) {
	if !standin.InChild(t, "MATCH3_STANDIN_MULTIPROCESSORS=132") {
		return
	}
	card := devicetest.Open(t, gpu.Opener(0))
	host := devicetest.Open(t, cpu.Opener(cpu.Options{}))
	for _, test := range []struct {
		layer   device.Layer
		mixed   bool
		methods string
	}{
		{dense(1411, 133, 5), true, "dense+ dense dense"},
		{dense(1411, 133, 5), false, "dense+ dense dense"},
		{dense(5, 250, 29), true, "dense warps warps"},
		{dense(67, 5, 176), true, "warps dense dense+"},
		{dense(130, 2821, 1), true, "dense dense+ dense"},
		{convolution(3, 3, 5, 1, 7, 4), true, "bands bands warps"},
		{convolution(5, 3, 3, 6, 5, 2), true, "bands bands warps"},
		{convolution(5, 3, 3, 31, 9, 4), true, "bands bands warps"},
		{convolution(9, 7, 3, 27, 9, 4), true, "bands bands bands+"},
		{convolution(3, 7, 3, 5, 32, 4), true, "bands bands bands+"},
	} {
		l := test.layer
		// Other data lies between the tiles.
		l.InputStride = (l.Images*l.Rows*l.Cols*l.In + 3) * device.Lanes
		l.OutputStride = (l.Images*l.Rows*l.Cols*l.Out + 1) * device.Lanes
		l.ReLU = true
		l.InputReLU = true
		l.Mixed = test.mixed
		name := fmt.Sprintf("%+v", l)
		if got := strings.Join(gpu.MethodsOf(l), " "); got != test.methods {
			t.Errorf("%s is multiplied by %s, want %s", name, got, test.methods)
		}
		got := products(t, card, l)
		for product, want := range products(t, host, l) {
			if !slices.EqualFunc(got[product], want, isRounded) {
				t.Errorf("%s: the %s differs", name, product)
			}
		}
	}
}

// isRounded allows for the CPU's method of Winograd, which is not exact. The GPU's sums must be.
func isRounded(exact, near float32) bool { return float64(exact) == math.Round(float64(near)) }

// products returns a layer's three results on seeded operands.
func products(t *testing.T, d device.Device, l device.Layer) map[string][]float32 {
	chance := rand.New(rand.NewPCG(1, 2))
	wholeNumber := func() float32 { return float32(chance.IntN(7) - 3) }
	fill := func(region device.Region, count int) {
		values := make([]float32, count)
		for i := range values {
			values[i] = wholeNumber()
		}
		devicetest.Check(t, device.Write(d, region, values...))
	}
	input := device.Make[device.Activation](d, l.Tiles*l.InputStride)
	outputGrad := device.Make[device.ActivationGrad](d, l.Tiles*l.OutputStride)
	fill(input, input.Len())
	fill(outputGrad, outputGrad.Len())

	// The lanes past the last output must stay 0.
	values := make([]float32, l.Weights())
	for row := range l.FanIn() + 1 {
		for output := range l.Out {
			values[l.WeightAt(row, output)] = wholeNumber()
		}
	}
	weights := device.Make[device.Weight](d, l.Weights())
	devicetest.Check(t, device.Write(d, weights, values...))

	output := device.Make[device.Activation](d, outputGrad.Len())
	inputGrad := device.Make[device.ActivationGrad](d, input.Len())
	weightGrad := device.Make[device.WeightGrad](d, weights.Len())
	devicetest.Check(t, device.Run(d,
		device.Forward{Layer: l, Weights: weights.View(), Input: input.View(), Output: output},
		device.InputGradient{Layer: l, Weights: weights.View(), Input: input.View(), OutputGrad: outputGrad.View(), InputGrad: inputGrad},
		device.WeightGradient{Layer: l, Input: input.View(), OutputGrad: outputGrad.View(), WeightGrad: weightGrad},
	))
	return map[string][]float32{
		"output":            devicetest.Must(device.Read[float32](d, output))(t),
		"input's gradient":  devicetest.Must(device.Read[float32](d, inputGrad))(t),
		"weights' gradient": devicetest.Must(device.Read[float32](d, weightGrad))(t),
	}
}
