package nn

import "github.com/match3-sim/match3/internal/device"

// plan is a network as a device runs it: steps that lead from one array of activations to another.
// Array 0 is the input, and the last one is the output.
type plan struct {
	arch Architecture
	// widths has the number of values that a sample has in each array.
	widths []int
	steps  []step
	// products are the steps that have weights, in the order in which those are packed.
	products []*product
	// output describes the last array to the next layer.
	output layout
	// err tells why the layers cannot be trained in this order, if they cannot.
	err error
}

// step is a part of a plan.
type step interface {
	// forward returns the operations that compute the step's output.
	forward(m memory) []device.Op
	// backward returns those that carry the gradient of its output to its weights and to its input.
	backward(m memory) []device.Op
}

// place is where a step's input or output starts, among a sample's values.
type place struct{ array, offset int }

// layout says what a sample's values in an array are.
type layout struct {
	// A convolution takes [image][cell][channel]. Both are 0 for values that are only a list.
	images, channels int
	// position finds a value by its index in PyTorch's order.
	position func(index int) int
	// afterReLU tells that a ReLU made the values, and that the next step must apply its gradient.
	afterReLU bool
}

// list is the layout of values that are in PyTorch's order.
func list() layout {
	return layout{position: func(index int) int { return index }}
}

// featureMaps is the layout of images with some channels. PyTorch puts the channel before the cell,
// and the devices put it after. Any values past the images are in the same order in both.
func featureMaps(images, cells, channels int) layout {
	position := func(index int) int {
		image := index / (channels * cells)
		if image >= images {
			return index
		}
		channel := index / cells % channels
		cell := index % cells
		return (image*cells+cell)*channels + channel
	}
	return layout{images: images, channels: channels, position: position}
}

func (a Architecture) plan() *plan {
	p := &plan{arch: a, widths: []int{a.Inputs() * a.cells()}, output: list()}
	a.layers().plan(p)
	return p
}

func (p *plan) add(s step) { p.steps = append(p.steps, s) }

// addArray returns the start of the array that was the last, and that of the new one.
func (p *plan) addArray(width int, holds layout) (from, to place) {
	from = place{array: p.lastArray()}
	p.widths = append(p.widths, width)
	p.output = holds
	return from, place{array: p.lastArray()}
}

func (p *plan) lastArray() int { return len(p.widths) - 1 }
func (p *plan) lastWidth() int { return p.widths[p.lastArray()] }

// weightCount returns the number of floats in the packed weights.
func (p *plan) weightCount() int {
	count := 0
	for _, product := range p.products {
		count += product.shape.Weights()
	}
	return count
}

// needsGrad reports whether an array depends on any weights. Those up to the first product's input do not.
func (p *plan) needsGrad(array int) bool { return array > p.products[0].from.array }
