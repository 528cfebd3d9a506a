package verify

import (
	"fmt"

	"gonum.org/v1/gonum/floats"
)

const (
	// The tolerance is on a tensor's relative error, in the Euclidean norm. float32 gives about 1e-6.
	tolerance = 1e-4
	// Rounding can put a ReLU whose input is this near to 0 on either side.
	kinkWidth = 1e-6
)

// Errors holds the largest relative errors that were seen.
type Errors struct{ Outputs, Gradients, Steps float64 }

func (e Errors) String() string {
	return fmt.Sprintf("relative error: outputs %.0e, gradients %.0e, steps %.0e", e.Outputs, e.Gradients, e.Steps)
}

// stepError is the relative error of a change in weights, beyond their own rounding to float32.
func stepError(old, got, want []float64) float64 {
	miss := floats.Distance(got, want, 2) - 0x1p-24*floats.Norm(want, 2)
	return relative(max(0, miss), floats.Distance(want, old, 2))
}

func relative(miss, size float64) float64 {
	if miss == 0 {
		return 0
	}
	return miss / size
}

// checkError keeps the worst error, and fails on one that is too large or NaN.
func checkError(worst *float64, miss float64, what string) error {
	*worst = max(*worst, miss)
	if miss <= tolerance {
		return nil
	}
	return fmt.Errorf("%s has relative error %.1e; the tolerance is %.0e", what, miss, tolerance)
}

// checkClose is checkError for the relative distance between two vectors.
func checkClose(worst *float64, got, want []float64, what string) error {
	miss := relative(floats.Distance(got, want, 2), floats.Norm(want, 2))
	return checkError(worst, miss, what)
}
