package autodiff

import (
	G "gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/match3-sim/match3/internal/nn"
)

// convolution applies a convolution and its activation to [image][channel][row][col].
func (b *builder) convolution(spec nn.LayerSpec, x *G.Node) *G.Node {
	weight, bias := b.parameters(spec.Name, 1, spec.Out, 1, 1)
	pad := []int{spec.Size / 2, spec.Size / 2}
	stride, dilation := []int{1, 1}, []int{1, 1}
	x = G.Must(G.Conv2d(x, weight, tensor.Shape{spec.Size, spec.Size}, pad, stride, dilation))
	x = G.Must(G.BroadcastAdd(x, bias, nil, []byte{0, 2, 3}))
	return activations[spec.Activation](b, x)
}

func (b *builder) convolutions(specs []nn.LayerSpec, x *G.Node) *G.Node {
	for _, spec := range specs {
		x = b.convolution(spec, x)
	}
	return x
}
