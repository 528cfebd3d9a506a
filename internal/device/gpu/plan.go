package gpu

import (
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/env/packed"
)

// optimizerQuads is kOptimizerQuads in kernels/learn/optimizer.cuh.
const optimizerQuads = 4

const quadBytes, warpSize = 16, 32

func (d *Device) plan(op device.Op) []task {
	switch op := op.(type) {
	case device.Adam:
		corrections := device.Make[float32](d, 2)
		return []task{
			itemJob(adamCorrectionsJob, 1, op.Optimizer, op.Updates, out(corrections)),
			optimizerJob(adamJob, op.SGD, out(op.Means), out(op.Squares), corrections),
		}
	case device.Advantages:
		return d.advantageTasks(op)
	case device.Search:
		return d.searchTasks(op)
	case device.Preview:
		return d.previewTasks(op)
	case device.TDUpdate:
		return d.learnTasks(op)
	default:
		return []task{d.taskOf(op)}
	}
}

// taskOf lists arguments in the order of a kernel's parameters, or of a job's fields.
func (d *Device) taskOf(op device.Op) task {
	switch op := op.(type) {
	case device.Copy:
		const word = 8
		return itemJob(copyJob, op.Rows*op.Width/word, op.Width/word, op.ToStride/word, op.FromStride/word, out(op.To), op.From)
	case device.Advance:
		return itemJob(advanceJob, 1, out(op.Counter), op.Amount)

	case device.Reset:
		return d.boardTask("reset", op.Boards, op.Series, out(op.Boards.Buffer), out(op.Progress))
	case device.Step:
		return d.boardTask("step", op.Boards, op.Series, out(op.Boards.Buffer), out(op.Progress), op.Actions, out(op.Outcomes), out(op.After.Buffer))
	case device.Suggest:
		return d.boardTask("suggest", op.Boards, op.Series, op.Agent, op.Boards.Buffer, op.Progress, out(op.Actions))
	case device.Play:
		return d.boardTask("play", device.Boards{Layout: op.Layout, Count: op.Count}, op.Series, op.Agent, out(op.Outcomes))
	case device.Mask:
		return d.boardTask("mask", op.Boards, op.Boards.Buffer, out(op.Masks))
	case device.Observe:
		return d.boardTask("observe", op.Boards, op.Boards.Buffer, out(op.Planes))
	case device.Encode:
		return d.boardTask("encode", op.Boards, op.Boards.Buffer, out(op.Input))

	case device.Forward:
		return d.productJob(forwardProduct(op.Layer), op.Weights, op.Input, out(op.Output))
	case device.InputGradient:
		return d.productJob(inputGradientProduct(op.Layer), op.Weights, op.Input, op.OutputGrad, out(op.InputGrad))
	case device.WeightGradient:
		return d.productJob(weightGradientProduct(op.Layer), op.Input, op.OutputGrad, out(op.WeightGrad))
	case device.ELU:
		return itemJob(eluJob, op.Values.Size/quadBytes, out(op.Values))
	case device.ELUGradient:
		return itemJob(eluGradientJob, op.Values.Size/quadBytes, op.Values, out(op.Grad))
	case device.Blend:
		return itemJob(blendJob, op.Tiles*op.Out*device.Lanes/4, op.In, op.Out,
			constant(d, resultStarts(op.Terms)...), constant(d, op.Terms...), op.Input, out(op.Output))
	case device.SGD:
		return optimizerJob(sgdJob, op)

	case device.Act:
		b := op.Mask.Boards
		return itemJob(actJob, b.Count, b.Layout.Actions(), op.Exploration, op.Moves, op.Values, op.Mask.Masks, out(op.Actions))
	case device.Remember:
		kept := op.Replay
		return itemJob(rememberJob, op.Outcomes.Len(), kept.Before.Layout.BoardWords(), kept.Before.Count, op.Reward, op.Moves, op.Before, op.After,
			op.Actions, op.Outcomes, out(kept.Before.Buffer), out(kept.After.Buffer), out(kept.Moves), out(op.Tallies), out(op.GoalTallies))
	case device.Sample:
		b, kept := op.Batch.Before, op.Replay
		return itemJob(sampleJob, b.Count, b.Layout.BoardWords(), kept.Moves.Len(), op.Seed, op.Moves, op.Updates,
			kept.Before, kept.After, kept.Moves, out(b.Buffer), out(op.Batch.After.Buffer), out(op.Batch.Moves))
	case device.TDLoss:
		b := op.NextMask.Boards
		return itemJob(lossJob, b.Count, b.Count, b.Layout.Actions(), op.Discount, op.Sampled,
			op.Values, op.NextValues, op.NextChoices, op.NextMask.Masks, out(op.ValueGrad), out(op.Tallies))

	case device.SampleActions:
		b := op.Mask.Boards
		return itemJob(drawJob, b.Count, b.Layout.Actions(), op.Outputs, op.Mask.Masks,
			op.Seed, op.Predictions.Size/device.SizeOf[device.Prediction](), op.Moves, out(op.Actions), out(op.Predictions))
	case device.BootstrapBoards:
		b := op.Boards
		return itemJob(endsJob, b.Count, b.Count, b.Layout.BoardWords(), op.First, op.End, op.Rollout.Moves, op.Rollout.After, out(b.Buffer))
	case device.Minibatch:
		b, kept := op.Boards, op.Rollout
		return itemJob(dealJob, b.Count, b.Count, b.Layout.BoardWords(), kept.Moves.Len(), op.Seed, op.Updates,
			kept.Before, kept.Moves, kept.Predictions, out(b.Buffer), out(op.Moves), out(op.Predictions))
	case device.PolicyLoss:
		b := op.Mask.Boards
		return itemJob(policyLossJob, b.Count, b.Layout.Actions(), op.Outputs, op.Mask.Masks,
			b.Count, op.Objective, op.Moves, op.Predictions, op.Scaling, out(op.OutputGrad), out(op.Tallies))

	default:
		return d.arrayTask(op)
	}
}

