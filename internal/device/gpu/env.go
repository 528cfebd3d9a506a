package gpu

import (
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/abi"
	"github.com/match3-sim/match3/internal/env/packed"
)

// This file launches kernels/env/env.cuh.

func (d *Device) reset(op device.Reset) task {
	return threadPerBoard(op.Boards, d.batch(op.Boards).Reset(op))
}

func (d *Device) step(op device.Step) task {
	return jobOrKernel(op.Boards, d.batch(op.Boards).Step(op), op.Boards.Count, 1)
}

func (d *Device) suggest(op device.Suggest) task {
	return threadPerBoard(op.Boards, d.batch(op.Boards).Suggest(op))
}

func (d *Device) play(op device.Play) task {
	games := device.Boards{Layout: op.Layout, Count: op.Count}
	return threadPerBoard(games, d.batch(games).Play(op))
}

func (d *Device) mask(op device.Mask) task {
	return jobOrKernel(op.Boards, d.batch(op.Boards).Mask(op), op.Boards.Count, 1)
}

func (d *Device) observe(op device.Observe) task {
	return warpPerBoard(op.Boards, d.batch(op.Boards).Observe(op))
}

// encodeInput gives a thread to each plane of each sample, up to the end of the last tile.
func (d *Device) encodeInput(op device.Encode) task {
	samples := device.Tiles(op.Boards.Count) * device.Lanes
	return jobOrKernel(op.Boards, d.batch(op.Boards).Encode(op), samples, op.Boards.Layout.Planes())
}

func (d *Device) batch(boards device.Boards) abi.Batch {
	return abi.Batch{Level: constant(d, boards.Layout.Data()), Count: boards.Count}
}

func threadPerBoard(boards device.Boards, args abi.KernelArgs) task {
	return kernelTask(boards.Layout.Engine, args, boards.Count, 1)
}

func warpPerBoard(boards device.Boards, args abi.KernelArgs) task {
	return kernelTask(boards.Layout.Engine, args, boards.Count*abi.WarpSize, 1)
}

type jobAndKernelArgs interface {
	abi.JobArgs
	abi.KernelArgs
}

// jobOrKernel runs a small batch of Classic as a job, which can share a launch with others.
func jobOrKernel(boards device.Boards, args jobAndKernelArgs, threads, rows int) task {
	if boards.Layout.Engine == packed.Classic && boards.Count <= abi.JobThreads {
		return itemJob(threads*rows, args)
	}
	return kernelTask(boards.Layout.Engine, args, threads, rows)
}
