package nn

import (
	"slices"

	"github.com/match3-sim/match3/internal/device"
)

const (
	floatBytes = 4
	// valueBytes is the room that one value of a tile's samples takes.
	valueBytes = device.Lanes * floatBytes
)

// Pass holds a network's activations for one batch.
type Pass struct {
	plan
	tiles, actions int
	arrays         []device.Buffer[device.Activation]
	// observed is array 0, unless that has previews too.
	observed device.Buffer[device.Activation]
}

// NewPass allocates activations for a number of samples. mixed is device.Layer's Mixed.
func NewPass(d device.Device, a Architecture, samples int, mixed bool) Pass {
	p := Pass{plan: a.plan(), tiles: device.Tiles(samples), actions: a.Actions()}
	for i := range p.stages {
		p.stages[i].shape.Tiles, p.stages[i].shape.Mixed = p.tiles, mixed
	}
	for _, width := range p.widths {
		p.arrays = append(p.arrays, device.Make[device.Activation](d, p.tiles*width*device.Lanes))
	}
	if p.observed = p.arrays[0]; a.Preview {
		p.observed = device.Make[device.Activation](d, p.tiles*a.Planes*a.cells()*device.Lanes)
	}
	return p
}

// Output is where Forward leaves its result: float32 [tile][output][lane].
func (p Pass) Output() device.Buffer[device.Activation] { return p.arrays[len(p.arrays)-1] }

// CopyActions returns the operation that copies the actions' outputs, without a critic's value.
func (p Pass) CopyActions(d device.Device) device.Copy {
	return p.copyOutputs(device.Make[device.Activation](d, p.tiles*p.actions*device.Lanes), 0, p.actions)
}

// CopyValue returns the operation that copies a critic's value, as a float32 for each sample of whole tiles.
func (p Pass) CopyValue(to device.Buffer[device.Activation]) device.Copy {
	return p.copyOutputs(to, p.actions, 1)
}

func (p Pass) copyOutputs(to device.Buffer[device.Activation], first, count int) device.Copy {
	return device.Copy{
		To: to.Bytes(), ToStride: count * valueBytes, From: p.Output().From(first * valueBytes).Bytes().View(), FromStride: p.widths[len(p.widths)-1] * valueBytes,
		Rows: p.tiles, Width: count * valueBytes,
	}
}

func arrayAt[T any](arrays []device.Buffer[T], at place) device.Buffer[T] {
	return arrays[at.array].From(at.offset * valueBytes)
}

// Forward returns the operations that run the network on boards.
func (p Pass) Forward(weights device.Buffer[device.Weight], boards device.Boards) []device.Op {
	ops, stageWeights := []device.Op{device.Encode{Boards: boards, Input: p.observed}}, byStage(p, weights)
	if width := p.observed.Size / p.tiles; p.observed != p.arrays[0] {
		ops = append(ops,
			device.Copy{To: p.arrays[0].Bytes(), ToStride: p.widths[0] * valueBytes, From: p.observed.Bytes().View(), FromStride: width, Rows: p.tiles, Width: width},
			device.Preview{Boards: boards, Planes: p.arrays[0].From(width), Stride: p.widths[0] * device.Lanes})
	}
	for i, s := range p.stages {
		input, output, in, out := arrayAt(p.arrays, s.from), arrayAt(p.arrays, s.to), p.widths[s.from.array], p.widths[s.to.array]
		switch {
		case s.terms != nil:
			ops = append(ops, device.Blend{Tiles: p.tiles, In: in, Out: out, Terms: s.terms(), Input: input.View(), Output: output})
		case s.name == "":
			ops = append(ops, device.Copy{
				To: output.Bytes(), ToStride: out * valueBytes, From: input.Bytes().View(), FromStride: in * valueBytes, Rows: p.tiles, Width: (in - s.from.offset) * valueBytes,
			})
		default:
			ops = append(ops, device.Forward{Layer: s.shape, Weights: stageWeights[i].View(), Input: input.View(), Output: output})
		}
		if s.elu {
			ops = append(ops, device.ELU{Values: output})
		}
	}
	return ops
}

// Backward allocates the activations' gradients, and returns the operations that carry outputGrad
// back into a gradient of the weights. They use the activations of the last Forward.
func (p Pass) Backward(d device.Device, weights device.Buffer[device.Weight], outputGrad device.Buffer[device.ActivationGrad], gradient device.Buffer[device.WeightGrad]) []device.Op {
	// The arrays up to the first layer's input do not depend on the weights.
	constants := p.layers()[0].from.array + 1
	grads := make([]device.Buffer[device.ActivationGrad], constants)
	for _, array := range p.arrays[constants : len(p.arrays)-1] {
		grads = append(grads, device.Make[device.ActivationGrad](d, array.Len()))
	}
	grads = append(grads, outputGrad)

	var ops []device.Op
	stageWeights, stageGradients := byStage(p, weights), byStage(p, gradient)
	for i, s := range slices.Backward(p.stages) {
		input, inputGrad, outputGrad := arrayAt(p.arrays, s.from), arrayAt(grads, s.from), arrayAt(grads, s.to)
		if s.elu {
			ops = append(ops, device.ELUGradient{Values: arrayAt(p.arrays, s.to).View(), Grad: outputGrad})
		}
		if s.name != "" {
			ops = append(ops, device.WeightGradient{Layer: s.shape, Input: input.View(), OutputGrad: outputGrad.View(), WeightGrad: stageGradients[i]})
		}
		switch in, out := p.widths[s.from.array], p.widths[s.to.array]; {
		case s.from.array < constants:
		case s.terms != nil:
			ops = append(ops, device.Blend{
				Tiles: p.tiles, In: out, Out: in, Terms: transposed(s.terms(), in),
				Input: device.As[device.Activation](outputGrad).View(), Output: device.As[device.Activation](inputGrad),
			})
		default:
			ops = append(ops, device.InputGradient{Layer: s.shape, Weights: stageWeights[i].View(), Input: input.View(), OutputGrad: outputGrad.View(), InputGrad: inputGrad})
		}
	}
	return ops
}

func byStage[T any](p Pass, weights device.Buffer[T]) []device.Buffer[T] {
	var parts []device.Buffer[T]
	for _, s := range p.stages {
		size := s.shape.Weights() * floatBytes
		parts, weights = append(parts, weights.Slice(0, size)), weights.From(size)
	}
	return parts
}
