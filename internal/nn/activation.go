package nn

import (
	"maps"
	"slices"
)

// Activation names the function that follows a layer with weights. Model files hold the name.
type Activation string

// Linear leaves a layer's outputs as they are.
const Linear Activation = "linear"

// activations has the layer of every Activation.
var activations = map[Activation]layer{
	Linear: sequence{},
	ReLU:   relu{},
	ELU:    elu{},
}

// Activations lists them all, so that the tests of devices and of export cover a new one unasked.
func Activations() []Activation { return slices.Sorted(maps.Keys(activations)) }
