package gpu

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/match3-sim/match3/internal/device"
)

// itemThreads and jobThreads are kItemThreads and kJobThreads in kernels/base/thread.cuh.
const itemThreads, jobThreads = 128, 256

// jobKind mirrors JobKind in kernels/launch/jobs.cuh.
type jobKind uint32

const (
	forwardJob jobKind = iota
	inputGradientJob
	weightGradientJob
	sgdJob
	adamJob
	adamCorrectionsJob
	copyJob
	advanceJob
	actJob
	rememberJob
	sampleJob
	lossJob
	classicStepJob
	classicMaskJob
	classicEncodeJob
	eluJob
	eluGradientJob
	blendJob
	drawJob
	endsJob
	advantagesJob
	scalingJob
	dealJob
	policyLossJob
)

// job and chainEntry mirror Job and Chain in kernels/launch/jobs.cuh.
type (
	job struct {
		kind      jobKind
		_         uint32
		items     int64
		arguments [30]uint64
	}
	chainEntry struct{ firstBlock, endBlock, firstJob, length uint32 }
)

// The kernels that run jobs. They differ only in how they multiply.
const floatJobs, tensorJobs = "float_jobs", "tensor_jobs"

// task is a job, or else an env kernel of its own.
type task struct {
	// kernel is empty for a job that either of the job kernels can run.
	kernel string
	grid   [3]int
	job    *job
	args   []uint64
	// chainable marks a job that fits in one block, and can follow another there.
	chainable     bool
	reads, writes []device.Span
}

// written marks an argument that its task writes, and may read too.
type written device.Span

func out(region device.Region) written { return written(region.Untyped()) }

// newTask packs arguments, each into a whole number of 8-byte words.
func newTask(args ...any) task {
	var t task
	for _, arg := range args {
		switch arg := arg.(type) {
		case device.Region:
			t.reads, t.args = append(t.reads, arg.Untyped()), append(t.args, uint64(address(arg.Untyped())))
		case written:
			t.writes, t.args = append(t.writes, device.Span(arg)), append(t.args, uint64(address(device.Span(arg))))
		case int:
			t.args = append(t.args, uint64(arg))
		default:
			size := binary.Size(arg)
			words := make([]uint64, ceilDiv(size, 8))
			if _, err := binary.Encode(device.Cast[byte](words), binary.LittleEndian, arg); err != nil {
				panic(fmt.Sprintf("gpu: a %T cannot be an argument: %v", arg, err))
			}
			t.args = append(t.args, words...)
		}
	}
	return t
}

// kernelTask is an env kernel with a thread for each of count items, in each of the grid's rows.
func kernelTask(name string, count, rows int, args ...any) task {
	t := newTask(args...)
	t.kernel, t.grid = name, [3]int{ceilDiv(count, itemThreads), rows}
	return t
}

// blockJob is a job that shares its work out among its blocks by itself.
func blockJob(kind jobKind, blocks int, args ...any) task {
	t := newTask(args...)
	t.job, t.grid = &job{kind: kind}, [3]int{blocks}
	copy(t.job.arguments[:len(t.args)], t.args)
	return t
}

// itemJob is a job with a thread for each item.
func itemJob(kind jobKind, items int, args ...any) task {
	t := blockJob(kind, max(1, ceilDiv(items, jobThreads)), args...)
	t.job.items, t.chainable = int64(items), items <= jobThreads
	return t
}

// conflicts tells whether the order of two tasks matters. A task that marks no argument as written
// must write through addresses in memory, and so could touch anything.
func (t *task) conflicts(other *task) bool {
	return t.writes == nil || other.writes == nil ||
		overlap(t.writes, other.writes) || overlap(t.writes, other.reads) || overlap(t.reads, other.writes)
}

func overlap(some, others []device.Span) bool {
	return slices.ContainsFunc(some, func(a device.Span) bool {
		return slices.ContainsFunc(others, func(b device.Span) bool {
			return a.Block == b.Block && max(a.Offset, b.Offset) < min(a.Offset+a.Size, b.Offset+b.Size)
		})
	})
}
