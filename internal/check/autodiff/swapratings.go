package autodiff

import (
	G "gorgonia.org/gorgonia"

	"github.com/match3-sim/match3/game"
)

// swapRatings reads the Local head's channels: the swap to the right, the swap downward, and any value.
func (b *builder) swapRatings(x *G.Node) *G.Node {
	const rightChannel, downChannel, valueChannel = 0, 1, 2
	board := game.Board{Rows: b.Rows, Cols: b.Cols}
	channels := b.Head[0].Out
	outputs := b.Actions()
	if channels > valueChannel {
		outputs++
	}
	weights := matrix(b.graph, channels*b.cells, outputs, func(from, output int) float64 {
		channel, cell := from/b.cells, from%b.cells
		ratesSwapWith := func(other int) float64 {
			action, exists := board.Action(cell, other)
			return oneIf(exists && action == output)
		}
		switch channel {
		case rightChannel:
			return ratesSwapWith(cell + 1)
		case downChannel:
			return ratesSwapWith(cell + b.Cols)
		default:
			return oneIf(output == b.Actions()) / float64(b.cells)
		}
	})
	return G.Must(G.Mul(flat(x, b.samples), weights))
}
