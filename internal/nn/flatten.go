package nn

import "github.com/match3-sim/match3/internal/format/onnx"

// flatten turns the input planes into one list of values.
type flatten struct{}

// plan adds nothing, as a device holds the planes that way already.
func (flatten) plan(*plan) {}

func (flatten) export(e exporter, planes onnx.Value) onnx.Value {
	colors := e.Reshape(e.colorPlanes(planes), e.arch.Colors*e.arch.cells())
	return e.Concat(colors, e.flatOtherPlanes(planes))
}
