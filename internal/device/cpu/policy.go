package cpu

import (
	"math"

	"github.com/match3-sim/match3/internal/chance"
	"github.com/match3-sim/match3/internal/device"
)

// policy reads the outputs of a network with a value.
type policy struct{ choices }

func (d *Device) policy(mask device.Mask, outputs device.View[device.Activation]) policy {
	p := policy{d.choices(mask, outputs)}
	p.width++
	return p
}

func (p policy) valueAt(sample int) int { return device.At(sample, p.width-1, p.width) }

// logProbabilities appends those of a sample's legal actions to a list.
func (p policy) logProbabilities(sample int, legal []int, list []float64) []float64 {
	highest, sum := p.values[device.At(sample, p.best(sample, legal), p.width)], 0.0
	for i, action := range legal {
		list = append(list, float64(p.values[device.At(sample, action, p.width)]-highest))
		sum += math.Exp(list[i])
	}
	logSum := math.Log(sum)
	for i := range list {
		list[i] -= logSum
	}
	return list
}

func (d *Device) sampleActions(op device.SampleActions) func() {
	p, moves := d.policy(op.Mask, op.Outputs), d.counter(op.Moves)
	actions, predictions := view[int32](d, op.Actions), view[device.Prediction](d, op.Predictions)
	return func() {
		d.each(len(actions), 2*lanes, func(i int) {
			number, legal := *moves+uint64(i), p.legal(i, make([]int, 0, 64))
			draws := chance.New(op.Seed, chance.Explore, number, 0)
			prediction, left := device.Prediction{Value: p.values[p.valueAt(i)]}, float64(draws.Fraction())
			actions[i] = 0
			for j, logProbability := range p.logProbabilities(i, legal, make([]float64, 0, 64)) {
				actions[i], prediction.LogProbability = int32(legal[j]), float32(logProbability)
				left -= math.Exp(logProbability)
				if left < 0 {
					break
				}
			}
			predictions[number%uint64(len(predictions))] = prediction
		})
	}
}

func (d *Device) bootstrapBoards(op device.BootstrapBoards) func() {
	take, moves, boards := d.boardCopier(op.Boards, op.Rollout.After), view[device.Move](d, op.Rollout.Moves), op.Boards.Count
	return func() {
		for i := range boards {
			step := op.First
			for step < op.End-1 && moves[step*boards+i].Truncated == 0 {
				step++
			}
			take(i, step*boards+i)
		}
	}
}

func (d *Device) advantages(op device.Advantages) func() {
	moves, predictions := view[device.Move](d, op.Rollout.Moves), view[device.Prediction](d, op.Rollout.Predictions)
	endValues, scaling := view[float32](d, op.EndValues), view[device.Scaling](d, op.Scaling)
	steps, row := len(moves)/op.Boards, device.Tiles(op.Boards)*lanes
	return func() {
		var sum, squares float64
		for i := range op.Boards {
			next, later := endValues[i], float32(0)
			for step := steps - 1; step >= 0; step-- {
				move, prediction := moves[step*op.Boards+i], &predictions[step*op.Boards+i]
				switch {
				case move.Terminal == 1:
					next, later = 0, 0
				case move.Truncated == 1 && step < steps-1:
					next, later = endValues[(1+step/op.GameLength)*row+i], 0
				case (step+1)%op.Horizon == 0:
					later = 0
				}
				later = move.Reward + op.Discount*(next+op.Lambda*later) - prediction.Value
				prediction.Advantage, prediction.Return, next = later, later+prediction.Value, prediction.Value
				sum, squares = sum+float64(later), squares+float64(later)*float64(later)
			}
		}
		if len(scaling) > 0 {
			mean := sum / float64(len(moves))
			scaling[0].Mean, scaling[0].Scale = float32(mean), float32(1/(math.Sqrt(max(0, squares/float64(len(moves))-mean*mean))+1e-8))
		}
	}
}

func (d *Device) minibatch(op device.Minibatch) func() {
	take, updates := d.boardCopier(op.Boards, op.Rollout.Before), d.counter(op.Updates)
	moves, predictions := view[device.Move](d, op.Rollout.Moves), view[device.Prediction](d, op.Rollout.Predictions)
	batchMoves, batchPredictions := view[device.Move](d, op.Moves), view[device.Prediction](d, op.Predictions)
	batch, batches := op.Boards.Count, uint64(len(moves)/op.Boards.Count)
	return func() {
		for i := range batch {
			slot := device.Shuffle(op.Seed, *updates/batches, int(*updates%batches)*batch+i, len(moves))
			take(i, slot)
			batchMoves[i], batchPredictions[i] = moves[slot], predictions[slot]
		}
	}
}

func (d *Device) policyLoss(op device.PolicyLoss) func() {
	p, gradient, tallies := d.policy(op.Mask, op.Outputs), view[float32](d, op.OutputGrad), view[device.PolicyTally](d, op.Tallies)
	moves, predictions, scaling := view[device.Move](d, op.Moves), view[device.Prediction](d, op.Predictions), view[device.Scaling](d, op.Scaling)
	clip, share := float64(op.Objective.Clip), 1/float64(len(moves))
	return func() {
		clear(gradient)
		d.each(len(moves), 2*lanes, func(i int) {
			prediction, tally := predictions[i], &tallies[i]
			miss := float64(p.values[p.valueAt(i)] - prediction.Return)
			gradient[p.valueAt(i)] = float32(2 * float64(op.Objective.ValueWeight) * miss * share)
			tally.Value += miss * miss

			legal := p.legal(i, make([]int, 0, 64))
			if len(legal) == 0 {
				return
			}
			logProbabilities := p.logProbabilities(i, legal, make([]float64, 0, 64))
			var chosen, entropy float64
			for j, logProbability := range logProbabilities {
				entropy -= math.Exp(logProbability) * logProbability
				if legal[j] == int(moves[i].Action) {
					chosen = logProbability
				}
			}
			advantage, logRatio := float64(prediction.Advantage), chosen-float64(prediction.LogProbability)
			if len(scaling) > 0 {
				advantage = float64((prediction.Advantage - scaling[0].Mean) * scaling[0].Scale)
			}
			// The slope is that of the gain in the action's log probability.
			ratio, gain, slope := math.Exp(logRatio), advantage*chosen, advantage
			if clip > 0 {
				gain, slope = ratio*advantage, ratio*advantage
				clipped := min(max(ratio, 1-clip), 1+clip) * advantage
				if clipped < gain {
					gain, slope = clipped, 0
					tally.Clipped++
				}
			}
			tally.Policy, tally.Entropy, tally.Divergence = tally.Policy-gain, tally.Entropy+entropy, tally.Divergence+ratio-1-logRatio
			for j, logProbability := range logProbabilities {
				logitSlope := math.Exp(logProbability) * (slope + float64(op.Objective.EntropyWeight)*(logProbability+entropy))
				if legal[j] == int(moves[i].Action) {
					logitSlope -= slope
				}
				gradient[device.At(i, legal[j], p.width)] = float32(logitSlope * share)
			}
		})
	}
}
