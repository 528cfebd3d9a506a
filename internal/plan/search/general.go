package search

import (
	"math"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/abi"
)

// These are as in kernels/search/general_value.h and value.h.
const (
	largestInput    = 1 << 20
	mostDoublings   = 28
	playedOutChance = 256
)

// generalWeights returns nil unless the weights are those of a general value.
func generalWeights(weights []int32) *abi.GeneralWeights {
	if len(weights) == 0 || weights[0] != abi.GeneralTag {
		return nil
	}
	return &device.Cast[abi.GeneralWeights](weights)[0]
}

// Inputs returns the counts by which the general value knows an afterstate.
func (v Value) Inputs(afterstate game.State) abi.ValueInputs {
	scene := v.describe(afterstate)
	scene.takeCensus()
	return scene.in
}

// observe returns an afterstate as the network sees it.
func (v Value) observe(afterstate game.State) (seen [device.ValueInputCount]int16) {
	for i, count := range device.Cast[int32]([]abi.ValueInputs{v.Inputs(afterstate)}) {
		if i < abi.LogInputCount {
			seen[i] = compressed(count)
		} else {
			seen[i] = int16(count)
		}
	}
	return seen
}

// compressed is about log₂(1 + count). A float's bits are its logarithm in straight pieces, and a parabola bends those.
func compressed(count int32) int16 {
	const one = 1 << abi.ActivationBits
	bits := math.Float32bits(float32(min(count, largestInput) + 1))
	straight := int32(bits>>(23-abi.ActivationBits)) - 127*one
	fraction := straight % one
	return int16(straight + fraction*(one-fraction)*355>>20)
}

// Chance returns a general value's chance of winning from an afterstate that is not won, in units of device.SureWin.
func (v Value) Chance(afterstate game.State) int64 {
	weights, seen := v.general, v.observe(afterstate)
	first := denseLayer(seen[:], weights.FirstBiases[:], weights.First[:])
	second := denseLayer(first, weights.SecondBiases[:], weights.Second[:])
	sum := weights.OutputBias
	for i, activation := range second {
		sum += int32(activation) * int32(weights.Output[i])
	}
	return logistic(int64(sum) / (1 << (abi.ActivationBits + abi.WeightBits) / doubling))
}

// denseLayer ends with a ReLU.
func denseLayer(in []int16, biases []int32, weights []int16) []int16 {
	out := make([]int16, len(biases))
	for o, sum := range biases {
		for i, activation := range in {
			sum += int32(activation) * int32(weights[GeneralWeightAt(i, o, len(out))])
		}
		out[o] = int16(min(max(sum>>abi.WeightBits, 0), math.MaxInt16))
	}
	return out
}

// GeneralWeightAt returns the index of a weight in a layer of abi.GeneralWeights with some number of outputs.
func GeneralWeightAt(input, output, outputs int) int { return (input/2*outputs+output)*2 + input%2 }

// logistic is 1 / (1 + 2^−logOdds), with a parabola for the powers between whole ones.
func logistic(logOdds int64) int64 {
	distance := min(max(logOdds, -logOdds), mostDoublings*doubling)
	fraction := distance % doubling
	power := sureWin - fraction*(688*doubling-176*fraction)/doubling
	odds := power >> (distance / doubling)
	tail := odds * sureWin / (sureWin + odds)
	if logOdds < 0 {
		return tail
	}
	return sureWin - tail
}
