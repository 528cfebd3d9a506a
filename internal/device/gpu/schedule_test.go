package gpu

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/match3-sim/match3/internal/device"
)

// Tasks mix cells of memory, so that a wrong order of any two that conflict changes the result.
func TestAScheduleGivesTheResultsOfTheOrderGiven(t *testing.T) {
	const cells = 24
	run := func(memory *[cells]uint64, t *task) {
		sum := t.args[0]
		for _, b := range slices.Concat(t.reads, t.writes) {
			for _, value := range memory[b.Offset:][:b.Size] {
				sum = (sum ^ value ^ value>>29) * 0x9e3779b97f4a7c15
			}
		}
		for _, b := range t.writes {
			copy(memory[b.Offset:][:b.Size], []uint64{sum, sum + 1})
		}
	}
	r := rand.New(rand.NewPCG(1, 2))
	stretch := func() device.Span { return device.Span{Offset: r.IntN(cells - 1), Size: 1 + r.IntN(2)} }
	for trial := range 500 {
		var got, want [cells]uint64
		tasks := make([]task, 40)
		for i := range tasks {
			tasks[i] = itemJob(copyJob, 1+r.IntN(jobThreads+trial), i+1, stretch(), out(stretch()))
			run(&want, &tasks[i])
		}
		for _, w := range schedule(tasks) {
			r.Shuffle(len(w), func(i, j int) { w[i], w[j] = w[j], w[i] })
			for _, c := range w {
				for _, next := range c {
					if run(&got, next); len(c) > maxChain || len(c) > 1 && next.grid[0] > 1 {
						t.Fatalf("trial %d: a chain of %d has a task of %d blocks", trial, len(c), next.grid[0])
					}
				}
			}
		}
		if got != want {
			t.Fatalf("trial %d gave another result", trial)
		}
	}
}

func TestWhatTasksShare(t *testing.T) {
	a, b, c := device.Span{Block: 1, Size: 8}, device.Span{Block: 2, Size: 8}, device.Span{Block: 3, Size: 8}
	small := func(args ...any) task { return itemJob(copyJob, jobThreads, args...) }
	large := func(args ...any) task { return itemJob(copyJob, jobThreads+1, args...) }
	for name, test := range map[string]struct {
		tasks []task
		// want has the lengths of each wave's chains.
		want [][]int
	}{
		"readers share a wave":      {[]task{large(a, out(b)), large(a, out(c))}, [][]int{{1, 1}}},
		"small tasks share a block": {slices.Repeat([]task{small(out(a))}, maxChain+2), [][]int{{maxChain}, {2}}},
		"slack leaves a chain":      {[]task{small(out(a)), small(a, out(b)), large(a, out(c))}, [][]int{{1}, {1, 1}}},
		"hidden writes go alone":    {[]task{large(out(a)), large(b), large(out(c))}, [][]int{{1}, {1}, {1}}},
	} {
		var got [][]int
		for i, w := range schedule(test.tasks) {
			got = append(got, nil)
			for _, c := range w {
				got[i] = append(got[i], len(c))
			}
		}
		if !slices.EqualFunc(got, test.want, slices.Equal) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}
