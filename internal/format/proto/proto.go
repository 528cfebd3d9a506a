// Package proto builds protocol buffers field by field. The ONNX and TensorBoard files need a few
// dozen fields in all, where their generated packages would bring thousands of lines.
package proto

import (
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// Message is an encoded message. Each method adds a field, as append does.
type Message []byte

// Int adds an integer or an enum.
func (m Message) Int(field protowire.Number, value int) Message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
}

// Float adds a float.
func (m Message) Float(field protowire.Number, value float32) Message {
	return protowire.AppendFixed32(protowire.AppendTag(m, field, protowire.Fixed32Type), math.Float32bits(value))
}

// Double adds a double.
func (m Message) Double(field protowire.Number, value float64) Message {
	return protowire.AppendFixed64(protowire.AppendTag(m, field, protowire.Fixed64Type), math.Float64bits(value))
}

// Bytes adds bytes or a message.
func (m Message) Bytes(field protowire.Number, value []byte) Message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

// Text adds a string.
func (m Message) Text(field protowire.Number, value string) Message {
	return m.Bytes(field, []byte(value))
}

// Ints adds a repeated integer.
func (m Message) Ints(field protowire.Number, values ...int) Message {
	for _, value := range values {
		m = m.Int(field, value)
	}
	return m
}
