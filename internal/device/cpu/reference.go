package cpu

import (
	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/chance"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/env/packed"
)

// onReference runs an env operation on package game. It is what the bitboards are checked against,
// and what a build without cgo uses.
func (job *envJob) onReference(begin, end int) {
	for i := begin; i < end; i++ {
		switch job.verb {
		case verbReset:
			job.deal(i, job.series[0].FirstGame+uint64(i))
		case verbStep:
			job.step(i)
		case verbSuggest:
			job.actions[i] = int32(job.choose(job.restore(i), job.progress[i].Game, int(job.progress[i].Moves)+1))
		case verbPlay:
			job.play(i)
		case verbMask:
			mask := item(device.Cast[uint64](job.output), i, job.layout.MaskWords())
			clear(mask)
			_, legal := job.layout.Unpack(job.board(i))
			for _, action := range legal {
				packed.Set(mask, action)
			}
		case verbObserve:
			copy(item(device.Cast[int8](job.output), i, job.layout.Planes()*job.layout.Area()), job.layout.Observe(job.board(i)))
		case verbEncode:
			input, planes := device.Cast[float32](job.output), job.layout.Input(job.board(i))
			for at, value := range planes {
				input[device.At(i, at, len(planes))] = value
			}
		}
	}
}

func item[T any](values []T, i, size int) []T { return values[i*size:][:size] }

func (job *envJob) board(i int) []uint64 { return item(job.boards, i, job.layout.BoardWords()) }

func (job *envJob) deal(i int, index uint64) {
	g := game.New(job.layout.Level, job.series[0].Seed, index)
	job.layout.Pack(job.board(i), g.State(), g.Legal())
	job.progress[i] = device.Progress{Game: index}
}

func (job *envJob) restore(i int) *game.Game {
	state, _ := job.layout.Unpack(job.board(i))
	now := job.progress[i]
	state.Moves, state.Score = int(now.Moves), int(now.Score)
	return game.Restore(job.layout.Level, job.series[0].Seed, now.Game, state)
}

func (job *envJob) step(i int) {
	g := job.restore(i)
	result, err := g.Step(int(job.actions[i]))
	state, legal := g.State(), g.Legal()

	outcome := ending(state)
	outcome.Score, outcome.Certain = int32(result.Score), int32(result.Certain)
	if err != nil && state.Status == game.Playing {
		outcome.Flags |= device.Illegal
	}
	if result.Shuffled {
		outcome.Flags |= device.Shuffled
	}
	if state.Status == game.OutOfMoves && job.layout.Engine != packed.Full {
		outcome.Flags |= device.Truncated
		legal = state.Board.Legal()
	}
	job.outcomes[i] = outcome
	job.layout.Pack(job.board(i), state, legal)
	copy(item(job.after, i, job.layout.BoardWords()), job.board(i))
	job.progress[i].Moves, job.progress[i].Score = int32(state.Moves), int32(state.Score)
	if state.Status != game.Playing {
		job.deal(i, job.progress[i].Game+uint64(job.count))
	}
}

func ending(state game.State) device.Outcome {
	return device.Outcome{GameScore: int32(state.Score), GameMoves: uint16(state.Moves), Status: state.Status}
}

func (job *envJob) play(i int) {
	index := job.series[0].FirstGame + uint64(i)
	g := game.New(job.layout.Level, job.series[0].Seed, index)
	for move := 1; g.Status() == game.Playing; move++ {
		if _, err := g.Step(job.choose(g, index, move)); err != nil {
			panic(err) // choose returns only legal actions.
		}
	}
	job.outcomes[i] = ending(g.State())
}

func (job *envJob) choose(g *game.Game, index uint64, move int) int {
	best, bestValue := []int{0}, -1
	for _, action := range g.Legal() {
		value := 0
		if job.agent != device.Random {
			preview, _ := g.Preview(action) // The action is legal.
			if value = preview.Certain; job.agent == device.Greedy {
				value = preview.FirstRound
			}
		}
		if value > bestValue {
			best, bestValue = best[:0], value
		}
		if value == bestValue {
			best = append(best, action)
		}
	}
	draws := chance.New(job.series[0].Seed, chance.Agent, index, move)
	return best[draws.Below(len(best))]
}
