package gpu

import (
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/abi"
)

// This file launches kernels/learn/policy.cuh, with a thread for each board or sample.

func policyOutputs(mask device.Mask, outputs device.View[device.Activation]) abi.PolicyOutputs {
	return abi.PolicyOutputs{ActionCount: mask.Boards.Layout.Actions(), Outputs: outputs, Masks: mask.Masks.View()}
}

func sampleActions(op device.SampleActions) task {
	return itemJob(op.Mask.Boards.Count, abi.SampleActionsArgs{
		Policy: policyOutputs(op.Mask, op.Outputs), Seed: op.Seed, Capacity: op.Predictions.Len(),
		Moves: op.Moves, Actions: op.Actions, Predictions: op.Predictions,
	})
}

func bootstrapBoards(op device.BootstrapBoards) task {
	boards := op.Boards
	return itemJob(boards.Count, abi.BootstrapBoardsArgs{
		BoardCount: boards.Count, BoardWords: boards.Layout.BoardWords(), First: op.First, End: op.End,
		Moves: op.Rollout.Moves, After: op.Rollout.After, Boards: boards.Buffer,
	})
}

// advantages leaves each board's moments for one warp to add up, if a scaling is wanted.
func (d *Device) advantages(op device.Advantages) []task {
	moves := op.Rollout.Before.Count
	moments := device.Make[abi.Moments](d, op.Boards)
	advantages := itemJob(op.Boards, abi.AdvantagesArgs{
		BoardCount: op.Boards, Steps: moves / op.Boards, Horizon: op.Horizon, GameLength: op.GameLength,
		Discount: op.Discount, Lambda: op.Lambda,
		Moves: op.Rollout.Moves.View(), EndValues: op.EndValues, Predictions: op.Rollout.Predictions, Moments: moments,
	})
	if op.Scaling.Size == 0 {
		return []task{advantages}
	}
	scaling := itemJob(abi.WarpSize, abi.ScalingArgs{
		BoardCount: op.Boards, ShareOfMove: 1 / float64(moves), Moments: moments.View(), Scaling: op.Scaling,
	})
	return []task{advantages, scaling}
}

func minibatch(op device.Minibatch) task {
	boards, rollout := op.Boards, op.Rollout
	return itemJob(boards.Count, abi.MinibatchArgs{
		Samples: boards.Count, BoardWords: boards.Layout.BoardWords(), RolloutSize: rollout.Moves.Len(),
		Seed: op.Seed, Updates: op.Updates,
		RolloutBoards: rollout.Before, RolloutMoves: rollout.Moves, RolloutPredictions: rollout.Predictions,
		Boards: boards.Buffer, Moves: op.Moves, Predictions: op.Predictions,
	})
}

func policyLoss(op device.PolicyLoss) task {
	samples := op.Mask.Boards.Count
	return itemJob(samples, abi.PolicyLossArgs{
		Policy: policyOutputs(op.Mask, op.Outputs), Samples: samples, Objective: op.Objective,
		Moves: op.Moves, Predictions: op.Predictions, Scaling: op.Scaling, OutputGrad: op.OutputGrad, Tallies: op.Tallies,
	})
}
