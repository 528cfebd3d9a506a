package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestELUKeepsItsDigitsEverywhere(t *testing.T) {
	each(t, func(t *testing.T, kernels Kernels, r *rand.Rand) {
		inputs := make([]float32, 64*Lanes)
		for i := range inputs {
			inputs[i] = float32(r.NormFloat64() * math.Pow(10, float64(i%12-8)))
		}
		copy(inputs, []float32{float32(math.NaN()), 0, float32(math.Inf(-1)), -math.MaxFloat32, math.MaxFloat32})
		got := slices.Clone(inputs)
		kernels.ELU(got)
		for i, x := range inputs {
			want := max(float64(x), 0) + math.Expm1(min(float64(x), 0))
			if math.IsNaN(want) != math.IsNaN(float64(got[i])) || math.Abs(float64(got[i])-want) > 1e-6*math.Abs(want) {
				t.Fatalf("ELU(%v) is %v; want %v", x, got[i], want)
			}
		}
	})
}

func TestSlopeIsTheDerivativeOfEitherActivation(t *testing.T) {
	each(t, func(t *testing.T, kernels Kernels, _ *rand.Rand) {
		for shift, c := range [][2][]float32{{{3, 0.5, 0, -2}, {8, 8, 0, 0}}, {{3, 0.5, 0, -0.75}, {8, 8, 8, 2}}} {
			gradient := slices.Repeat([]float32{8}, Lanes)
			if kernels.Slope(gradient, slices.Repeat(c[0], Lanes/4), float32(shift)); !slices.Equal(gradient, slices.Repeat(c[1], Lanes/4)) {
				t.Errorf("shift %d gives %v", shift, gradient)
			}
		}
	})
}

func TestBlendAddsUpRowsAndTheirProducts(t *testing.T) {
	each(t, func(t *testing.T, kernels Kernels, r *rand.Rand) {
		from, got := whole(r, 3), whole(r, 3)
		want := slices.Clone(got)
		for lane := range Lanes {
			a, b, c := from[lane], from[Lanes+lane], from[2*Lanes+lane]
			want[lane], want[Lanes+lane] = c, 2*b-3*c*a+b*b
		}
		if kernels.Blend(got, from, []Term{{1, 2, -1, 1}, {0, 1, -1, 2}, {0, 2, 0, -3}, {1, 1, 1, 1}}); !slices.Equal(got, want) {
			t.Errorf("got %v; want %v", got, want)
		}
	})
}
