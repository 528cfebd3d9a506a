// Package tally adds up whole numbers exactly, so that sums made in any order, or on several
// machines, give the same statistics.
package tally

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
)

// Z95 is the number of standard errors on each side of a 95% interval.
const Z95 = 1.96

// Sample holds the sums of some values from 0 to 2³¹.
type Sample struct {
	Count   int  `json:"count"`
	Sum     wide `json:"sum"`
	Squares wide `json:"squares"`
}

// Add counts one value.
func (s *Sample) Add(value int) { s.AddMany(value, 1) }

// AddMany counts a value several times.
func (s *Sample) AddMany(value, times int) {
	s.Join(Sample{times, product(value, times), product(value*value, times)})
}

// Join counts all the values of another sample.
func (s *Sample) Join(other Sample) {
	s.Count += other.Count
	s.Sum.add(other.Sum)
	s.Squares.add(other.Squares)
}

// Mean returns NaN for an empty sample.
func (s Sample) Mean() float64 { return s.Sum.float() / float64(s.Count) }

// Variance returns NaN with fewer than two values.
func (s Sample) Variance() float64 {
	count, sum := float64(s.Count), s.Sum.float()
	return max(0, s.Squares.float()-sum*sum/count) / (count - 1)
}

// Margin returns half the width of the mean's 95% interval, by the normal approximation. It is nil
// with fewer than two values.
func (s Sample) Margin() *float64 {
	if s.Count < 2 {
		return nil
	}
	return new(Z95 * math.Sqrt(s.Variance()/float64(s.Count)))
}

// wide has 128 bits: a few squares of high scores overflow 64.
type wide struct{ high, low uint64 }

func product(a, b int) (w wide) {
	w.high, w.low = bits.Mul64(uint64(a), uint64(b))
	return w
}

func (w *wide) add(other wide) {
	var carry uint64
	w.low, carry = bits.Add64(w.low, other.low, 0)
	w.high += other.high + carry
}

func (w wide) float() float64 { return float64(w.high)*0x1p64 + float64(w.low) }

func (w wide) MarshalJSON() ([]byte, error) {
	value := new(big.Int).SetUint64(w.high)
	return value.Lsh(value, 64).Or(value, new(big.Int).SetUint64(w.low)).MarshalJSON()
}

func (w *wide) UnmarshalJSON(data []byte) error {
	value, ok := new(big.Int).SetString(string(data), 10)
	if !ok || value.Sign() < 0 || value.BitLen() > 128 {
		return fmt.Errorf("%.50s is not a sum", data)
	}
	w.low = new(big.Int).And(value, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
	w.high = value.Rsh(value, 64).Uint64()
	return nil
}
