package abi

import "github.com/match3-sim/match3/internal/device"

// This file goes with kernels/env/arrays.h and arrays.cuh.

type (
	Arrays = device.Arrays
	Call   = device.Call
)

//abi:kernel match3
type AcceptArgs struct {
	Batch
	Actions device.Buffer[device.Action]
	Call    device.Buffer[Call]
}

func (b Batch) Accept(op device.Accept) AcceptArgs {
	return AcceptArgs{Batch: b, Actions: op.Actions, Call: op.Call}
}

//abi:kernel match3
type ConcludeArgs struct {
	Batch
	Series     device.View[Series]
	MaxIllegal int
	Boards     device.Buffer[device.BoardWord]
	Progress   device.Buffer[Progress]
	Outcomes   device.Buffer[Outcome]
	Streaks    device.Buffer[device.Streak]
	Call       device.Buffer[Call]
}

func (b Batch) Conclude(op device.Conclude) ConcludeArgs {
	return ConcludeArgs{
		Batch: b, Series: op.Series.View(), MaxIllegal: op.MaxIllegal,
		Boards: op.Boards.Buffer, Progress: op.Progress, Outcomes: op.Outcomes, Streaks: op.Streaks, Call: op.Call,
	}
}

// DeliverArgs name no buffer that is written, since the caller's arrays are known only by address.
//
//abi:kernel match3
type DeliverArgs struct {
	Batch
	Compact  bool
	Boards   device.View[device.BoardWord]
	After    device.View[device.AfterWord]
	Outcomes device.View[Outcome]
	Call     device.View[Call]
}

func (b Batch) Deliver(op device.Deliver) DeliverArgs {
	return DeliverArgs{
		Batch: b, Compact: op.Compact, Boards: op.Boards.Buffer.View(), After: op.After.Buffer.View(),
		Outcomes: op.Outcomes, Call: op.Call,
	}
}
