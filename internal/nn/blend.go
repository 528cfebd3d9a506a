package nn

import (
	"fmt"

	"github.com/match3-sim/match3/internal/device"
)

// blendStep computes fixed sums of a sample's values, which is how the layers without weights
// rearrange, pool or compare them.
type blendStep struct {
	from, to place
	// sums is a function because they can be many, and only a Pass needs them.
	sums func() sums
}

// addBlend adds an array of some width, with the step that fills it. There is a sum for each of its values.
func (p *plan) addBlend(width int, holds layout, of func() sums) {
	if p.output.afterReLU {
		p.err = fmt.Errorf("layer %q has the wrong activation; a ReLU must feed a dense layer or a convolution", lastOf(p.products).name)
	}
	from, to := p.addArray(width, holds)
	p.add(blendStep{from: from, to: to, sums: of})
}

func (s blendStep) forward(m memory) []device.Op {
	return []device.Op{device.Blend{
		Tiles:  m.tiles,
		In:     m.width(s.from),
		Out:    m.width(s.to),
		Terms:  s.sums(),
		Input:  m.values(s.from).View(),
		Output: m.values(s.to),
	}}
}

func (s blendStep) backward(m memory) []device.Op {
	if !m.needsGrad(s.from.array) {
		return nil
	}
	return []device.Op{device.Blend{
		Tiles: m.tiles,
		In:    m.width(s.to),
		Out:   m.width(s.from),
		Terms: s.sums().transposed(m.width(s.from)),
		// A blend is linear, so the same operation serves for gradients.
		Input:  device.As[device.Activation](m.grad(s.to)).View(),
		Output: device.As[device.Activation](m.grad(s.from)),
	}}
}

// sums collects the terms of a device.Blend, one sum after another.
type sums []device.Term

// add adds a multiple of an input to the current sum.
func (s *sums) add(input int, weight float32) {
	*s = append(*s, device.Term{Row: int32(input), Partner: -1, Weight: weight})
}

// addProduct adds the product of two inputs to the current sum. No gradient can flow back through
// it, so the inputs must not depend on any weights.
func (s *sums) addProduct(first, second int) {
	*s = append(*s, device.Term{Row: int32(first), Partner: int32(second), Weight: 1})
}

// end closes the current sum, which is 0 if it has no terms.
func (s *sums) end() {
	if len(*s) == 0 || lastOf(*s).Last == 1 {
		s.add(0, 0)
	}
	(*s)[len(*s)-1].Last = 1
}

// pick makes a whole sum of one input.
func (s *sums) pick(input int) {
	s.add(input, 1)
	s.end()
}

// transposed returns the sums that carry a gradient back to the inputs.
func (s sums) transposed(inputs int) sums {
	uses := make([]sums, inputs)
	output := 0
	for _, term := range s {
		uses[term.Row].add(output, term.Weight)
		if term.Last == 1 {
			output++
		}
	}
	var back sums
	for _, terms := range uses {
		back = append(back, terms...)
		back.end()
	}
	return back
}
