package autodiff

import (
	"fmt"
	"slices"

	G "gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/nn"
)

// builder makes a network's graph from the definitions of nn.Net, in PyTorch's layouts.
//
// It takes no slices, and joins no two nodes that both have a gradient. gorgonia would get those
// gradients wrong: it confuses slices whose bounds are equal modulo 256.
type builder struct {
	nn.Architecture
	network        Network
	graph          *G.ExprGraph
	tensors        []nn.Tensor
	weights        G.Nodes
	samples, cells int
	// planes is [sample][plane][cell].
	planes []float64
}

func (n Network) newBuilder(observations []float32) *builder {
	a := n.Architecture
	b := &builder{Architecture: a, network: n, graph: G.NewGraph(), tensors: a.Tensors(), cells: a.Rows * a.Cols}
	b.samples, b.weights = len(observations)/(a.Inputs()*b.cells), make(G.Nodes, len(b.tensors))
	for i, value := range observations {
		b.planes = append(b.planes, float64(value)*oneIf(!a.HideSwaps || i/b.cells%a.Inputs() != a.Shared))
	}
	return b
}

// outputs returns [sample][output].
func (b *builder) outputs() (x *G.Node) {
	switch b.Net {
	case nn.Shared, nn.Unshared:
		x = b.denseHead(b.colorTowers())
	case nn.MLP:
		x = b.denseHead(input(b.graph, b.planes, b.samples, b.Inputs()*b.cells))
	case nn.Deep:
		x = b.boardMeans(b.convolveAll(b.planes))
	case nn.Local:
		x = b.swapRatings(b.convolveAll(b.colorMatches()))
	}
	if b.Value == nn.Dueling {
		return b.duel(x)
	}
	return x
}

// parameters gives a layer's biases a shape that broadcasts.
func (b *builder) parameters(name string, biasShape ...int) (weight, bias *G.Node) {
	i := slices.IndexFunc(b.tensors, func(t nn.Tensor) bool { return t.Name == name+".weight" })
	b.weights[i] = input(b.graph, b.network.Weights[i], b.tensors[i].Shape...)
	b.weights[i+1] = input(b.graph, b.network.Weights[i+1], biasShape...)
	return b.weights[i], b.weights[i+1]
}

func (b *builder) activate(layer nn.Layer, x *G.Node) *G.Node {
	switch {
	case layer.ReLU:
		return times(x, above(x, G.NewConstant(b.network.Threshold)))
	case layer.ELU:
		positive := times(x, above(x, G.NewConstant(0.0)))
		return plus(positive, minus(G.Must(G.Exp(minus(x, positive))), G.NewConstant(1.0)))
	default:
		return x
	}
}

func (b *builder) convolve(layer nn.Layer, x *G.Node) *G.Node {
	weight, bias := b.parameters(layer.Name, 1, layer.Out, 1, 1)
	pad := layer.Size / 2
	x = G.Must(G.Conv2d(x, weight, tensor.Shape{layer.Size, layer.Size}, []int{pad, pad}, []int{1, 1}, []int{1, 1}))
	return b.activate(layer, G.Must(G.BroadcastAdd(x, bias, nil, []byte{0, 2, 3})))
}

// convolveAll sends [sample][channel][cell] through the Tower and the Head.
func (b *builder) convolveAll(channels []float64) *G.Node {
	x := input(b.graph, channels, b.samples, len(channels)/b.samples/b.cells, b.Rows, b.Cols)
	for _, layer := range slices.Concat(b.Tower, b.Head) {
		x = b.convolve(layer, x)
	}
	return x
}

func (b *builder) denseHead(x *G.Node) *G.Node {
	for _, layer := range b.Head {
		weight, bias := b.parameters(layer.Name, 1, layer.Out)
		x = G.Must(G.Mul(x, G.Must(G.Transpose(weight))))
		x = b.activate(layer, G.Must(G.BroadcastAdd(x, bias, nil, []byte{0})))
	}
	return x
}

