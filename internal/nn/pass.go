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
	*plan
	tiles  int
	mixed  bool
	arrays []device.Buffer[device.Activation]
	// observed has the observations. It is array 0, unless that has previews too.
	observed device.Buffer[device.Activation]
}

// NewPass allocates activations for a number of samples. mixed is device.Layer's Mixed.
func NewPass(d device.Device, a Architecture, samples int, mixed bool) Pass {
	p := Pass{plan: a.plan(), tiles: device.Tiles(samples), mixed: mixed}
	for _, width := range p.widths {
		p.arrays = append(p.arrays, p.alloc(d, width))
	}
	p.observed = p.arrays[0]
	if a.Preview {
		p.observed = p.alloc(d, a.Planes*a.cells())
	}
	return p
}

// alloc makes room for some values of every sample.
func (p Pass) alloc(d device.Device, width int) device.Buffer[device.Activation] {
	return device.Make[device.Activation](d, p.tiles*width*device.Lanes)
}

// Output is where Forward leaves its result: float32 [tile][output][lane].
func (p Pass) Output() device.Buffer[device.Activation] { return lastOf(p.arrays) }

// CopyActions returns the operation that copies the actions' outputs, without a critic's value.
func (p Pass) CopyActions(d device.Device) device.Copy {
	actions := p.arch.Actions()
	return p.copyValues(p.alloc(d, actions), actions, p.Output(), p.lastWidth(), actions)
}

// CopyValue returns the operation that copies a critic's value, as a float32 for each sample of whole tiles.
func (p Pass) CopyValue(to device.Buffer[device.Activation]) device.Copy {
	value := p.Output().From(p.arch.Actions() * valueBytes)
	return p.copyValues(to, 1, value, p.lastWidth(), 1)
}

// Forward returns the operations that run the network on boards.
func (p Pass) Forward(weights device.Buffer[device.Weight], boards device.Boards) []device.Op {
	ops := p.inputOps(boards)
	m := memory{Pass: p, weights: weights}
	for _, s := range p.steps {
		ops = append(ops, s.forward(m)...)
	}
	return ops
}

// inputOps returns the operations that fill array 0.
func (p Pass) inputOps(boards device.Boards) []device.Op {
	encode := device.Encode{Boards: boards, Input: p.observed}
	if !p.arch.Preview {
		return []device.Op{encode}
	}
	input, inputWidth := p.arrays[0], p.widths[0]
	observedWidth := p.arch.Planes * p.arch.cells()
	return []device.Op{
		encode,
		p.copyValues(input, inputWidth, p.observed, observedWidth, observedWidth),
		device.Preview{Boards: boards, Planes: input.From(observedWidth * valueBytes), Stride: inputWidth * device.Lanes},
	}
}

// Backward allocates the activations' gradients, and returns the operations that carry outputGrad
// back into a gradient of the weights. They use the activations of the last Forward.
func (p Pass) Backward(d device.Device, weights device.Buffer[device.Weight], outputGrad device.Buffer[device.ActivationGrad], weightGrad device.Buffer[device.WeightGrad]) []device.Op {
	grads := make([]device.Buffer[device.ActivationGrad], len(p.arrays))
	for array := range p.lastArray() {
		if p.needsGrad(array) {
			grads[array] = device.Make[device.ActivationGrad](d, p.arrays[array].Len())
		}
	}
	grads[p.lastArray()] = outputGrad

	var ops []device.Op
	m := memory{Pass: p, weights: weights, weightGrad: weightGrad, grads: grads}
	for _, s := range slices.Backward(p.steps) {
		ops = append(ops, s.backward(m)...)
	}
	return ops
}

// memory is all that a step's operations may read and write. The gradients are there only in a backward pass.
type memory struct {
	Pass
	weights    device.Buffer[device.Weight]
	weightGrad device.Buffer[device.WeightGrad]
	grads      []device.Buffer[device.ActivationGrad]
}

// values returns an array's activations, from a place on.
func (m memory) values(at place) device.Buffer[device.Activation] {
	return m.arrays[at.array].From(at.offset * valueBytes)
}

// grad returns the gradient of those activations.
func (m memory) grad(at place) device.Buffer[device.ActivationGrad] {
	return m.grads[at.array].From(at.offset * valueBytes)
}

// width returns the number of values that a sample has in the whole array.
func (m memory) width(at place) int { return m.widths[at.array] }
