// Gpucosts prints what a step of simulation, search and training asks of an H100. The stand-in
// counts how often warps run each stretch of PTX, and the assembler says which machine instructions
// that stretch becomes. `make gpu-costs` and `make check-gpu-costs` run it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/match3-sim/match3/internal/device/gpu"
)

type row struct {
	name     string
	workload workload
	limits   limits
}

// limits are the most that a step may cost. Zero is no limit.
type limits struct{ instructions, launches, bytes float64 }

// rows holds the counts that CI enforces.
var rows = []row{
	{"classic", simulation("classic", 1024), limits{instructions: 80}},
	{"level99", largeSimulation("level99"), limits{instructions: 800}},
	{"level99-small", simulation("level99", 1024), limits{}},
	{"classic-search", search("classic"), limits{instructions: 4.5e6}},
	{"level99-search", search("level99"), limits{}},
	// A graph of 16 steps has two more launches at its start.
	{"fast-mixed", training("fast", "mixed"), limits{instructions: 22e6, launches: 11 + 2.0/burstSteps, bytes: 400e6}},
	{"fast-float32", training("fast", "float32"), limits{}},
	{"paper-mixed", training("paper", "mixed"), limits{instructions: 6.6e6, launches: 11 + 2.0/burstSteps, bytes: 135e6}},
	{"paper-float32", training("paper", "float32"), limits{instructions: 51e6, launches: 11 + 2.0/burstSteps, bytes: 220e6}},
}

// check returns an error for each limit that a step is over.
func (r row) check(step costs) error {
	over := func(what string, count, limit float64) error {
		if limit == 0 || count <= limit {
			return nil
		}
		return fmt.Errorf("%s takes %.6g %s a step, and may take %.6g", r.name, count, what, limit)
	}
	return errors.Join(
		over("warp instructions", step.instructions, r.limits.instructions),
		over("launches", step.launches, r.limits.launches),
		over("bytes", step.bytes, r.limits.bytes))
}

type options struct {
	tools, only     string
	check, launches bool
}

func main() {
	var o options
	flag.StringVar(&o.tools, "tools", "", "the folder of ptxas and nvdisasm, if they are not on the PATH")
	flag.StringVar(&o.only, "only", "", "the rows to count, with commas between them: "+strings.Join(rowNames(), ", "))
	flag.BoolVar(&o.check, "check", false, "count the rows that have limits, and fail if one is over")
	flag.BoolVar(&o.launches, "launches", false, "also print each launch's share of a step")
	flag.Parse()
	if err := run(os.Stdout, o); err != nil {
		fmt.Fprintln(os.Stderr, "gpucosts:", err)
		os.Exit(1)
	}
}

func rowNames() []string {
	var names []string
	for _, r := range rows {
		names = append(names, r.name)
	}
	return names
}

func (o options) chosenRows() ([]row, error) {
	var chosen []row
	if o.only == "" {
		for _, r := range rows {
			if !o.check || r.limits != (limits{}) {
				chosen = append(chosen, r)
			}
		}
		return chosen, nil
	}
	for name := range strings.SplitSeq(o.only, ",") {
		i := slices.Index(rowNames(), name)
		if i < 0 {
			return nil, fmt.Errorf("there is no row %q; there are %s", name, strings.Join(rowNames(), ", "))
		}
		chosen = append(chosen, rows[i])
	}
	return chosen, nil
}

func run(out io.Writer, o options) error {
	chosen, err := o.chosenRows()
	if err != nil {
		return err
	}
	assembler := &assembler{tools: o.tools, modules: "kernels/gen", done: map[string]machineCode{}}
	printHeading(out)
	var failures []error
	for _, r := range chosen {
		parts, err := measure(r.workload, assembler)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		var step costs
		for _, p := range parts {
			step.add(p.costs, 1)
		}
		printCosts(out, r.name, step)
		if o.launches {
			for _, p := range parts {
				printCosts(out, "  "+p.kernel, p.costs)
			}
		}
		if o.check {
			failures = append(failures, r.check(step))
		}
	}
	return errors.Join(failures...)
}

// part is the share of a step that goes to one launch and its repeats.
type part struct {
	kernel string
	costs  costs
}

func measure(work workload, assembler *assembler) ([]*part, error) {
	d, err := gpu.Open(0)
	if err != nil {
		return nil, err
	}
	defer d.Close()
	launches, steps, err := work(d)
	if err != nil {
		return nil, err
	}
	var parts []*part
	byOriginal := map[int]*part{}
	for _, launch := range launches {
		code, err := assembler.machineCode(launch.Kernel)
		if err != nil {
			return nil, err
		}
		p := byOriginal[launch.Original]
		if p == nil {
			p = &part{kernel: launch.Kernel}
			byOriginal[launch.Original] = p
			parts = append(parts, p)
		}
		p.costs.add(costsOf(launch, code), 1/float64(steps))
	}
	return parts, nil
}

// Rows take seconds each, so columns have fixed widths and each row is printed when it is known.

func printHeading(out io.Writer) {
	_, _ = fmt.Fprintf(out, "%-24s %9s %9s %18s %13s %10s %10s %13s\n",
		"for one step", "launches", "blocks", "warp instructions", "lanes in use", "in PTX", "mma", "global bytes")
}

func printCosts(out io.Writer, name string, c costs) {
	_, _ = fmt.Fprintf(out, "%-24s %9.4g %9.4g %18.4g %12.0f%% %10.4g %10.4g %13.4g\n",
		name, c.launches, c.blocks, c.instructions, 100*c.lanesInUse(), c.ptxInstructions, c.tensorProducts, c.bytes)
}
