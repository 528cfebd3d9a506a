package abi

import "github.com/match3-sim/match3/internal/device"

// This file goes with kernels/learn/policy.cuh.

type (
	//abi:aligned
	Prediction  = device.Prediction
	Scaling     = device.Scaling
	Objective   = device.Objective
	PolicyTally = device.PolicyTally
)

// PolicyOutputs is a batch's logits and values, with its legal actions.
type PolicyOutputs struct {
	ActionCount int
	Outputs     device.View[device.Activation]
	Masks       device.View[device.MaskWord]
}

// SampleActionsArgs has an item for each board.
//
//abi:item
type SampleActionsArgs struct {
	Policy      PolicyOutputs
	Seed        uint64
	Capacity    int
	Moves       device.View[device.MoveCount]
	Actions     device.Buffer[device.Action]
	Predictions device.Buffer[Prediction]
}

// BootstrapBoardsArgs has an item for each board.
//
//abi:item
type BootstrapBoardsArgs struct {
	BoardCount, BoardWords, First, End int
	Moves                              device.View[Move]
	After                              device.View[device.AfterWord]
	Boards                             device.Buffer[device.BoardWord]
}

// Moments holds the sums of some advantages and of their squares.
type Moments struct{ Sum, Squares float64 }

// AdvantagesArgs has an item for each board.
//
//abi:item
type AdvantagesArgs struct {
	BoardCount, Steps, Horizon, GameLength int
	Discount, Lambda                       float32
	Moves                                  device.View[Move]
	EndValues                              device.View[device.Activation]
	Predictions                            device.Buffer[Prediction]
	Moments                                device.Buffer[Moments]
}

// ScalingArgs has an item for each lane of one warp.
//
//abi:item
type ScalingArgs struct {
	BoardCount  int
	ShareOfMove float64
	Moments     device.View[Moments]
	Scaling     device.Buffer[Scaling]
}

// MinibatchArgs has an item for each sample.
//
//abi:item
type MinibatchArgs struct {
	Samples, BoardWords, RolloutSize int
	Seed                             uint64
	Updates                          device.View[device.UpdateCount]
	RolloutBoards                    device.View[device.BoardWord]
	RolloutMoves                     device.View[Move]
	RolloutPredictions               device.View[Prediction]
	Boards                           device.Buffer[device.BoardWord]
	Moves                            device.Buffer[Move]
	Predictions                      device.Buffer[Prediction]
}

// PolicyLossArgs has an item for each sample. It may have no scaling.
//
//abi:item
type PolicyLossArgs struct {
	Policy      PolicyOutputs
	Samples     int
	Objective   Objective
	Moves       device.View[Move]
	Predictions device.View[Prediction]
	Scaling     device.View[Scaling]
	OutputGrad  device.Buffer[device.ActivationGrad]
	Tallies     device.Buffer[PolicyTally]
}