// resultStarts returns the index of each result's first term, and then the number of terms.
func resultStarts(terms []device.Term) []int32 {
	starts := []int32{0}
	for i, term := range terms {
		if term.Last == 1 {
			starts = append(starts, int32(i+1))
		}
	}
	return starts
}

func (d *Device) advantageTasks(op device.Advantages) []task {
	moves, moments := op.Rollout.Before.Count, device.Make[[2]float64](d, op.Boards)
	tasks := []task{itemJob(advantagesJob, op.Boards, op.Boards, moves/op.Boards, op.Horizon, op.GameLength, [2]float32{op.Discount, op.Lambda},
		op.Rollout.Moves, op.EndValues, out(op.Rollout.Predictions), out(moments))}
	if op.Scaling.Size == 0 {
		return tasks
	}
	return append(tasks, itemJob(scalingJob, warpSize, op.Boards, 1/float64(moves), moments, out(op.Scaling)))
}

func optimizerJob(kind jobKind, op device.SGD, more ...any) task {
	size := op.Weights.Size / device.SizeOf[float32]()
	args := []any{size, op.Optimizer, op.Updates, op.Gradient, out(op.Weights), out(op.Target)}
	return blockJob(kind, ceilDiv(size, 4*optimizerQuads*jobThreads), append(args, more...)...)
}

// classicJobs are the env kernels that a small batch of Classic runs as jobs.
var classicJobs = map[string]jobKind{"step": classicStepJob, "mask": classicMaskJob, "encode": classicEncodeJob}

func (d *Device) boardTask(verb string, boards device.Boards, args ...any) task {
	threads, rows := boards.Count, 1
	switch verb {
	case "observe", "deliver", "search":
		threads *= device.Lanes
	case "encode":
		threads, rows = device.Tiles(boards.Count)*device.Lanes, boards.Layout.Planes()
	}
	args = append([]any{constant(d, boards.Layout.Data()), boards.Count}, args...)
	if kind, isJob := classicJobs[verb]; isJob && boards.Layout.Engine == packed.Classic && boards.Count <= jobThreads {
		return itemJob(kind, threads*rows, args...)
	}
	return kernelTask(boards.Layout.Engine.String()+"_"+verb, threads, rows, args...)
}