// colorTowers folds the colors' planes into the batch.
func (b *builder) colorTowers() *G.Node {
	var colors, rest []float64
	for sample := range slices.Chunk(b.planes, b.Inputs()*b.cells) {
		colors, rest = append(colors, sample[:b.Shared*b.cells]...), append(rest, sample[b.Shared*b.cells:]...)
	}
	x := input(b.graph, colors, b.samples*b.Shared, 1, b.Rows, b.Cols)
	for _, layer := range b.Tower {
		if b.Net == nn.Shared {
			x = b.convolve(layer, x)
		} else {
			x = b.convolveByColor(layer, x)
		}
	}
	return G.Must(G.Concat(1, flat(x, b.samples), input(b.graph, rest, b.samples, len(rest)/b.samples)))
}

// convolveByColor applies each color's filters to all images, and keeps the results for its own.
func (b *builder) convolveByColor(layer nn.Layer, x *G.Node) *G.Node {
	var parts G.Nodes
	for color := range b.Shared {
		own, kept := layer, make([]float64, b.samples*b.Shared*layer.Out*b.cells)
		own.Name = fmt.Sprint(layer.Name, ".", color)
		for i := range kept {
			kept[i] = oneIf(i/(layer.Out*b.cells)%b.Shared == color)
		}
		all := b.convolve(own, x)
		parts = append(parts, times(all, input(b.graph, kept, all.Shape()...)))
	}
	return G.Must(G.ReduceAdd(parts))
}

func (b *builder) boardMeans(x *G.Node) *G.Node {
	return flat(G.Must(G.Mean(flat(x, b.samples*b.Head[0].Out), 1)), b.samples)
}

// colorMatches returns the Local network's input channels. A hole is -1 in every plane, so it gives
// -1 beside a color, and the number of colors beside another hole.
func (b *builder) colorMatches() (channels []float64) {
	for sample := range slices.Chunk(b.planes, b.Inputs()*b.cells) {
		at := func(color, row, col int) float64 {
			if row < 0 || row >= b.Rows || col < 0 || col >= b.Cols {
				return 0
			}
			return sample[(color*b.Rows+row)*b.Cols+col]
		}
		for _, offset := range nn.Neighbors {
			for cell := range b.cells {
				row, col, match := cell/b.Cols, cell%b.Cols, 0.0
				for color := range b.Shared {
					match += at(color, row, col) * at(color, row+offset[0], col+offset[1])
				}
				channels = append(channels, match)
			}
		}
		channels = append(channels, sample[b.Shared*b.cells:]...)
	}
	return channels
}

// swapRatings reads the Local head's channels: the swap to the right, the swap downward, and the value.
func (b *builder) swapRatings(x *G.Node) *G.Node {
	board, channels := game.Board{Rows: b.Rows, Cols: b.Cols}, b.Head[0].Out
	reading := matrix(b.graph, channels*b.cells, b.Actions()+channels-2, func(from, output int) float64 {
		channel, cell := from/b.cells, from%b.cells
		if channel == 2 {
			return oneIf(output == b.Actions()) / float64(b.cells)
		}
		action, exists := board.Action(cell, cell+[]int{1, b.Cols}[channel])
		return oneIf(exists && action == output)
	})
	return G.Must(G.Mul(flat(x, b.samples), reading))
}

func (b *builder) duel(x *G.Node) *G.Node {
	actions := b.Actions()
	read := func(weight func(from, action int) float64) *G.Node {
		return G.Must(G.Mul(x, matrix(b.graph, actions+1, actions, weight)))
	}
	value := read(func(from, _ int) float64 { return oneIf(from == actions) })
	advantage := read(func(from, action int) float64 { return oneIf(from == action) })
	mean := read(func(from, _ int) float64 { return oneIf(from < actions) / float64(actions) })
	return plus(value, minus(advantage, mean))
}
