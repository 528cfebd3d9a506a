package onnx

import (
	"fmt"

	"github.com/match3-sim/match3/internal/format/proto"
	"github.com/match3-sim/match3/internal/nn"
)

// network adds the layers, and returns the last one's outputs: the actions', and any value after them.
func (g *graph) network(a nn.Architecture, planes string) string {
	cells := a.Rows * a.Cols
	if a.HideSwaps {
		shown := make([]float32, a.Inputs())
		for plane := range shown {
			shown[plane] = 1
		}
		shown[a.Shared] = 0
		planes = g.call("Mul", planes, g.floats([]int{1, a.Inputs(), 1, 1}, shown...))
	}
	colors, others := func() string { return g.between(planes, 1, 0, a.Shared) }, func() string { return g.between(planes, 1, a.Shared, a.Inputs()) }

	var features []string
	switch a.Net {
	case nn.Deep:
		return g.reshape(g.call("GlobalAveragePool", g.convolve(g.convolve(planes, a.Tower, ""), a.Head, "")), a.Head[0].Out)
	case nn.Local:
		x := g.concat(append(g.sameColors(a, colors()), others())...)
		return g.swapsOfCells(a, g.convolve(g.convolve(x, a.Tower, ""), a.Head, ""))
	case nn.MLP:
		features = append(features, g.reshape(colors(), a.Shared*cells))
	case nn.Shared:
		// Each color goes through the tower as a sample of its own.
		x := g.convolve(g.reshape(colors(), 1, a.Rows, a.Cols), a.Tower, "")
		features = append(features, g.reshape(x, a.Shared*a.Tower[len(a.Tower)-1].Out*cells))
	case nn.Unshared:
		for color := range a.Shared {
			x := g.convolve(g.between(planes, 1, color, color+1), a.Tower, fmt.Sprint(".", color))
			features = append(features, g.reshape(x, a.Tower[len(a.Tower)-1].Out*cells))
		}
	}
	x := g.concat(append(features, g.reshape(others(), (a.Inputs()-a.Shared)*cells))...)
	for _, layer := range a.Head {
		x = g.layer(layer, x, "Gemm", number("transB", 1))
	}
	return x
}

// actionValues leaves out a critic's value, or adds in a dueling one.
func (g *graph) actionValues(a nn.Architecture, outputs string) string {
	if a.Value == nn.NoValue {
		return outputs
	}
	actions := g.between(outputs, 1, 0, a.Actions())
	if a.Value == nn.Critic {
		return actions
	}
	mean := g.apply("ReduceMean", []string{actions}, numbers("axes", 1))
	return g.call("Add", actions, g.call("Sub", g.between(outputs, 1, a.Actions(), a.Actions()+1), mean))
}

// sameColors returns a plane for each of nn.Neighbors.
func (g *graph) sameColors(a nn.Architecture, colors string) (planes []string) {
	const reach = 3
	padded := g.call("Pad", colors, g.ints(0, 0, reach, reach, 0, 0, reach, reach))
	for _, offset := range nn.Neighbors {
		top, left := reach+offset[0], reach+offset[1]
		neighbors := g.call("Slice", padded, g.ints(top, left), g.ints(top+a.Rows, left+a.Cols), g.ints(2, 3))
		planes = append(planes, g.call("ReduceSum", g.call("Mul", colors, neighbors), g.ints(1)))
	}
	return planes
}

func (g *graph) swapsOfCells(a nn.Architecture, x string) string {
	parts := []string{
		g.reshape(g.between(g.between(x, 1, 0, 1), 3, 0, a.Cols-1), a.Rows*(a.Cols-1)),
		g.reshape(g.between(g.between(x, 1, 1, 2), 2, 0, a.Rows-1), (a.Rows-1)*a.Cols),
	}
	if a.Value != nn.NoValue {
		parts = append(parts, g.reshape(g.call("GlobalAveragePool", g.between(x, 1, 2, 3)), 1))
	}
	return g.concat(parts...)
}

func (g *graph) convolve(x string, layers []nn.Layer, suffix string) string {
	for _, layer := range layers {
		pad := layer.Size / 2
		layer.Name += suffix
		x = g.layer(layer, x, "Conv", numbers("kernel_shape", layer.Size, layer.Size), numbers("pads", pad, pad, pad, pad))
	}
	return x
}

// layer adds an operator that takes an input, weights and biases, and then the layer's activation.
func (g *graph) layer(layer nn.Layer, x, operator string, attributes ...proto.Message) string {
	x = g.apply(operator, []string{x, layer.Name + ".weight", layer.Name + ".bias"}, attributes...)
	switch {
	case layer.ReLU:
		return g.call("Relu", x)
	case layer.ELU:
		return g.call("Elu", x)
	}
	return x
}

// reshape leaves the first dimension to follow from the others.
func (g *graph) reshape(x string, dims ...int) string {
	return g.call("Reshape", x, g.ints(append([]int{-1}, dims...)...))
}

func (g *graph) between(x string, axis, first, end int) string {
	return g.call("Slice", x, g.ints(first), g.ints(end), g.ints(axis))
}

func (g *graph) concat(parts ...string) string { return g.apply("Concat", parts, number("axis", 1)) }
