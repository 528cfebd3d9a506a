package gpu

import "github.com/match3-sim/match3/internal/device"

// This file launches kernels/launch/search.cu.

func (d *Device) search(op device.Search) task {
	return warpPerBoard(op.Boards, d.batch(op.Boards).Search(op))
}

func (d *Device) preview(op device.Preview) task {
	return threadPerBoard(op.Boards, d.batch(op.Boards).Preview(op))
}

// tdUpdate takes two launches, so that no board sees weights that another has changed.
func (d *Device) tdUpdate(op device.TDUpdate) []task {
	batch := d.batch(op.Boards)
	return []task{threadPerBoard(op.Boards, batch.FindStep(op)), threadPerBoard(op.Boards, batch.ApplyStep(op))}
}
