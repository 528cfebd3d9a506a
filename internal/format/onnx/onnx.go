// Package onnx builds ONNX graphs and encodes them as files.
package onnx

import (
	"bytes"
	"io"

	"github.com/match3-sim/match3/internal/format/proto"
)

// Opset is the newest that every release of Unity's importer takes. irVersion came out with it.
const (
	Opset     = 15
	irVersion = 8
)

const producer = "match3"

// The field numbers of onnx.proto, named by message and field.
const (
	modelIRVersion       = 1
	modelProducer        = 2
	modelProducerVersion = 3
	modelGraph           = 7
	modelOpset           = 8
	modelMetadata        = 14

	opsetVersion = 2

	entryKey   = 1
	entryValue = 2
)

// Property is an entry of a file's metadata.
type Property struct{ Key, Value string }

// Encode returns the file of a graph.
func Encode(g *Graph, producerVersion string, metadata []Property) []byte {
	file := signature().
		Text(modelProducerVersion, producerVersion).
		Bytes(modelGraph, g.encoded).
		Bytes(modelOpset, proto.Message{}.Int(opsetVersion, Opset))
	for _, property := range metadata {
		entry := proto.Message{}.Text(entryKey, property.Key).Text(entryValue, property.Value)
		file = file.Bytes(modelMetadata, entry)
	}
	return file
}

// IsExport reports whether a file begins as those of Encode do.
func IsExport(file io.Reader) bool {
	start := make([]byte, len(signature()))
	_, err := io.ReadFull(file, start)
	return err == nil && bytes.Equal(start, signature())
}

func signature() proto.Message {
	return proto.Message{}.Int(modelIRVersion, irVersion).Text(modelProducer, producer)
}
