package trainer

import (
	"image/color"
	"io"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/match3-sim/match3/internal/format/atomicfile"
	"github.com/match3-sim/match3/internal/learn"
)

// writeCurve draws one metric over the run. It writes nothing until that has a value.
func writeCurve(path string, curve learn.Curve, history []Metrics) error {
	history = slices.DeleteFunc(slices.Clone(history), func(row Metrics) bool { return math.IsNaN(curve.Value(row)) })
	if len(history) == 0 {
		return nil
	}
	chart := plot.New()
	chart.Title.Text = "Reward in training"
	chart.Y.Label.Text = curve.Label
	chart.X.Label.Text = "Moves"
	unit := 1.0
	if history[len(history)-1].Moves >= 1e6 {
		unit = 1e6
		chart.X.Label.Text = "Moves (millions)"
	}
	points := make(plotter.XYs, len(history))
	for i, row := range history {
		points[i] = plotter.XY{X: float64(row.Moves) / unit, Y: curve.Value(row)}
	}
	line, dots, err := plotter.NewLinePoints(points)
	if err != nil {
		return err
	}
	line.Color = color.RGBA{R: 0x1f, G: 0x5f, B: 0xa8, A: 0xff}
	grid := plotter.NewGrid()
	grid.Vertical.Color = color.Gray{Y: 0xdd}
	grid.Horizontal.Color = color.Gray{Y: 0xdd}
	chart.Add(grid, line)
	if len(points) == 1 {
		chart.Add(dots)
	}
	chart.X.Min = 0
	// A margin keeps the last tick's label inside the picture.
	chart.X.Max *= 1.02
	picture, err := chart.WriterTo(8*vg.Inch, 3.75*vg.Inch, "png")
	if err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := picture.WriteTo(w)
		return err
	})
}
