package gpu

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/abi"
)

func copying(width int, from, to device.Span) abi.CopyArgs {
	return abi.CopyArgs{Width: width, From: device.View[uint64]{Span: from}, To: device.Buffer[uint64]{Span: to}}
}

// Tasks mix cells of memory, so that a wrong order of any two that conflict changes the result.
func TestAScheduleGivesTheResultsOfTheOrderGiven(t *testing.T) {
	const cells = 24
	run := func(memory *[cells]uint64, t *task) {
		sum := t.Words[0]
		for _, b := range slices.Concat(t.Reads, t.Writes) {
			for _, value := range memory[b.Offset:][:b.Size] {
				sum = (sum ^ value ^ value>>29) * 0x9e3779b97f4a7c15
			}
		}
		for _, b := range t.Writes {
			copy(memory[b.Offset:][:b.Size], []uint64{sum, sum + 1})
		}
	}
	r := rand.New(rand.NewPCG(1, 2))
	stretch := func() device.Span { return device.Span{Offset: r.IntN(cells - 1), Size: 1 + r.IntN(2)} }
	for trial := range 500 {
		var got, want [cells]uint64
		tasks := make([]task, 40)
		for i := range tasks {
			tasks[i] = itemJob(1+r.IntN(abi.JobThreads+trial), copying(i+1, stretch(), stretch()))
			run(&want, &tasks[i])
		}
		for _, w := range schedule(tasks) {
			r.Shuffle(len(w), func(i, j int) { w[i], w[j] = w[j], w[i] })
			for _, c := range w {
				for _, next := range c {
					if run(&got, next); len(c) > abi.MaxChain || len(c) > 1 && next.grid[0] > 1 {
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
	var none device.Span
	small := func(from, to device.Span) task { return itemJob(abi.JobThreads, copying(1, from, to)) }
	large := func(from, to device.Span) task { return itemJob(abi.JobThreads+1, copying(1, from, to)) }
	hidden := kernelTask(0, abi.DeliverArgs{Call: device.View[abi.Call]{Span: b}}, 1, 1)
	for name, test := range map[string]struct {
		tasks []task
		// want has the lengths of each wave's chains.
		want [][]int
	}{
		"readers share a wave":      {[]task{large(a, b), large(a, c)}, [][]int{{1, 1}}},
		"small tasks share a block": {slices.Repeat([]task{small(none, a)}, abi.MaxChain+2), [][]int{{abi.MaxChain}, {2}}},
		"slack leaves a chain":      {[]task{small(none, a), small(a, b), large(a, c)}, [][]int{{1}, {1, 1}}},
		"slack delays a job":        {[]task{small(none, a), large(none, b), large(b, c)}, [][]int{{1}, {1, 1}}},
		"hidden writes go alone":    {[]task{large(none, a), hidden, large(none, c)}, [][]int{{1}, {1}, {1}}},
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
