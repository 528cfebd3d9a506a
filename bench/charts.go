package bench

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/match3-sim/match3/internal/format/plots"
)

// speedChart has a dot for each row, with its ratios beside it.
func speedChart(rows []Result) (*plot.Plot, error) {
	chart := plots.New("Speed", "Steps or moves a second", "")
	var points plotter.XYLabels
	var names []string
	for _, row := range slices.Backward(rows) {
		points.XYs = append(points.XYs, plotter.XY{X: *row.PerSecond, Y: float64(len(names))})
		points.Labels = append(points.Labels, row.caption())
		names = append(names, row.Name+", "+row.Device)
	}
	dots, err := plotter.NewScatter(points)
	if err != nil {
		return nil, err
	}
	dots.Shape = draw.CircleGlyph{}
	dots.Color = plotutil.DarkColors[2]
	captions, err := plotter.NewLabels(points)
	if err != nil {
		return nil, err
	}
	captions.Offset = vg.Point{X: 6, Y: -3}
	chart.Add(dots, captions)
	chart.NominalY(names...)
	chart.Y.Tick.Label.Font = plots.NameFont
	chart.Y.Min, chart.Y.Max = -0.7, float64(len(names))-0.3
	logarithmic(&chart.X)
	return chart, nil
}

func (r Result) caption() string {
	parts := []string{plots.Short(*r.PerSecond)}
	add := func(ratio *float64, over string) {
		if ratio != nil {
			parts = append(parts, plots.Short(*ratio)+"× "+over)
		}
	}
	add(r.Ratio, r.Baseline)
	add(r.ScalarRatio, "scalar")
	add(r.ThreadsRatio, "1 thread")
	return strings.Join(parts, ", ")
}

// panel is a chart of lines, before it is drawn.
type panel struct {
	title, x, y string
	names       []string
	lines       map[string]plotter.XYs
}

func (p *panel) add(name string, x, y float64) {
	if p.lines == nil {
		p.lines = map[string]plotter.XYs{}
	}
	if p.lines[name] == nil {
		p.names = append(p.names, name)
	}
	p.lines[name] = append(p.lines[name], plotter.XY{X: x, Y: y})
}

// lineCharts returns a chart for each of these that the results have: the sweeps, and the scores.
func lineCharts(results []Result) (charts []*plot.Plot, err error) {
	times := &panel{title: "Env: time", x: "Boards", y: "Nanoseconds a step"}
	memory := &panel{title: "Env: memory", x: "Boards", y: "Bytes a board"}
	training := &panel{title: "Training: speed", x: "Boards and batch", y: "Moves a second"}
	scores := &panel{x: "Seconds of training", y: "Percent above random"}
	target := 0.0
	for _, r := range results {
		name := strings.TrimSuffix(r.Name, " sweep")
		switch {
		case r.Score != nil:
			scores.title = fmt.Sprintf("Training: score on %d games", r.Score.Games)
			target = r.Score.Target
			for _, e := range r.Score.Evaluations {
				scores.add(name+", "+r.Device, e.Seconds, e.VsRandom)
			}
		case r.BytesPerBoard != nil:
			times.add(name+", "+r.Device, float64(*r.Boards), 1e9 / *r.PerSecond)
			// The floor of one byte is for the logarithm.
			memory.add(name+", on the host", float64(*r.Boards), max(*r.BytesPerBoard, 1))
			if r.GPUBytesPerBoard != nil {
				memory.add(name+", on the GPU", float64(*r.Boards), *r.GPUBytesPerBoard)
			}
		case r.Sweep:
			training.add(r.Device, float64(*r.Boards), *r.PerSecond)
		}
	}
	for _, p := range []*panel{times, memory, training, scores} {
		if p.names == nil {
			continue
		}
		chart, err := p.chart()
		if err != nil {
			return nil, err
		}
		charts = append(charts, chart)
		if p == scores {
			markTarget(chart, target)
			continue
		}
		// The legend goes where the lines do not: costs fall with size, and speeds rise.
		chart.Legend.Top = p != training
		logarithmic(&chart.X)
		logarithmic(&chart.Y)
	}
	return charts, nil
}

func (p *panel) chart() (*plot.Plot, error) {
	chart := plots.New(p.title, p.x, p.y)
	for i, name := range p.names {
		line, dots, err := plotter.NewLinePoints(p.lines[name])
		if err != nil {
			return nil, err
		}
		line.Color = plotutil.DarkColors[i%len(plotutil.DarkColors)]
		dots.Color = line.Color
		dots.Shape = plotutil.Shape(i)
		chart.Add(line, dots)
		chart.Legend.Add(name, line, dots)
	}
	return chart, nil
}

func markTarget(chart *plot.Plot, target float64) {
	line := plotter.NewFunction(func(float64) float64 { return target })
	line.Dashes = plotutil.Dashes(1)
	chart.Add(line)
	chart.Legend.Add(fmt.Sprintf("target, %+g%%", target), line)
	chart.X.Min = 0
	chart.Y.Min = min(chart.Y.Min, 0)
	chart.Y.Max = 1.05 * max(chart.Y.Max, target)
}

// logarithmic widens an axis to whole powers of ten, so that it has labels whatever its data.
func logarithmic(axis *plot.Axis) {
	low := math.Floor(math.Log10(axis.Min))
	high := max(math.Ceil(math.Log10(axis.Max)), low+1)
	axis.Min = math.Pow(10, low)
	axis.Max = math.Pow(10, high)
	axis.Scale = plot.LogScale{}
	axis.Tick.Marker = plots.ShortTicks(plot.LogTicks{})
}
