package cpu

import (
	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/env/packed"
	"github.com/match3-sim/match3/internal/plan/search"
)

// searchVerb mirrors the enum in searchbridge.h.
type searchVerb int32

const (
	verbChoose searchVerb = iota
	verbFindStep
	verbApplyStep
	verbPreview
)

// searchJob is a Search, a TDUpdate or a Preview with its buffers resolved, for either set of rules to run.
type searchJob struct {
	layout   packed.Layout
	budget   device.Budget
	schedule device.TDSchedule
	moves    int64
	stride   int
	planes   []float32

	weights, actions    []int32
	idle                []byte
	boards, afterstates []uint64
	progress            []device.Progress
	outcomes            []device.Outcome
	steps               []device.TDStep
	tallies             []device.TDTally
}

// With no samples, a task of this many boards pays for waking a thread.
const appraisalsPerTask = 8

func (d *Device) newSearchJob(env device.Env, weights device.Region) *searchJob {
	return &searchJob{
		layout: env.Boards.Layout, weights: view[int32](d, weights), boards: view[uint64](d, env.Boards.Buffer),
		progress: view[device.Progress](d, env.Progress), actions: view[int32](d, env.Actions), outcomes: view[device.Outcome](d, env.Outcomes),
	}
}

func (d *Device) searchWork(job *searchJob, verb searchVerb) func(begin, end int) {
	if d.reference {
		return job.onReference(verb)
	}
	return job.onBitboards(verb, d.envVariant())
}

func (d *Device) search(op device.Search) func() {
	job, grain := d.newSearchJob(op.Env, op.Weights), 1
	if job.budget, job.idle = op.Budget, view[byte](d, op.Idle); op.Budget.Samples == 0 {
		grain = appraisalsPerTask
	}
	choose := d.searchWork(job, verbChoose)
	return func() { d.parallel(op.Boards.Count, grain, choose) }
}

func (d *Device) tdUpdate(op device.TDUpdate) func() {
	job, moves := d.newSearchJob(op.Env, op.Weights), d.counter(op.Moves)
	job.schedule, job.afterstates = op.Schedule, view[uint64](d, op.Afterstates)
	job.steps, job.tallies = view[device.TDStep](d, op.Steps), view[device.TDTally](d, op.Tallies)
	findSteps, applySteps := d.searchWork(job, verbFindStep), d.searchWork(job, verbApplyStep)
	return func() {
		job.moves = int64(*moves)
		d.parallel(op.Boards.Count, 4*appraisalsPerTask, findSteps)
		// One thread applies the steps, since atomic additions would cost more than the threads save.
		applySteps(0, op.Boards.Count)
	}
}

func (d *Device) preview(op device.Preview) func() {
	job := d.newSearchJob(device.Env{Boards: op.Boards}, device.Span{})
	job.planes, job.stride = view[float32](d, op.Planes), op.Stride
	work := d.searchWork(job, verbPreview)
	return func() { d.parallel(op.Boards.Count, lanes, work) }
}

func (job *searchJob) onReference(verb searchVerb) func(begin, end int) {
	value, words := search.NewValue(job.layout.Level, job.weights), job.layout.BoardWords()
	learner := search.Learner{Value: value, Schedule: job.schedule}
	state := func(i int) game.State {
		state, _ := job.layout.Unpack(item(job.boards, i, words))
		state.Moves = int(job.progress[i].Moves)
		return state
	}
	return func(begin, end int) {
		for i := begin; i < end; i++ {
			switch {
			case verb == verbPreview:
				shown, _ := job.layout.Unpack(item(job.boards, i, words))
				for row, value := range search.Preview(job.layout.Level, shown) {
					job.planes[i/lanes*job.stride+row*lanes+i%lanes] = value
				}
			case verb == verbFindStep:
				learner.FindStep(state(i), int(job.actions[i]), job.outcomes[i], job.moves, item(job.afterstates, i, 2*words), item(job.steps, i, 2), &job.tallies[i])
			case verb == verbApplyStep:
				learner.ApplyStep(item(job.afterstates, i, 2*words), item(job.steps, i, 2))
			case len(job.idle) > 0 && job.idle[i] != 0:
				job.actions[i] = 0
			default:
				job.actions[i] = int32(value.Choose(state(i), job.budget))
			}
		}
	}
}
