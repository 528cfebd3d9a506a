package onnx

import (
	"encoding/binary"
	"fmt"

	"github.com/match3-sim/match3/internal/format/proto"
)

// The field numbers and enums of onnx.proto, named by message and field.
const (
	modelIRVersion, modelProducer, modelProducerVersion = 1, 2, 3
	modelGraph, modelOpset, modelMetadata               = 7, 8, 14
	opsetVersion                                        = 2
	entryKey, entryValue                                = 1, 2

	graphNode, graphName, graphInitializer, graphInput, graphOutput = 1, 2, 5, 11, 12
	nodeInput, nodeOutput, nodeName, nodeOperator, nodeAttribute    = 1, 2, 3, 4, 5
	attributeName, attributeInt, attributeInts, attributeType       = 1, 3, 8, 20
	tensorDims, tensorType, tensorName, tensorRawData               = 1, 2, 8, 9

	valueName, valueType, typeTensor, typeElement, typeShape = 1, 2, 1, 1, 2
	shapeDim, dimValue, dimName                              = 1, 1, 2

	float32Type, int64Type      = 1, 7
	intAttribute, intsAttribute = 2, 7
)

// graph collects a GraphProto. Values are known by their names.
type graph struct {
	encoded proto.Message
	names   int
}

func (g *graph) newName(kind string) string {
	g.names++
	return fmt.Sprintf("%s_%d", kind, g.names)
}

// port declares an input or an output, whose first dimension is the batch.
func port(name string, element int, dims ...int) proto.Message {
	shape := proto.Message{}.Bytes(shapeDim, proto.Message{}.Text(dimName, "batch"))
	for _, dim := range dims {
		shape = shape.Bytes(shapeDim, proto.Message{}.Int(dimValue, dim))
	}
	tensor := proto.Message{}.Int(typeElement, element).Bytes(typeShape, shape)
	return proto.Message{}.Text(valueName, name).Bytes(valueType, proto.Message{}.Bytes(typeTensor, tensor))
}

func (g *graph) input(name string, dims ...int) string {
	g.encoded = g.encoded.Bytes(graphInput, port(name, float32Type, dims...))
	return name
}

func (g *graph) output(name, value string, element int, dims ...int) {
	g.node(name, "Identity", []string{value})
	g.encoded = g.encoded.Bytes(graphOutput, port(name, element, dims...))
}

func (g *graph) initializer(name string, element int, dims []int, values any) string {
	raw, _ := binary.Append(nil, binary.LittleEndian, values) // They are numbers of a fixed size.
	tensor := proto.Message{}.Ints(tensorDims, dims...).Int(tensorType, element).Text(tensorName, name).Bytes(tensorRawData, raw)
	g.encoded = g.encoded.Bytes(graphInitializer, tensor)
	return name
}

func (g *graph) floats(dims []int, values ...float32) string {
	return g.initializer(g.newName("constant"), float32Type, dims, values)
}

func (g *graph) ints(values ...int) string {
	wide := make([]int64, len(values))
	for i, value := range values {
		wide[i] = int64(value)
	}
	return g.initializer(g.newName("constant"), int64Type, []int{len(values)}, wide)
}

func (g *graph) node(output, operator string, inputs []string, attributes ...proto.Message) string {
	var node proto.Message
	for _, input := range inputs {
		node = node.Text(nodeInput, input)
	}
	node = node.Text(nodeOutput, output).Text(nodeName, output).Text(nodeOperator, operator)
	for _, attribute := range attributes {
		node = node.Bytes(nodeAttribute, attribute)
	}
	g.encoded = g.encoded.Bytes(graphNode, node)
	return output
}

// apply adds an operator with attributes, and call one with none. Both return its output.
func (g *graph) apply(operator string, inputs []string, attributes ...proto.Message) string {
	return g.node(g.newName(operator), operator, inputs, attributes...)
}

func (g *graph) call(operator string, inputs ...string) string { return g.apply(operator, inputs) }

func number(name string, value int) proto.Message {
	return proto.Message{}.Text(attributeName, name).Int(attributeInt, value).Int(attributeType, intAttribute)
}

func numbers(name string, values ...int) proto.Message {
	return proto.Message{}.Text(attributeName, name).Ints(attributeInts, values...).Int(attributeType, intsAttribute)
}
