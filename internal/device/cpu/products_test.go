package cpu

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu/simd"
)

// trial is one layer with operands of a given density.
type trial struct {
	geometry
	*Device
	t                          *testing.T
	weights, input, outputGrad []float32
}

func eachTrial(t *testing.T, layers []device.Layer, draw func(*rand.Rand) float32, test func(trial)) {
	for _, kernels := range simd.Available() {
		t.Run(kernels.Name, func(t *testing.T) {
			r := rand.New(rand.NewPCG(1, 2))
			for i, l := range layers {
				l.Rows, l.Cols, l.Size, l.Images = max(l.Rows, 1), max(l.Cols, 1), max(l.Size, 1), max(l.Images, 1)
				l.InputStride, l.OutputStride = (l.Images*l.Rows*l.Cols*l.In+i%2)*lanes, (l.Images*l.Rows*l.Cols*l.Out+i%3)*lanes
				for j, density := range []float64{0, 0.1, 1} {
					fill := func(count int) []float32 {
						values := make([]float32, count)
						for i := range values {
							if r.Float64() < density {
								values[i] = draw(r)
							}
						}
						return values
					}
					l.ReLU, l.InputReLU = (i+j)%2 == 0, (i+j)%3 != 0
					c := trial{geometry{Layer: l}, New(Options{Threads: 1 + (i+j)%4, Kernels: &kernels}), t, make([]float32, l.Weights()), fill(l.Tiles * l.InputStride), fill(l.Tiles * l.OutputStride)}
					for at := range (l.FanIn() + 1) * l.Out {
						c.weights[l.WeightAt(at/l.Out, at%l.Out)] = draw(r)
					}
					test(c)
				}
			}
		})
	}
}

func wholeNumber(r *rand.Rand) float32 { return float32(r.IntN(7) - 3) }
func anyNumber(r *rand.Rand) float32   { return 2*r.Float32() - 1 }

// agree runs two methods, each twice, into results that start the same. Scratch memory holds NaN.
func (c trial) agree(what string, size int, tolerance float64, methods ...func(result []float32) func()) {
	c.t.Helper()
	var results [2][]float32
	for i, method := range methods {
		results[i] = slices.Repeat([]float32{9}, size)
		run := method(results[i])
		run()
		for _, scratch := range slices.Concat(c.scratch, c.operands[:]) {
			for i := range scratch {
				scratch[i] = float32(math.NaN())
			}
		}
		run()
	}
	for i, want := range results[0] {
		if got := results[1][i]; !(math.Abs(float64(got-want)) <= tolerance) {
			c.t.Fatalf("%s of %+v has %v at %d; want %v", what, c.Layer, got, i, want)
		}
	}
}

func (c trial) forwardAgrees(tolerance float64, method func(geometry, []float32, []float32, []float32) func()) {
	c.t.Helper()
	c.agree("the output", c.Tiles*c.OutputStride, tolerance,
		func(to []float32) func() { return c.forward(c.geometry, c.weights, c.input, to) },
		func(to []float32) func() { return method(c.geometry, c.weights, c.input, to) })
}

func (c trial) inputGradientAgrees(tolerance float64, method func(geometry, []float32, []float32, []float32, []float32) func()) {
	c.t.Helper()
	c.agree("the input's gradient", c.Tiles*c.InputStride, tolerance,
		func(to []float32) func() { return c.inputGradient(c.geometry, c.weights, c.input, c.outputGrad, to) },
		func(to []float32) func() { return method(c.geometry, c.weights, c.input, c.outputGrad, to) })
}

func (c trial) weightGradientAgrees(tolerance float64, method func(geometry, []float32, []float32, []float32) func()) {
	c.t.Helper()
	c.agree("the weights' gradient", c.Weights(), tolerance,
		func(to []float32) func() { return c.weightGradient(c.geometry, c.input, c.outputGrad, to) },
		func(to []float32) func() { return method(c.geometry, c.input, c.outputGrad, to) })
}

