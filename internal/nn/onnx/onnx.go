// Package onnx writes a model as an ONNX file. docs/export.md describes its inputs and outputs.
package onnx

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/match3-sim/match3/internal/env/packed"
	"github.com/match3-sim/match3/internal/env/planes"
	"github.com/match3-sim/match3/internal/format/proto"
	"github.com/match3-sim/match3/internal/nn/model"
	"github.com/match3-sim/match3/internal/version"
)

// Opset is the newest that every release of Unity's importer takes. irVersion came out with it.
const (
	Opset     = 15
	irVersion = 8
)

func signature() proto.Message {
	return proto.Message{}.Int(modelIRVersion, irVersion).Text(modelProducer, "match3")
}

// IsExport reports whether a file begins as those of Encode do.
func IsExport(file io.Reader) bool {
	start := make([]byte, len(signature()))
	_, err := io.ReadFull(file, start)
	return err == nil && bytes.Equal(start, signature())
}

// Encode returns a model's ONNX file.
func Encode(m *model.Model) ([]byte, error) {
	level, err := json.Marshal(m.Level)
	if err != nil {
		return nil, err
	}
	file := signature().Text(modelProducerVersion, version.Number).Bytes(modelGraph, build(m)).
		Bytes(modelOpset, proto.Message{}.Int(opsetVersion, Opset))
	metadata := [][2]string{
		{"algorithm", m.Algorithm},
		{"command", m.Command},
		{"level", string(level)},
		{planes.VersionKey, strconv.Itoa(planes.Version)},
	}
	for _, entry := range metadata {
		file = file.Bytes(modelMetadata, proto.Message{}.Text(entryKey, entry[0]).Text(entryValue, entry[1]))
	}
	return file, nil
}

func build(m *model.Model) proto.Message {
	a, g := m.Architecture, &graph{encoded: proto.Message{}.Text(graphName, "match3")}
	for _, tensor := range m.Weights {
		g.initializer(tensor.Name, float32Type, tensor.Shape, tensor.Values)
	}
	planes, mask := g.input("planes", a.Planes, a.Rows, a.Cols), g.input("mask", a.Actions())
	zero := g.floats(nil, 0)
	if scales := packed.LayoutOf(m.Level).Scales(); slices.Min(scales) != 1 {
		// The -1 of a hole is not scaled.
		scaled := g.call("Mul", planes, g.floats([]int{1, a.Planes, 1, 1}, scales...))
		planes = g.call("Where", g.call("Greater", planes, zero), scaled, planes)
	}
	if a.Preview {
		planes = g.concat(planes, g.input("previews", a.Inputs()-a.Planes, a.Rows, a.Cols))
	}
	values := g.actionValues(a, g.network(a, planes))
	g.output("values", values, float32Type, a.Actions())
	legalValues := g.call("Where", g.call("Greater", mask, zero), values, g.floats(nil, -math.MaxFloat32))
	g.output("action", g.apply("ArgMax", []string{legalValues}, number("axis", 1), number("keepdims", 0)), int64Type)
	return g.encoded
}
