package simd

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// The signatures of the generated functions.
type (
	productFunc   func(c, a, b *float32, segments *int32, count, rows int, bias, gate *float32, accumulate, relu bool)
	dotsFunc      func(c, a, b *float32, segments *int32, count int)
	addScaledFunc func(to, from *float32, count int, scale float32)
	spreadFunc    func(to, from *Lines, count int)
	collectFunc   func(to, from *Lines, count int, floor float32)
	eluFunc       func(values *float32, count int)
	blendFunc     func(to, from *float32, terms *int32, count int)
	adamFunc      func(weights, gradient, means, squares *float32, count int, beta1, rest1, beta2, rest2, rate, rootScale, epsilon float32)
)

func accelerated() (all []Kernels) {
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL {
		set := kernels("AVX-512", addScaledAVX512, adamAVX512, spreadAVX512, expandAVX512, collectAVX512, eluAVX512, blendAVX512,
			products(productAVX512, productTransposedAVX512, 6, dots1x1AVX512, dots1x4AVX512, dots6x1AVX512, dots6x4AVX512))
		set.Gather = func(s Sparse) {
			inPieces(&s, gatherAVX512, 2*Step)
			inPieces(&s, gatherAVX2, Step)
		}
		set.GatherWidth = 4 * Lanes
		if cpu.X86.HasAVX512BF16 {
			set.Name = "AVX-512 BF16"
			set.BF16 = products(productBF16, productTransposedBF16, 6, dots1x1BF16, dots1x4BF16, dots6x1BF16, dots6x4BF16)
			set.Pair = func(to, low, high []float32) { pairBF16(&to[0], &low[:len(to)][0], &high[:len(to)][0], len(to)) }
		}
		all = append(all, set)
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		all = append(all, kernels("AVX2", addScaledAVX2, adamAVX2, spreadAVX2, expandAVX2, collectAVX2, eluAVX2, blendAVX2,
			products(productAVX2, productTransposedAVX2, 3, dots1x1AVX2, dots1x4AVX2, dots3x1AVX2, dots3x4AVX2)))
	}
	return all
}

func kernels(name string, addScaled addScaledFunc, adam adamFunc, spread, expand spreadFunc, collect collectFunc,
	elu eluFunc, blend blendFunc, products Products,
) Kernels {
	return Kernels{
		Name: name, Products: products,
		AddScaled: func(to, from []float32, scale float32) { addScaled(&to[0], &from[:len(to)][0], len(to), scale) },
		Adam: func(weights, gradient, means, squares []float32, s AdamStep) {
			n := len(gradient)
			adam(&weights[:n][0], &gradient[0], &means[:n][0], &squares[:n][0], n,
				s.Beta1, 1-s.Beta1, s.Beta2, 1-s.Beta2, s.Rate, s.RootScale, s.Epsilon)
		},
		Compress: compressAccelerated, GatherWidth: 2 * Lanes,
		Gather:  func(s Sparse) { inPieces(&s, gatherAVX2, Step) },
		Scatter: func(s Sparse) { inPieces(&s, scatterAVX2, Step) },
		Turn:    inBlocks(turnAVX2, turnPortable), TurnBack: inBlocks(turnBackAVX2, turnBackPortable),
		Spread:  func(to, from *Lines) { spread(to, from, len(from[0])) },
		Collect: func(to, from *Lines, floor float32) { collect(to, from, len(from[0]), floor) },
		Expand:  func(to, from *Lines) { expand(to, from, len(from[0])) },
		ELU:     func(values []float32) { elu(&values[0], len(values)) },
		Slope: func(gradient, outputs []float32, shift float32) {
			slopeAVX2(&gradient[0], &outputs[:len(gradient)][0], len(gradient), shift)
		},
		Blend: func(to, from []float32, terms []Term) { blend(&to[0], &from[0], &terms[0].Last, len(terms)) },
	}
}

// products takes the dots for 1×1, 1×4, blockRows×1 and blockRows×4.
func products(plain, transposed productFunc, blockRows int, dots ...dotsFunc) Products {
	return Products{
		Product: func(p Product) {
			product := plain
			if p.Transposed {
				product = transposed
			}
			product(&p.C[:p.Rows*Lanes][0], &p.A[0], &p.B[0], &p.Segments[0].A, len(p.Segments), p.Rows,
				unsafe.SliceData(p.Bias), unsafe.SliceData(p.Gate), p.Accumulate, p.ReLU)
		},
		Dots: func(d Dots) {
			for r := 0; r < d.Rows; {
				tall, rows := block(d.Rows-r, blockRows)
				for c := 0; c < d.Cols; {
					wide, cols := block(d.Cols-c, 4)
					dots[2*tall+wide](&d.C[r*Lanes+c], &d.A[r*Lanes], &d.B[c*Lanes], &d.Segments[0].A, len(d.Segments))
					c += cols
				}
				r += rows
			}
		},
	}
}

// block takes a full block of what is left if it can, and otherwise one.
func block(left, size int) (full, taken int) {
	if left >= size {
		return 1, size
	}
	return 0, 1
}
