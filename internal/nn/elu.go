package nn

import (
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/format/onnx"
)

// ELU is x where x is positive, and e^x − 1 elsewhere.
const ELU Activation = "elu"

type elu struct{}

func (elu) plan(p *plan) { p.add(eluStep{place{array: p.lastArray()}}) }

func (elu) export(e exporter, x onnx.Value) onnx.Value { return e.Op("Elu", x) }

// eluStep works in place, since the slope follows from the output alone.
type eluStep struct{ at place }

func (s eluStep) forward(m memory) []device.Op {
	return []device.Op{device.ELU{Values: m.values(s.at)}}
}

func (s eluStep) backward(m memory) []device.Op {
	return []device.Op{device.ELUGradient{Values: m.values(s.at).View(), Grad: m.grad(s.at)}}
}
