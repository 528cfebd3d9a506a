package simd

import "math"

// Portable is the Name of the kernels that run anywhere.
const Portable = "portable"

var portable = Kernels{
	Name: Portable, Products: Products{productPortable, dotsPortable}, AddScaled: addScaledPortable, Adam: adamPortable,
	Compress: compressPortable, Gather: gatherPortable, Scatter: scatterPortable, GatherWidth: 2 * Lanes,
	Turn: turnPortable, TurnBack: turnBackPortable, Spread: spreadPortable, Collect: collectPortable,
	Expand: expandPortable, ELU: eluPortable, Slope: slopePortable, Blend: blendPortable,
}

func productPortable(p Product) {
	rowStep, termStep := 1, Lanes
	if p.Transposed {
		rowStep, termStep = Lanes, 1
	}
	for r := range p.Rows {
		sums := (*[Lanes]float32)(p.C[r*Lanes:])
		if p.Bias != nil {
			for lane := range sums {
				sums[lane] = p.Bias[r]
			}
		} else if !p.Accumulate {
			clear(sums[:])
		}
		for lane := 0; lane < Lanes; lane += 8 {
			for _, s := range p.Segments {
				addEightLanes((*[8]float32)(sums[lane:]), p.A[int(s.A)+r*rowStep:], termStep, p.B[int(s.B)+lane:], int(s.Depth))
			}
		}
		for lane, sum := range sums {
			if p.ReLU && sum < 0 || p.Gate != nil && !(p.Gate[r*Lanes+lane] > 0) {
				sums[lane] = 0
			}
		}
	}
}

// addEightLanes names its sums so that the compiler keeps them in registers.
func addEightLanes(sums *[8]float32, a []float32, termStep int, b []float32, depth int) {
	s0, s1, s2, s3, s4, s5, s6, s7 := sums[0], sums[1], sums[2], sums[3], sums[4], sums[5], sums[6], sums[7]
	for k := range depth {
		scale, row := a[k*termStep], (*[8]float32)(b[k*Lanes:])
		s0 += scale * row[0]
		s1 += scale * row[1]
		s2 += scale * row[2]
		s3 += scale * row[3]
		s4 += scale * row[4]
		s5 += scale * row[5]
		s6 += scale * row[6]
		s7 += scale * row[7]
	}
	*sums = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
}

func dotsPortable(d Dots) {
	for r := range d.Rows {
		for c := range d.Cols {
			var s0, s1, s2, s3 float32
			for _, s := range d.Segments {
				a, b := (*[Lanes]float32)(d.A[int(s.A)+r*Lanes:]), (*[Lanes]float32)(d.B[int(s.B)+c*Lanes:])
				for lane := 0; lane < Lanes-3; lane += 4 {
					s0 += a[lane] * b[lane]
					s1 += a[lane+1] * b[lane+1]
					s2 += a[lane+2] * b[lane+2]
					s3 += a[lane+3] * b[lane+3]
				}
			}
			d.C[r*Lanes+c] = (s0 + s1) + (s2 + s3)
		}
	}
}

func addScaledPortable(to, from []float32, scale float32) {
	for i := range to {
		to[i] += scale * from[i]
	}
}

func adamPortable(weights, gradient, means, squares []float32, step AdamStep) {
	for i, slope := range gradient {
		means[i] = flush(step.Beta1*means[i] + (1-step.Beta1)*slope)
		squares[i] = flush(step.Beta2*squares[i] + (1-step.Beta2)*slope*slope)
		root := float32(math.Sqrt(float64(squares[i])))
		weights[i] -= step.Rate * means[i] / (root*step.RootScale + step.Epsilon)
	}
}

func flush(value float32) float32 {
	const smallestNormal = 0x1p-126
	if -smallestNormal < value && value < smallestNormal {
		return 0
	}
	return value
}
