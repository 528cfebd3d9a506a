package nn

import (
	"math"

	"github.com/match3-sim/match3/internal/chance"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/format/tensorfile"
)

// Tensor is a layer's weights or biases, with PyTorch's names, shapes and order. Files hold these,
// so that the devices' packed order is free to change.
type Tensor = tensorfile.Tensor

// Tensors returns the weights and then the biases of each layer, all zero.
func (a Architecture) Tensors() []Tensor {
	var tensors []Tensor
	for _, layer := range a.plan().layers() {
		l := layer.shape
		tensors = append(tensors,
			Tensor{Name: layer.name + ".weight", Shape: append([]int{l.Out}, layer.filter...), Values: make([]float32, l.Out*l.FanIn())},
			Tensor{Name: layer.name + ".bias", Shape: []int{l.Out}, Values: make([]float32, l.Out)})
	}
	return tensors
}

// Random returns starting weights, uniform within ±1/√fan-in as PyTorch's are. Those would
// fade a signal on its way through many layers, so the filters of a Deep or Local tower are √6 times
// as large (He et al., 2015).
func (a Architecture) Random(seed uint64) []Tensor {
	tensors, layers := a.Tensors(), a.plan().layers()
	for i, tensor := range tensors {
		draws := chance.New(seed, chance.Weights, uint64(i), 0)
		bound := float32(1 / math.Sqrt(float64(layers[i/2].shape.FanIn())))
		if (a.Net == Deep || a.Net == Local) && i%2 == 0 && i/2 < len(a.Tower) {
			bound *= float32(math.Sqrt(6))
		}
		for j := range tensor.Values {
			tensor.Values[j] = (2*draws.Fraction() - 1) * bound
		}
	}
	return tensors
}

// Pack puts tensors in the devices' order.
func (a Architecture) Pack(tensors []Tensor) []float32 {
	flat := make([]float32, a.Size())
	a.pair(tensors, flat, func(plain, packed *float32) { *packed = *plain })
	return flat
}

// Unpack is the inverse of Pack.
func (a Architecture) Unpack(flat []float32) []Tensor {
	tensors := a.Tensors()
	a.pair(tensors, flat, func(plain, packed *float32) { *plain = *packed })
	return tensors
}

// Download reads and unpacks a buffer that is laid out as the weights are.
func (a Architecture) Download(d device.Device, buffer device.Region) ([]Tensor, error) {
	flat, err := device.Read[float32](d, buffer)
	if err != nil {
		return nil, err
	}
	return a.Unpack(flat), nil
}

// pair visits each weight's two places.
func (a Architecture) pair(tensors []Tensor, flat []float32, visit func(plain, packed *float32)) {
	for i, layer := range a.plan().layers() {
		shape := layer.shape
		weights, biases := tensors[2*i].Values, tensors[2*i+1].Values
		for input := range shape.FanIn() {
			row := layer.row(input)
			for output := range shape.Out {
				visit(&weights[output*shape.FanIn()+input], &flat[shape.WeightAt(row, output)])
			}
		}
		for output := range shape.Out {
			visit(&biases[output], &flat[shape.WeightAt(shape.FanIn(), output)])
		}
		flat = flat[shape.Weights():]
	}
}

// Finite reports whether no value is NaN or infinite.
func Finite(tensors []Tensor) bool { return tensorfile.Finite(tensors) }
