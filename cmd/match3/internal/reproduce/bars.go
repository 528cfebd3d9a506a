package reproduce

import (
	"fmt"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/match3-sim/match3/internal/format/plots"
)

// bars sets our percentage above random beside the paper's, for each row that the paper has.
func bars(results *Results) panel {
	return func() (*plot.Plot, error) {
		chart := plots.New("Score above random play", "", "Percent, with 95% intervals")
		var names []string
		for _, r := range results.Rows {
			if r.Quote == nil {
				continue
			}
			for side, figure := range []*Estimate{r.VsRandom, {Value: *r.Quote.VsRandom}} {
				if err := addBar(chart, len(names), side, figure); err != nil {
					return nil, err
				}
			}
			names = append(names, r.Name+"\n"+r.barNote())
		}
		for side, name := range []string{"ours", "the paper's"} {
			chart.Legend.Add(name, &plotter.BarChart{Color: inks[side], LineStyle: draw.LineStyle{Color: inks[side]}})
		}
		chart.Legend.Top, chart.Legend.Left = true, true
		chart.NominalX(names...)
		chart.Y.Tick.Marker = plots.ShortTicks(plot.DefaultTicks{})
		// The room on top is for the figures and the legend.
		chart.X.Min, chart.X.Max, chart.Y.Max = -0.5, float64(len(names))-0.5, 1.12*chart.Y.Max
		return chart, nil
	}
}

func (r Row) barNote() string {
	switch {
	case r.Status != Measured:
		return string(r.Status)
	case r.Training != nil:
		return plots.Short(float64(*r.Training.Moves)) + " moves"
	}
	return " "
}

// addBar draws the left or the right bar of a pair, unless it has no figure.
func addBar(chart *plot.Plot, pair, side int, figure *Estimate) error {
	if figure == nil {
		return nil
	}
	x, top := float64(pair)+0.36*(float64(side)-0.5), figure.Value
	bar, err := plotter.NewBarChart(plotter.Values{figure.Value}, 0.42*vg.Inch)
	if err != nil {
		return err
	}
	bar.XMin, bar.Color, bar.LineStyle.Width = x, inks[side], 0
	if chart.Add(bar); figure.High != nil {
		top = *figure.High
		whisker, err := plotter.NewYErrorBars(struct {
			plotter.XYs
			plotter.YErrors
		}{plotter.XYs{{X: x, Y: figure.Value}}, plotter.YErrors{{Low: figure.Value - *figure.Low, High: top - figure.Value}}})
		if err != nil {
			return err
		}
		chart.Add(whisker)
	}
	label, err := plotter.NewLabels(plotter.XYLabels{XYs: plotter.XYs{{X: x, Y: max(top, 0)}}, Labels: []string{fmt.Sprintf("%+.1f", figure.Value)}})
	if err != nil {
		return err
	}
	label.TextStyle[0].XAlign, label.Offset.Y = draw.XCenter, 2
	chart.Add(label)
	return nil
}
