package nn

import "github.com/match3-sim/match3/internal/format/onnx"

// pooledConvolution is a convolution whose outputs are averaged over the board.
type pooledConvolution struct{ LayerSpec }

// pooledOutput is the last layer of a network that ends with a pooledConvolution.
func pooledOutput(a Architecture) LayerSpec {
	return LayerSpec{Name: "head", Size: 3, Out: a.Actions() + a.valueOutputs(), Activation: Linear}
}

// plan averages before it multiplies, which gives the same for a small part of the work. What is left
// is a dense layer over the mean that each tap of the filter sees of each channel.
func (l pooledConvolution) plan(p *plan) {
	a, channels, taps := p.arch, p.output.channels, l.Size*l.Size
	p.addBlend(taps*channels, featureMaps(1, taps, channels), func() (s sums) {
		for tap := range taps {
			down := tap/l.Size - l.Size/2
			right := tap%l.Size - l.Size/2
			for channel := range channels {
				for cell := range a.cells() {
					seen, onBoard := a.beside(cell, down, right)
					if onBoard {
						s.add(seen*channels+channel, 1/float32(a.cells()))
					}
				}
				s.end()
			}
		}
		return s
	})
	dense(l).planWithFilter(p, []int{channels, l.Size, l.Size})
}

func (l pooledConvolution) export(e exporter, x onnx.Value) onnx.Value {
	x = convolution{LayerSpec: l.LayerSpec}.export(e, x)
	x = e.Op("GlobalAveragePool", x)
	return e.Reshape(x, l.Out)
}
