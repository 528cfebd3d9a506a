package general

import (
	"math"

	"github.com/match3-sim/match3/internal/chance"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/abi"
	"github.com/match3-sim/match3/internal/plan/valuefile"
)

// inputScale brings the inputs to about the size that the starting weights suit.
const inputScale = 0.5

// network is the general value in floats, as it is trained on a device. The host fills in a minibatch,
// and works out the loss's gradient between the two passes.
type network struct {
	device  device.Device
	layers  []device.Layer
	weights device.Buffer[device.Weight]
	// centers are subtracted from the inputs.
	centers [device.ValueInputCount]float32

	input, output     device.Buffer[device.Activation]
	outputGrad        device.Buffer[device.ActivationGrad]
	forward, backward device.Program
}

func newNetwork(d device.Device, seed uint64, batch int, optimizer device.Optimizer) (*network, error) {
	n := &network{device: d}
	size := 0
	shapes := valuefile.NewNetwork()
	for i, dense := range shapes {
		out, in := dense.Weights.Shape[0], dense.Weights.Shape[1]
		layer := device.Layer{
			Rows: 1, Cols: 1, Size: 1, Images: 1, In: in, Out: out, Tiles: device.Tiles(batch),
			InputStride: in * device.Lanes, OutputStride: out * device.Lanes, ReLU: i < len(shapes)-1, InputReLU: i > 0,
		}
		n.layers = append(n.layers, layer)
		size += layer.Weights()
	}
	n.weights = device.Make[device.Weight](d, size)
	if err := device.Write(d, n.weights, n.startingWeights(seed)...); err != nil {
		return nil, err
	}
	return n, n.compile(batch, optimizer)
}

// startingWeights are uniform within ±1/√fan-in, as PyTorch's are.
func (n *network) startingWeights(seed uint64) (all []float32) {
	draws := chance.New(seed, chance.Weights, 0, 0)
	for _, layer := range n.layers {
		weights := make([]float32, layer.Weights())
		for input := range layer.In {
			for output := range layer.Out {
				weights[layer.WeightAt(input, output)] = (2*draws.Fraction() - 1) / float32(math.Sqrt(float64(layer.In)))
			}
		}
		all = append(all, weights...)
	}
	return all
}

func (n *network) compile(batch int, optimizer device.Optimizer) (err error) {
	d := n.device
	gradient := device.Make[device.WeightGrad](d, n.weights.Len())
	n.input = device.Make[device.Activation](d, batch*device.ValueInputCount)
	n.output = n.input
	var forward, backward []device.Op
	offset := 0
	for _, layer := range n.layers {
		size := layer.Weights() * device.SizeOf[float32]()
		weights, input, inputGrad := n.weights.Slice(offset, size).View(), n.output.View(), n.outputGrad
		n.output = device.Make[device.Activation](d, batch*layer.Out)
		n.outputGrad = device.Make[device.ActivationGrad](d, batch*layer.Out)
		forward = append(forward, device.Forward{Layer: layer, Weights: weights, Input: input, Output: n.output})

		steps := []device.Op{device.WeightGradient{Layer: layer, Input: input, OutputGrad: n.outputGrad.View(), WeightGrad: gradient.Slice(offset, size)}}
		if layer.InputReLU {
			steps = append(steps, device.InputGradient{Layer: layer, Weights: weights, Input: input, OutputGrad: n.outputGrad.View(), InputGrad: inputGrad})
		}
		backward = append(steps, backward...)
		offset += size
	}

	updates := device.Make[device.UpdateCount](d, 1)
	adam := device.Adam{
		SGD:     device.SGD{Optimizer: optimizer, Updates: updates.View(), Gradient: gradient.View(), Weights: n.weights},
		Means:   device.Make[device.FirstMoment](d, n.weights.Len()),
		Squares: device.Make[device.SecondMoment](d, n.weights.Len()),
	}
	n.forward, err = d.Compile(forward...)
	if err != nil {
		return err
	}
	n.backward, err = d.Compile(append(backward, adam, device.Advance{Counter: updates.Span, Amount: 1})...)
	return err
}

// centerOn makes the mean of some examples' inputs 0.
func (n *network) centerOn(comparisons []comparison) {
	var sums [device.ValueInputCount]int64
	for i := range comparisons {
		for input, value := range comparisons[i].examples[0].Inputs {
			sums[input] += int64(value)
		}
	}
	for input, sum := range sums {
		n.centers[input] = float32(sum/int64(len(comparisons))) / (1 << abi.ActivationBits)
	}
}

// encode writes an example into a minibatch.
func (n *network) encode(minibatch []float32, sample int, example *device.Example) {
	column := minibatch[device.At(sample, 0, device.ValueInputCount):]
	for input, value := range &example.Inputs {
		column[input*device.Lanes] = (float32(value)/(1<<abi.ActivationBits) - n.centers[input]) * inputScale
	}
}

func (n *network) scaleWeights(factor float32) error {
	weights, err := device.Read[float32](n.device, n.weights)
	if err != nil {
		return err
	}
	for i := range weights {
		weights[i] *= factor
	}
	return device.Write(n.device, n.weights, weights...)
}

// download returns the network as it is now, with the centering and scaling of its inputs folded in.
func (n *network) download() (*valuefile.Network, error) {
	packed, err := device.Read[float32](n.device, n.weights)
	if err != nil {
		return nil, err
	}
	trained := valuefile.NewNetwork()
	for i, layer := range n.layers {
		weights, biases := trained[i].Weights.Values, trained[i].Biases.Values
		for output := range layer.Out {
			biases[output] = packed[layer.WeightAt(layer.In, output)]
			for input := range layer.In {
				weight := packed[layer.WeightAt(input, output)]
				if i == 0 {
					weight *= inputScale
					biases[output] -= weight * n.centers[input]
				}
				weights[output*layer.In+input] = weight
			}
		}
		packed = packed[layer.Weights():]
	}
	return trained, nil
}
