package cpu

import (
	"fmt"

	"golang.org/x/sys/cpu"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu/simd"
	"github.com/match3-sim/match3/internal/env/packed"
)

// envVerb mirrors the enum in bitboards.h.
type envVerb int32

const (
	verbReset envVerb = iota
	verbStep
	verbSuggest
	verbPlay
	verbMask
	verbObserve
	verbEncode
)

// envVariant mirrors the enum in bitboards.h.
type envVariant int32

const (
	variantPortable envVariant = iota
	variantScalar
	variantAVX2
	variantAVX512
)

func (d *Device) envVariant() envVariant {
	switch {
	case d.kernels.Name == simd.Portable || !cpu.X86.HasPOPCNT || !cpu.X86.HasBMI1 || !cpu.X86.HasBMI2:
		return variantPortable
	case d.scalar:
		return variantScalar
	case d.kernels.Variant() == "avx512" && cpu.X86.HasAVX512BW:
		return variantAVX512
	default:
		return variantAVX2
	}
}

// envJob is an env operation with its buffers resolved, for either set of rules to run.
type envJob struct {
	verb   envVerb
	layout packed.Layout
	count  int
	agent  device.BuiltinAgent

	series        []device.Series
	boards, after []uint64
	progress      []device.Progress
	actions       []int32
	outcomes      []device.Outcome
	// output is the masks, planes or input.
	output []byte
}

// A task of this many boards takes some tens of microseconds, which pays for waking a thread.
const (
	boardsPerTask = 512
	gamesPerTask  = 32
	// Classic games go through vectors in chunks of this many.
	classicGamesPerTask = 256
)

func (d *Device) env(op device.Op) func() {
	var job envJob
	reads := func(verb envVerb, boards device.Boards, output device.Region) {
		job.verb, job.layout, job.count = verb, boards.Layout, boards.Count
		job.boards, job.output = view[uint64](d, boards.Buffer), view[byte](d, output)
	}
	plays := func(verb envVerb, env device.Env) {
		reads(verb, env.Boards, device.Span{})
		job.series, job.progress = view[device.Series](d, env.Series), view[device.Progress](d, env.Progress)
		job.actions, job.outcomes = view[int32](d, env.Actions), view[device.Outcome](d, env.Outcomes)
		job.after = view[uint64](d, env.After.Buffer)
	}
	grain := boardsPerTask
	switch op := op.(type) {
	case device.Reset:
		plays(verbReset, op.Env)
	case device.Step:
		plays(verbStep, op.Env)
	case device.Suggest:
		plays(verbSuggest, op.Env)
		job.agent = op.Agent
	case device.Play:
		plays(verbPlay, device.Env{Boards: device.Boards{Layout: op.Layout, Count: op.Count}, Series: device.Buffer[device.Series]{Span: op.Series.Span}, Outcomes: op.Outcomes})
		job.agent, grain = op.Agent, gamesPerTask
		if op.Layout.Engine == packed.Classic {
			grain = classicGamesPerTask
		}
	case device.Mask:
		reads(verbMask, op.Boards, op.Masks)
	case device.Observe:
		reads(verbObserve, op.Boards, op.Planes)
	case device.Encode:
		reads(verbEncode, op.Boards, op.Input)
		grain = 4 * device.Lanes
	default:
		panic(fmt.Sprintf("cpu: unknown operation %T", op))
	}
	work := job.onReference
	if !d.reference {
		work = job.onBitboards(d.envVariant())
	}
	return func() { d.parallel(job.count, grain, work) }
}
