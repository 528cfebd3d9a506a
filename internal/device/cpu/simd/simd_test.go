package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// whole returns small whole numbers, whose sums are exact in any order.
func whole(r *rand.Rand, rows int) []float32 {
	values := make([]float32, rows*Lanes)
	for i := range values {
		values[i] = float32(r.IntN(9) - 4)
	}
	return values
}

func segments(r *rand.Rand) []Segment {
	list := make([]Segment, 1+r.IntN(3))
	for i := range list {
		list[i] = Segment{int32(r.IntN(4) * Lanes), int32(r.IntN(4) * Lanes), int32(1 + r.IntN(Lanes))}
	}
	return list
}

func each(t *testing.T, test func(*testing.T, Kernels, *rand.Rand)) {
	for _, kernels := range Available() {
		t.Run(kernels.Name, func(t *testing.T) { test(t, kernels, rand.New(rand.NewPCG(1, 2))) })
	}
}

func TestProductFollowsItsDefinitionAtEveryHeight(t *testing.T) {
	each(t, func(t *testing.T, kernels Kernels, r *rand.Rand) {
		for n := range Lanes << 5 {
			p := Product{
				Rows: 1 + n>>5, Transposed: n&1 != 0, Accumulate: n&2 != 0, ReLU: n&4 != 0,
				C: whole(r, Lanes+1), A: whole(r, 40), B: whole(r, 40), Segments: segments(r),
			}
			if n&8 != 0 {
				p.Bias = whole(r, 1)
			}
			if n&16 != 0 {
				p.Gate = whole(r, Lanes)
			}
			want := slices.Clone(p.C)
			for at := range p.Rows * Lanes {
				want[at] = define(p, at/Lanes, at%Lanes)
			}
			if kernels.Product(p); !slices.Equal(p.C, want) {
				t.Fatalf("%d rows with options %05b are wrong", p.Rows, n&31)
			}
		}
	})
}

func define(p Product, row, lane int) (sum float32) {
	if p.Bias != nil {
		sum = p.Bias[row]
	} else if p.Accumulate {
		sum = p.C[row*Lanes+lane]
	}
	for _, s := range p.Segments {
		for k := range int(s.Depth) {
			at := k*Lanes + row
			if p.Transposed {
				at = row*Lanes + k
			}
			sum += p.A[int(s.A)+at] * p.B[int(s.B)+k*Lanes+lane]
		}
	}
	if p.ReLU && sum < 0 || p.Gate != nil && p.Gate[row*Lanes+lane] <= 0 {
		return 0
	}
	return sum
}

func TestReLULetsNaNThrough(t *testing.T) {
	each(t, func(t *testing.T, kernels Kernels, r *rand.Rand) {
		p := Product{C: whole(r, 1), A: []float32{float32(math.NaN())}, B: whole(r, 1), Segments: []Segment{{Depth: 1}}, Rows: 1, ReLU: true}
		if kernels.Product(p); !math.IsNaN(float64(p.C[0])) {
			t.Errorf("got %v", p.C[0])
		}
	})
}

func TestDotsAgreeAroundEveryBlockSize(t *testing.T) {
	each(t, func(t *testing.T, kernels Kernels, r *rand.Rand) {
		for n := range 14 * 10 {
			d := Dots{C: whole(r, 15), A: whole(r, 20), B: whole(r, 20), Segments: segments(r), Rows: 1 + n/10, Cols: 1 + n%10}
			want := slices.Clone(d.C)
			for at := range d.Rows * d.Cols {
				row, col, sum := at/d.Cols, at%d.Cols, float32(0)
				for _, s := range d.Segments {
					for lane := range Lanes {
						sum += d.A[int(s.A)+row*Lanes+lane] * d.B[int(s.B)+col*Lanes+lane]
					}
				}
				want[row*Lanes+col] = sum
			}
			if kernels.Dots(d); !slices.Equal(d.C, want) {
				t.Fatalf("%d × %d is wrong", d.Rows, d.Cols)
			}
		}
	})
}

func TestPairRoundsToNearestAndBF16ProductsAddBothHalves(t *testing.T) {
	each(t, func(t *testing.T, kernels Kernels, r *rand.Rand) {
		if (kernels.Pair == nil) != (kernels.BF16.Product == nil) {
			t.Fatal("it has only part of bf16")
		}
		if kernels.Pair == nil {
			return
		}
		low, high, a, b, c := whole(r, 1), whole(r, 1), whole(r, 1), whole(r, 1), whole(r, 1)
		low[0], high[0] = 1, 256
		kernels.Pair(a, low, high)
		// bf16 has steps of 2 from 256 to 512.
		copy(low, []float32{256.9, 257, 257.1, -511.5, float32(math.NaN()), 0, 0})
		copy(high, []float32{0, 0, 0, 0, 0, 300.9, -301})
		kernels.Pair(b, low, high)
		kernels.BF16.Product(Product{C: c, A: a, B: b, Segments: []Segment{{Depth: 1}}, Rows: 1})
		if !slices.Equal(c[:4], []float32{256, 258, 258, -512}) || !math.IsNaN(float64(c[4])) || c[5] != 256*300 || c[6] != -256*302 {
			t.Errorf("got %v", c[:7])
		}
	})
}

func TestAdamFlushesSubnormalsAndThenRestoresThem(t *testing.T) {
	each(t, func(t *testing.T, kernels Kernels, _ *rand.Rand) {
		row := func(value float32) []float32 { return slices.Repeat([]float32{value}, Lanes) }
		weights, means, squares := row(1), row(0x1p-126), row(0x1p-126)
		kernels.Adam(weights, row(0), means, squares, AdamStep{Beta1: 0.5, Beta2: 0.5, Rate: 1, RootScale: 1, Epsilon: 1e-8})
		if !slices.Equal(slices.Concat(weights, means, squares), slices.Concat(row(1), row(0), row(0))) {
			t.Errorf("weight %v, mean %v, square %v", weights[0], means[0], squares[0])
		}
		if kernels.AddScaled(means, row(0x1p-126), 0.5); math.Float32bits(means[0]) != 1<<22 {
			t.Errorf("after Adam, half the least normal float is %v", means[0])
		}
	})
}

// A diverged run must still reach the loss as NaN.
func TestListsTurnsAndTransformsLetNaNThrough(t *testing.T) {
	each(t, func(t *testing.T, kernels Kernels, _ *rand.Rand) {
		nans := func(rows int) []float32 { return slices.Repeat([]float32{float32(math.NaN())}, rows*Lanes) }
		row := func() []float32 { return make([]float32, Lanes) }
		c := Compress{To: Entries{row(), make([]int32, Lanes)}, From: nans(1), Places: make([]int32, Lanes), Ends: []int32{0}, Count: 1, Rows: 1, Width: Lanes}
		kernels.Compress(c)
		turn := Turn{Rows: make([]float32, 9*Lanes), Lines: nans(9), Stride: 9, ReLU: true}
		kernels.TurnBack(turn)
		collected := Lines{row(), row(), row(), row()}
		kernels.Collect(&collected, &Lines{row(), nans(1), row(), row(), row(), row()}, 0)
		if i := slices.IndexFunc(slices.Concat(c.To.Values[:c.Ends[0]], turn.Rows, collected[0], collected[3]), func(v float32) bool { return !math.IsNaN(float64(v)) }); i >= 0 || c.Ends[0] != Lanes {
			t.Errorf("value %d is a number, and the list has %d", i, c.Ends[0])
		}
	})
}
