package autodiff

import (
	G "gorgonia.org/gorgonia"

	"github.com/match3-sim/match3/internal/nn"
)

// pooledConvolution averages each of a convolution's outputs over the board.
func (b *builder) pooledConvolution(spec nn.LayerSpec, x *G.Node) *G.Node {
	x = b.convolution(spec, x)
	boards := flat(x, b.samples*spec.Out)
	means := G.Must(G.Mean(boards, 1))
	return flat(means, b.samples)
}
