package nn

import "github.com/match3-sim/match3/internal/format/onnx"

// The channels that swapRatings takes. The last is there only in a network with a value.
const (
	rightSwapChannel = iota
	downSwapChannel
	valueChannel
)

// swapRatings turns each cell's ratings of its two swaps into the outputs of the actions, and
// averages the cells' values over the board.
type swapRatings struct{}

// swapRatingsOutput is the convolution that feeds swapRatings.
func swapRatingsOutput(a Architecture) LayerSpec {
	const swapsOfCell = 2
	return LayerSpec{Name: "head", Size: 1, Out: swapsOfCell + a.valueOutputs(), Activation: Linear}
}

func (swapRatings) plan(p *plan) {
	a, channels := p.arch, p.output.channels
	p.addBlend(a.Actions()+a.valueOutputs(), list(), func() (s sums) {
		for action := range a.Actions() {
			first, second := a.board().Swap(action)
			if second == first+1 {
				s.pick(first*channels + rightSwapChannel)
			} else {
				s.pick(first*channels + downSwapChannel)
			}
		}
		if a.Value != NoValue {
			for cell := range a.cells() {
				s.add(cell*channels+valueChannel, 1/float32(a.cells()))
			}
			s.end()
		}
		return s
	})
}

func (swapRatings) export(e exporter, x onnx.Value) onnx.Value {
	rows, cols := e.arch.Rows, e.arch.Cols
	channel := func(index int) onnx.Value { return e.Slice(x, channelAxis, index, index+1) }

	// The last column has no swap to the right, and the last row none downward.
	right := e.Slice(channel(rightSwapChannel), colAxis, 0, cols-1)
	right = e.Reshape(right, rows*(cols-1))
	down := e.Slice(channel(downSwapChannel), rowAxis, 0, rows-1)
	down = e.Reshape(down, (rows-1)*cols)
	if e.arch.Value == NoValue {
		return e.Concat(right, down)
	}
	value := e.Op("GlobalAveragePool", channel(valueChannel))
	return e.Concat(right, down, e.Reshape(value, 1))
}
