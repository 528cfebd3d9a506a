package gpu

import (
	"strings"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/kernels"
)

func isSearchKernel(name string) bool {
	_, verb, _ := strings.Cut(name, "_")
	return verb == "search" || verb == "assess" || verb == "teach" || verb == "preview"
}

func (d *Device) loadSearch() {
	if d.searchModule == nil {
		_ = d.try(func() (err error) { // Compile reports a failure.
			d.searchModule, err = d.context.Load(kernels.SearchFatbin)
			return err
		})
	}
}

func (d *Device) searchTasks(op device.Search) []task {
	d.loadSearch()
	return []task{d.boardTask("search", op.Boards, constant(d, op.Budget), op.Weights, op.Idle, op.Boards.Buffer, op.Progress, out(op.Actions))}
}

func (d *Device) previewTasks(op device.Preview) []task {
	d.loadSearch()
	return []task{d.boardTask("preview", op.Boards, op.Stride, op.Boards.Buffer, out(op.Planes))}
}

func (d *Device) learnTasks(op device.TDUpdate) []task {
	d.loadSearch()
	schedule := constant(d, op.Schedule)
	return []task{
		d.boardTask("assess", op.Boards, schedule, op.Weights, op.Moves, op.Boards.Buffer, op.Progress, op.Actions, op.Outcomes,
			out(op.Afterstates), out(op.Steps), out(op.Tallies)),
		d.boardTask("teach", op.Boards, schedule, out(op.Weights), op.Afterstates, op.Steps),
	}
}
