package nn

import (
	"encoding/json"
	"fmt"
)

// LayerSpec gives the name and the sizes of a layer with weights. Its place in the network says
// whether it is a convolution or dense.
type LayerSpec struct {
	Name string
	// Size is the side of a convolution's filters.
	Size int
	// Out is the number of filters, or of a dense layer's outputs.
	Out        int
	Activation Activation
}

// storedSpec is a LayerSpec in a model file. Version 1 of the format has a flag for ReLU and one for
// ELU, and neither is set in a linear layer. Any other activation is stored by its name.
type storedSpec struct {
	Name       string     `json:"name"`
	Size       int        `json:"size,omitempty"`
	Out        int        `json:"out"`
	ReLU       bool       `json:"relu"`
	ELU        bool       `json:"elu,omitempty"`
	Activation Activation `json:"activation,omitempty"`
}

// MarshalJSON writes the form that model files hold.
func (l LayerSpec) MarshalJSON() ([]byte, error) {
	stored := storedSpec{Name: l.Name, Size: l.Size, Out: l.Out}
	switch l.Activation {
	case Linear:
	case ReLU:
		stored.ReLU = true
	case ELU:
		stored.ELU = true
	default:
		// Release 0.1.0 ignores the name, and would run the layer as a linear one. It refuses a layer
		// with both flags.
		stored.Activation = l.Activation
		stored.ReLU = true
		stored.ELU = true
	}
	return json.Marshal(stored)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (l *LayerSpec) UnmarshalJSON(data []byte) error {
	var stored storedSpec
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	*l = LayerSpec{Name: stored.Name, Size: stored.Size, Out: stored.Out}
	switch {
	case stored.Activation != "":
		l.Activation = stored.Activation
	case stored.ReLU && stored.ELU:
		return fmt.Errorf("layer %.40q has two activations", stored.Name)
	case stored.ReLU:
		l.Activation = ReLU
	case stored.ELU:
		l.Activation = ELU
	default:
		l.Activation = Linear
	}
	return nil
}
