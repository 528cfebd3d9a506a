package autodiff

import (
	"fmt"
	"slices"

	G "gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// input adds values to a graph. gorgonia merges inputs of one name, so each is numbered.
func input(graph *G.ExprGraph, values []float64, shape ...int) *G.Node {
	value := tensor.New(tensor.WithShape(shape...), tensor.WithBacking(slices.Clone(values)))
	name := fmt.Sprint("input ", len(graph.AllNodes()))
	return G.NewTensor(graph, tensor.Float64, len(shape), G.WithName(name), G.WithShape(shape...), G.WithValue(value))
}

// matrix adds an input whose entries a function gives.
func matrix(graph *G.ExprGraph, rows, cols int, entry func(row, col int) float64) *G.Node {
	values := make([]float64, rows*cols)
	for i := range values {
		values[i] = entry(i/cols, i%cols)
	}
	return input(graph, values, rows, cols)
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func plus(a, b *G.Node) *G.Node  { return G.Must(G.Add(a, b)) }
func minus(a, b *G.Node) *G.Node { return G.Must(G.Sub(a, b)) }
func times(a, b *G.Node) *G.Node { return G.Must(G.HadamardProd(a, b)) }

func exp(x *G.Node) *G.Node    { return G.Must(G.Exp(x)) }
func square(x *G.Node) *G.Node { return G.Must(G.Square(x)) }

func scaled(x *G.Node, factor float64) *G.Node { return times(x, G.NewConstant(factor)) }

// above is 1 where a is greater than b, and 0 elsewhere. It has no gradient.
func above(a, b *G.Node) *G.Node { return G.Must(G.Gt(a, b, true)) }

// lesser and greater are the minimum and the maximum of each pair of entries.
func lesser(a, b *G.Node) *G.Node  { return plus(a, times(minus(b, a), above(a, b))) }
func greater(a, b *G.Node) *G.Node { return plus(a, times(minus(b, a), above(b, a))) }

// flat leaves a row for each sample.
func flat(x *G.Node, samples int) *G.Node {
	return G.Must(G.Reshape(x, tensor.Shape{samples, x.Shape().TotalSize() / samples}))
}

// evaluate runs the nodes' graph. The machine reuses memory, so each node is read out as it is made.
func evaluate(nodes ...*G.Node) (Values, error) {
	read := make([]G.Value, len(nodes))
	for i, node := range nodes {
		G.Read(node, &read[i])
	}
	machine := G.NewTapeMachine(nodes[0].Graph())
	defer machine.Close()
	if err := machine.RunAll(); err != nil {
		return nil, err
	}
	values := make(Values, len(read))
	for i, value := range read {
		values[i] = floats(value)
	}
	return values, nil
}

func floats(value G.Value) []float64 {
	return slices.Clone(tensor.Materialize(value.(tensor.Tensor)).Data().([]float64))
}
