package autodiff

import (
	"slices"

	G "gorgonia.org/gorgonia"

	"github.com/match3-sim/match3/internal/nn"
)

// builder makes the graph of a network for one batch, in PyTorch's layouts. Each kind of layer is a
// method, in a file named as in package nn.
//
// The layers take no slices, and join no two nodes that both have a gradient. gorgonia would get those
// gradients wrong: it confuses slices whose bounds are equal modulo 256.
type builder struct {
	nn.Architecture
	network Network
	graph   *G.ExprGraph
	// weights has a node for each of the tensors, once its layer is built.
	tensors        []nn.Tensor
	weights        G.Nodes
	samples, cells int
}

func (n Network) newBuilder(observations []float32) *builder {
	a := n.Architecture
	tensors, cells := a.Tensors(), a.Rows*a.Cols
	return &builder{
		Architecture: a,
		network:      n,
		graph:        G.NewGraph(),
		tensors:      tensors,
		weights:      make(G.Nodes, len(tensors)),
		samples:      len(observations) / (a.Inputs() * cells),
		cells:        cells,
	}
}

// parameters adds a layer's weights to the graph, and its biases in a shape that broadcasts.
func (b *builder) parameters(layerName string, biasShape ...int) (weight, bias *G.Node) {
	i := slices.IndexFunc(b.tensors, func(t nn.Tensor) bool { return t.Name == layerName+".weight" })
	b.weights[i] = input(b.graph, b.network.Weights[i], b.tensors[i].Shape...)
	b.weights[i+1] = input(b.graph, b.network.Weights[i+1], biasShape...)
	return b.weights[i], b.weights[i+1]
}

// list adds an input of [sample][value].
func (b *builder) list(values []float64) *G.Node {
	return input(b.graph, values, b.samples, len(values)/b.samples)
}

// image adds an input of [sample][channel][row][col].
func (b *builder) image(values []float64) *G.Node {
	channels := len(values) / (b.samples * b.cells)
	return input(b.graph, values, b.samples, channels, b.Rows, b.Cols)
}
