package nn

import "github.com/match3-sim/match3/internal/format/onnx"

// layer is a part of a network, with one input and one output.
type layer interface {
	// plan adds the steps that compute the layer on a device. Its input is the plan's last array.
	plan(p *plan)
	// export adds the layer to an ONNX graph, and returns its output. Tensors there have PyTorch's
	// layouts: [batch][channel][row][col] or [batch][value].
	export(e exporter, x onnx.Value) onnx.Value
}

// sequence is layers that feed each other in turn.
type sequence []layer

func (s sequence) plan(p *plan) {
	for _, l := range s {
		l.plan(p)
	}
}

func (s sequence) export(e exporter, x onnx.Value) onnx.Value {
	for _, l := range s {
		x = l.export(e, x)
	}
	return x
}
