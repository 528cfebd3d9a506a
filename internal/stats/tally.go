package stats

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
)

// Tally adds up whole numbers from 0 to 2³¹ exactly, so that sums made in any order, or on several
// machines, give the same statistics.
type Tally struct {
	Count   int  `json:"count"`
	Sum     wide `json:"sum"`
	Squares wide `json:"squares"`
}

// Add counts one value.
func (t *Tally) Add(value int) { t.AddMany(value, 1) }

// AddMany counts a value several times.
func (t *Tally) AddMany(value, times int) {
	t.Join(Tally{Count: times, Sum: product(value, times), Squares: product(value*value, times)})
}

// Join counts all the values of another tally.
func (t *Tally) Join(other Tally) {
	t.Count += other.Count
	t.Sum.add(other.Sum)
	t.Squares.add(other.Squares)
}

// Mean returns NaN for an empty tally.
func (t Tally) Mean() float64 { return t.Sum.float() / float64(t.Count) }

// Variance returns NaN with fewer than two values.
func (t Tally) Variance() float64 {
	count, sum := float64(t.Count), t.Sum.float()
	return max(0, t.Squares.float()-sum*sum/count) / (count - 1)
}

// Margin returns half the width of the mean's 95% interval, by the normal approximation. It is nil
// with fewer than two values.
func (t Tally) Margin() *float64 {
	if t.Count < 2 {
		return nil
	}
	return new(z95 * math.Sqrt(t.Variance()/float64(t.Count)))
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
	value.Lsh(value, 64)
	value.Or(value, new(big.Int).SetUint64(w.low))
	return value.MarshalJSON()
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
