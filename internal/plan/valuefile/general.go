package valuefile

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"sync"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/abi"
	"github.com/match3-sim/match3/internal/format/tensorfile"
	"github.com/match3-sim/match3/internal/plan/search"
	"github.com/match3-sim/match3/models"
)

// generalAlgorithm marks the file of a general value.
const generalAlgorithm = "general"

// Network is the general value before its weights are rounded. It takes log₂(1 + count) of each input
// but the linear ones, and gives log₂ of the odds of winning.
type Network [3]Dense

// Dense is a layer, whose Weights are [output][input].
type Dense struct{ Weights, Biases tensorfile.Tensor }

// NewNetwork returns a network of zeros.
func NewNetwork() *Network { return networkWith(device.ValueInputCount) }

func networkWith(inputs int) *Network {
	var network Network
	widths := []int{inputs, device.FirstHidden, device.SecondHidden, 1}
	for i := range network {
		name, in, out := fmt.Sprint("dense", i+1), widths[i], widths[i+1]
		network[i].Weights = tensorfile.Tensor{Name: name + ".weight", Shape: []int{out, in}, Values: make([]float32, out*in)}
		network[i].Biases = tensorfile.Tensor{Name: name + ".bias", Shape: []int{out}, Values: make([]float32, out)}
	}
	return &network
}

func (n *Network) tensors() (all []tensorfile.Tensor) {
	for _, layer := range n {
		all = append(all, layer.Weights, layer.Biases)
	}
	return all
}

// Finite reports whether no weight is NaN or infinite.
func (n *Network) Finite() bool { return tensorfile.Finite(n.tensors()) }

// Rounded returns the weights as the devices take them. One that is too large for that is cut down.
func (n *Network) Rounded() []int32 {
	rounded := []abi.GeneralWeights{{Tag: abi.GeneralTag}}
	weights, outputBias := &rounded[0], make([]int32, 1)
	n[0].round(weights.First[:], weights.FirstBiases[:])
	n[1].round(weights.Second[:], weights.SecondBiases[:])
	n[2].round(weights.Output[:], outputBias)
	weights.OutputBias = outputBias[0]
	return device.Cast[int32](rounded)
}

func (d Dense) round(weights []int16, biases []int32) {
	fixed := func(value float32, places int, limit float64) float64 {
		return min(max(math.Round(math.Ldexp(float64(value), places)), -limit), limit)
	}
	inputs := len(weights) / len(biases)
	for i, weight := range d.Weights.Values {
		weights[search.GeneralWeightAt(i%inputs, i/inputs, len(biases))] = int16(fixed(weight, abi.WeightBits, math.MaxInt16))
	}
	for i, bias := range d.Biases.Values {
		biases[i] = int32(fixed(bias, abi.WeightBits+abi.ActivationBits, LargestWeight))
	}
}

// NewGeneral returns the model of a general value.
func NewGeneral(network *Network, calibration Calibration) *Model {
	return &Model{Network: network, Calibration: calibration, Weights: network.Rounded()}
}

// General returns the general value that the program ships. Callers share it.
var General = sync.OnceValues(func() (*Model, error) { return parse(models.General) })

// IsGeneral recognizes a general value's file by its header.
func IsGeneral(file io.Reader) bool {
	const longestHeader = 4 << 10
	header, _ := io.ReadAll(io.LimitReader(file, longestHeader)) // A file that cannot be read is not one.
	return bytes.Contains(header, []byte(`"algorithm":"`+generalAlgorithm+`"`))
}

func generalTensors(network *Network, calibration []float32) []tensorfile.Tensor {
	return append(network.tensors(), tensorfile.Tensor{Name: "calibration", Shape: []int{len(calibration)}, Values: calibration})
}

func (m *Model) saveGeneral(path string, half bool) error {
	file := tensorfile.New(Format)
	file.Metadata["algorithm"] = generalAlgorithm
	file.Metadata["command"] = m.Command
	if err := file.PutTensors("", generalTensors(m.Network, m.Calibration[:]), half); err != nil {
		return err
	}
	return file.Save(path)
}

// A file of format version 2 has only so many inputs, and so many terms in its calibration.
const version2Inputs, version2Terms = 128, 6

func decodeGeneral(file *tensorfile.File) (*Model, error) {
	m := &Model{Command: file.Metadata["command"]}
	stored, calibration := NewNetwork(), m.Calibration[:]
	if file.Version() <= 2 {
		stored = networkWith(version2Inputs)
		calibration = calibration[:version2Terms]
	}
	if _, err := file.Fill("", generalTensors(stored, calibration)); err != nil {
		return nil, err
	}
	m.Network = stored.widened()
	m.Weights = m.Network.Rounded()
	return m, nil
}

// widened gives a weight of 0 to each input that the network lacks, which leaves its output as it was.
func (n *Network) widened() *Network {
	wide := *n
	wide[0].Weights = NewNetwork()[0].Weights
	narrow := n[0].Weights
	inputs := narrow.Shape[1]
	for output := range device.FirstHidden {
		copy(wide[0].Weights.Values[output*device.ValueInputCount:], narrow.Values[output*inputs:][:inputs])
	}
	return &wide
}