// The sizes fall on both sides of a vector, a panel, a block and a group.
var denseLayers = []device.Layer{
	{In: 1, Out: 1, Tiles: 1}, {In: 7, Out: 9, Tiles: 2}, {In: 96, Out: 64, Tiles: 3}, {In: 97, Out: 65, Tiles: 4},
	{In: 203, Out: 33, Tiles: 8}, {In: 63, Out: 129, Tiles: 9}, {In: 129, Out: 8, Tiles: 17}, {In: 9, Out: 515, Tiles: 1},
}

// So an agent's moves do not depend on which other boards share its batch.
func TestASparseForwardPassRoundsExactlyAsAFullOne(t *testing.T) {
	eachTrial(t, denseLayers, anyNumber, func(c trial) { c.forwardAgrees(0, c.sparseForward) })
}

func TestSparseDenseGradientsAreTheFullOnes(t *testing.T) {
	eachTrial(t, denseLayers, wholeNumber, func(c trial) {
		c.inputGradientAgrees(0, c.sparseInputGradient)
		c.weightGradientAgrees(0, c.sparseWeightGradient)
	})
}

func TestSparseConvolutionGradientsAreTheFullOnes(t *testing.T) {
	eachTrial(t, []device.Layer{
		{Rows: 8, Cols: 8, Size: 3, In: 24, Out: 12, Tiles: 1}, {Rows: 3, Cols: 5, Size: 5, In: 1, Out: 24, Images: 2, Tiles: 2},
		{Rows: 4, Cols: 3, Size: 1, In: 5, Out: 35, Tiles: 2}, {Rows: 3, Cols: 4, Size: 11, In: 3, Out: 2, Images: 3, Tiles: 1},
		{Rows: 3, Cols: 3, Size: 3, In: 71, Out: 1, Tiles: 1},
	}, wholeNumber, func(c trial) {
		c.inputGradientAgrees(0, c.sparseConvInputGradient)
		for _, byInput := range []bool{false, true} {
			c.weightGradientAgrees(0, func(g geometry, input, outputGrad, to []float32) func() {
				return c.sparseConvWeightGradient(g, byInput, input, outputGrad, to)
			})
		}
	})
}

func TestWinogradsFormGivesTheConvolution(t *testing.T) {
	eachTrial(t, []device.Layer{
		{Rows: 8, Cols: 8, Size: 3, In: 24, Out: 12, Tiles: 1}, {Rows: 9, Cols: 7, Size: 3, In: 3, Out: 5, Images: 2, Tiles: 2},
		{Rows: 3, Cols: 5, Size: 3, In: 1, Out: 35, Tiles: 1}, {Rows: 6, Cols: 3, Size: 3, In: 33, Out: 1, Tiles: 1},
	}, anyNumber, func(c trial) { c.forwardAgrees(1e-4, c.winogradForward) })
}

func TestWinogradsFormGivesTheGradients(t *testing.T) {
	eachTrial(t, []device.Layer{
		{Rows: 8, Cols: 8, Size: 3, In: 35, Out: 35, Tiles: 1}, {Rows: 9, Cols: 7, Size: 3, In: 3, Out: 5, Images: 2, Tiles: 4},
		{Rows: 3, Cols: 5, Size: 3, In: 1, Out: 33, Tiles: 1}, {Rows: 6, Cols: 3, Size: 3, In: 33, Out: 1, Tiles: 2},
	}, anyNumber, func(c trial) {
		c.inputGradientAgrees(2e-4, c.winogradInputGradient)
		c.weightGradientAgrees(5e-3, c.winogradWeightGradient)
	})
}

func TestTheDensityChoosesTheMethod(t *testing.T) {
	eachTrial(t, []device.Layer{{In: 768, Out: 1, Tiles: 3}}, anyNumber, func(c trial) {
		// One channel in twelve is full, which regular steps could see always or never.
		for row := 0; row < len(c.input)/lanes; row += 12 {
			copy(c.input[row*lanes:], slices.Repeat([]float32{1}, lanes))
		}
		zeros, took := 0, ""
		for _, value := range c.input {
			if value == 0 {
				zeros++
			}
		}
		whenSparse(c.input, c.Tiles, c.In, c.InputStride, false, func() { took = "true" }, func() { took = "false" })()
		if want := fmt.Sprint(2*zeros > len(c.input)); took != want {
			c.t.Errorf("with %d zeros in %d, sparse is %s", zeros, len(c.input), took)
		}
	})
}
