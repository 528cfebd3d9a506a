package simd

import "math"

// Term is a part of one row of Blend's result: Weight times a row, and times the row Partner too
// unless that is negative. Last is 1 in the term that ends a row, and otherwise 0.
type Term struct {
	Last, Row, Partner int32
	Weight             float32
}

func blendPortable(to, from []float32, terms []Term) {
	var sums [Lanes]float32
	for _, term := range terms {
		for lane, value := range from[term.Row*Lanes:][:Lanes] {
			if term.Partner >= 0 {
				value *= from[int(term.Partner)*Lanes+lane]
			}
			sums[lane] += term.Weight * value
		}
		if term.Last == 1 {
			to = to[copy(to, sums[:]):]
			clear(sums[:])
		}
	}
}

func eluPortable(values []float32) {
	for i, value := range values {
		if value < 0 {
			values[i] = float32(math.Expm1(float64(value)))
		}
	}
}

func slopePortable(gradient, outputs []float32, shift float32) {
	for i, output := range outputs[:len(gradient)] {
		if !(output > 0) {
			gradient[i] *= max(0, output+shift)
		}
	}
}
