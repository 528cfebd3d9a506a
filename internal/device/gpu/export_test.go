package gpu

import (
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/abi"
)

// MethodsOf names the method of each of a layer's products on an H100: the forward one, the input's
// gradient and the weights'. A plus marks one whose parts are added up by another launch.
func MethodsOf(l device.Layer) (names []string) {
	const residentBlocks = 132 * abi.JobBlocksPerMultiprocessor
	for _, p := range []product{forwardProduct(l), inputGradientProduct(l), weightGradientProduct(l)} {
		plan, staged := planStaged(p, l.Mixed, residentBlocks)
		if !staged {
			names = append(names, "warps")
			continue
		}
		name := map[abi.Method]string{abi.DenseTiles: "dense", abi.BandTiles: "bands"}[plan.Method]
		if plan.Parts.Count > 0 {
			name += "+"
		}
		names = append(names, name)
	}
	return names
}

// Launches returns the number of tasks that some operations become.
func (d *Device) Launches(ops ...device.Op) int { return len(d.planAll(ops)) }

// SearchWithin runs a search with another bound on a launch's sampled moves, and counts its launches.
func (d *Device) SearchWithin(moves int, op device.Search) (launches int, err error) {
	tasks := searchTasks(op, d.searchArgs(op), moves)
	return len(tasks), d.inTurn(func() error {
		graph, err := d.graph(tasks)
		if err != nil {
			return err
		}
		return graph.Launch()
	})
}
