package onnx

import (
	"encoding/binary"
	"fmt"

	"github.com/match3-sim/match3/internal/format/proto"
)

// The field numbers of onnx.proto, named by message and field.
const (
	graphNode        = 1
	graphName        = 2
	graphInitializer = 5
	graphInput       = 11
	graphOutput      = 12

	nodeInput     = 1
	nodeOutput    = 2
	nodeName      = 3
	nodeOperator  = 4
	nodeAttribute = 5

	attributeName = 1
	attributeInt  = 3
	attributeInts = 8
	attributeType = 20

	tensorDims    = 1
	tensorType    = 2
	tensorName    = 8
	tensorRawData = 9

	valueName   = 1
	valueType   = 2
	typeTensor  = 1
	typeElement = 1
	typeShape   = 2
	shapeDim    = 1
	dimValue    = 1
	dimName     = 2
)

// The types of attributes.
const (
	intAttribute  = 2
	intsAttribute = 7
)

// Element is the type of a tensor's numbers.
type Element int

const (
	Float32 Element = 1
	Int64   Element = 7
)

// Value is the name of a tensor in a graph.
type Value string

// Graph collects operators, in the order in which they run.
type Graph struct {
	encoded proto.Message
	// generated counts the names that the graph has made up.
	generated int
}

// NewGraph returns an empty graph.
func NewGraph() *Graph { return &Graph{encoded: proto.Message{}.Text(graphName, producer)} }

// Input declares an input of floats. dims are those that follow the batch.
func (g *Graph) Input(name Value, dims ...int) Value {
	g.encoded = g.encoded.Bytes(graphInput, valueInfo(name, Float32, dims))
	return name
}

// Output declares x as an output. dims are those that follow the batch.
func (g *Graph) Output(name, x Value, element Element, dims ...int) {
	g.node(name, "Identity", []Value{x}, nil)
	g.encoded = g.encoded.Bytes(graphOutput, valueInfo(name, element, dims))
}

// Weights adds a constant under a name of the caller's choice.
func (g *Graph) Weights(name Value, dims []int, values []float32) {
	g.initializer(name, Float32, dims, values)
}

// Floats adds a constant. With no dims it is a scalar.
func (g *Graph) Floats(dims []int, values ...float32) Value {
	return g.initializer(g.newName("constant"), Float32, dims, values)
}

// Ints adds a constant vector.
func (g *Graph) Ints(values ...int) Value {
	wide := make([]int64, len(values))
	for i, value := range values {
		wide[i] = int64(value)
	}
	return g.initializer(g.newName("constant"), Int64, []int{len(values)}, wide)
}

// Op adds an operator, and returns its output.
func (g *Graph) Op(operator string, inputs ...Value) Value { return g.OpWith(operator, inputs) }

// OpWith is Op for an operator with attributes.
func (g *Graph) OpWith(operator string, inputs []Value, attributes ...Attribute) Value {
	output := g.newName(operator)
	g.node(output, operator, inputs, attributes)
	return output
}

// Reshape leaves the first dimension to follow from the others.
func (g *Graph) Reshape(x Value, dims ...int) Value {
	shape := append([]int{-1}, dims...)
	return g.Op("Reshape", x, g.Ints(shape...))
}

// Slice keeps the indexes from first up to end along an axis.
func (g *Graph) Slice(x Value, axis, first, end int) Value {
	return g.Op("Slice", x, g.Ints(first), g.Ints(end), g.Ints(axis))
}

// Concat joins tensors along the axis that follows the batch.
func (g *Graph) Concat(parts ...Value) Value { return g.OpWith("Concat", parts, Int("axis", 1)) }

// Attribute is a setting of an operator.
type Attribute proto.Message

// Int returns an attribute that is one integer.
func Int(name string, value int) Attribute {
	return Attribute(proto.Message{}.Text(attributeName, name).Int(attributeInt, value).Int(attributeType, intAttribute))
}

// Ints returns an attribute that is a list of integers.
func Ints(name string, values ...int) Attribute {
	return Attribute(proto.Message{}.Text(attributeName, name).Ints(attributeInts, values...).Int(attributeType, intsAttribute))
}

func (g *Graph) newName(kind string) Value {
	g.generated++
	return Value(fmt.Sprintf("%s_%d", kind, g.generated))
}

func (g *Graph) node(output Value, operator string, inputs []Value, attributes []Attribute) {
	var node proto.Message
	for _, input := range inputs {
		node = node.Text(nodeInput, string(input))
	}
	node = node.Text(nodeOutput, string(output)).Text(nodeName, string(output)).Text(nodeOperator, operator)
	for _, attribute := range attributes {
		node = node.Bytes(nodeAttribute, attribute)
	}
	g.encoded = g.encoded.Bytes(graphNode, node)
}

func (g *Graph) initializer(name Value, element Element, dims []int, values any) Value {
	raw, _ := binary.Append(nil, binary.LittleEndian, values) // They are numbers of a fixed size.
	tensor := proto.Message{}.
		Ints(tensorDims, dims...).
		Int(tensorType, int(element)).
		Text(tensorName, string(name)).
		Bytes(tensorRawData, raw)
	g.encoded = g.encoded.Bytes(graphInitializer, tensor)
	return name
}

// valueInfo describes an input or an output, whose first dimension is the batch.
func valueInfo(name Value, element Element, dims []int) proto.Message {
	shape := proto.Message{}.Bytes(shapeDim, proto.Message{}.Text(dimName, "batch"))
	for _, dim := range dims {
		shape = shape.Bytes(shapeDim, proto.Message{}.Int(dimValue, dim))
	}
	tensor := proto.Message{}.Int(typeElement, int(element)).Bytes(typeShape, shape)
	itsType := proto.Message{}.Bytes(typeTensor, tensor)
	return proto.Message{}.Text(valueName, string(name)).Bytes(valueType, itsType)
}
