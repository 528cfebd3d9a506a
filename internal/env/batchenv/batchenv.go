// Package batchenv implements batch.Env on any device.
package batchenv

import (
	"cmp"
	"fmt"

	"github.com/match3-sim/match3/batch"
	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
)

// output is an operation's result on its way to the caller. It takes no memory until it is first
// asked for: observations are many times larger than the boards.
type output[T any] struct {
	program device.Program
	buffer  device.Span
	values  []T
}

// fetch runs the operation that plan returns, which it calls only once, and downloads its buffer.
func (o *output[T]) fetch(d device.Device, plan func() (device.Op, device.Span)) ([]T, error) {
	host, onHost := d.(device.Host)
	if o.program == nil {
		op, buffer := plan()
		program, err := d.Compile(op)
		if err != nil {
			return nil, err
		}
		if o.program, o.buffer = program, buffer; onHost {
			o.values = device.Cast[T](host.Memory(buffer))
		} else {
			o.values = device.MakeHost[T](d, buffer.Size/device.SizeOf[T]())
		}
	}
	if err := o.program(); err != nil {
		return nil, err
	}
	if onHost {
		return o.values, nil
	}
	return o.values, d.Download(device.Cast[byte](o.values), o.buffer)
}

type env struct {
	device device.Device
	state  device.Env
	reset  device.Program

	outcomes     output[device.Outcome]
	results      []batch.Result
	random       output[int32]
	masks        [2]output[uint64]
	observations [2]output[int8]
}

// New opens a device and deals the first games on it.
func New(config batch.Config, open device.Opener) (batch.Env, error) {
	if config.Boards < 1 || config.Boards > batch.MaxBoards {
		return nil, fmt.Errorf("boards is %d; it must be from 1 to %d", config.Boards, batch.MaxBoards)
	}
	d, err := open()
	if err != nil {
		return nil, err
	}
	e := &env{device: d, state: device.NewEnv(d, cmp.Or(config.Level, game.Classic()), config.Boards)}
	e.reset, err = d.Compile(device.Reset{Env: e.state}, device.CopyAll(e.state.After.Boards().Buffer, e.state.Boards.Buffer.View()))
	if err == nil {
		err = e.Reset(config.Seed, config.FirstGame)
	}
	if err != nil {
		_ = d.Close() // The first failure is the one to report.
		return nil, err
	}
	e.results = make([]batch.Result, config.Boards)
	return e, nil
}

func (e *env) Reset(seed, firstGame uint64) error {
	if err := device.Write(e.device, e.state.Series, device.Series{Seed: seed, FirstGame: firstGame}); err != nil {
		return err
	}
	return e.reset()
}

func (e *env) Step(actions []int32) ([]batch.Result, error) {
	if len(actions) != len(e.results) {
		return nil, fmt.Errorf("got %d actions for %d boards", len(actions), len(e.results))
	}
	if err := e.send(actions); err != nil {
		return nil, err
	}
	outcomes, err := e.outcomes.fetch(e.device, func() (device.Op, device.Span) {
		return device.Step{Env: e.state}, e.state.Outcomes.Span
	})
	if err != nil {
		return nil, err
	}
	if host, ok := e.device.(device.Host); ok {
		host.Parallel(len(outcomes), func(begin, end int) { spellOut(e.results[begin:end], outcomes[begin:end]) })
	} else {
		spellOut(e.results, outcomes)
	}
	return e.results, nil
}

// send writes the actions. On the CPU each thread copies those of the boards that it will step, since
// a copy by one thread would keep the others waiting, and leave the actions in the wrong cache.
func (e *env) send(actions []int32) error {
	host, onHost := e.device.(device.Host)
	if !onHost {
		return device.Write(e.device, e.state.Actions, actions...)
	}
	if err := host.Wait(); err != nil {
		return err // A closed device has no memory.
	}
	to := device.Cast[int32](host.Memory(e.state.Actions.Span))
	host.Parallel(len(actions), func(begin, end int) { copy(to[begin:end], actions[begin:end]) })
	return nil
}

func spellOut(results []batch.Result, outcomes []device.Outcome) {
	for i := range outcomes {
		from, to := &outcomes[i], &results[i]
		to.Score, to.Certain, to.GameScore, to.GameMoves = from.Score, from.Certain, from.GameScore, int32(from.GameMoves)
		to.Status, to.Illegal, to.Shuffled = from.Status, from.Flags&device.Illegal != 0, from.Flags&device.Shuffled != 0
		to.Truncated = from.Flags&device.Truncated != 0
		to.Terminated = from.Status != game.Playing && !to.Truncated
	}
}

func (e *env) RandomActions() ([]int32, error) {
	return e.random.fetch(e.device, func() (device.Op, device.Span) {
		// These must outlast a Step with other actions.
		state := e.state
		state.Actions = device.Make[device.Action](e.device, state.Actions.Len())
		return device.Suggest{Env: state, Agent: device.Random}, state.Actions.Span
	})
}

func (e *env) boards(view batch.View) (device.Boards, error) {
	switch view {
	case batch.Current:
		return e.state.Boards, nil
	case batch.AfterStep:
		return e.state.After.Boards(), nil
	default:
		return device.Boards{}, fmt.Errorf("unknown view %d", view)
	}
}

func (e *env) Masks(view batch.View) (batch.Masks, error) {
	boards, err := e.boards(view)
	if err != nil {
		return batch.Masks{}, err
	}
	words, err := e.masks[view].fetch(e.device, func() (device.Op, device.Span) {
		op := device.NewMask(e.device, boards)
		return op, op.Masks.Span
	})
	return batch.Masks{Words: words, WordsPerBoard: boards.Layout.MaskWords()}, err
}

func (e *env) Observe(view batch.View) ([]int8, error) {
	boards, err := e.boards(view)
	if err != nil {
		return nil, err
	}
	return e.observations[view].fetch(e.device, func() (device.Op, device.Span) {
		op := device.NewObserve(e.device, boards)
		return op, op.Planes.Span
	})
}

func (e *env) Board(view batch.View, board int) (game.Board, error) {
	boards, err := e.boards(view)
	if err != nil {
		return game.Board{}, err
	}
	if board < 0 || board >= boards.Count {
		return game.Board{}, fmt.Errorf("there is no board %d among %d", board, boards.Count)
	}
	size := boards.Buffer.Size / boards.Count
	words, err := device.Read[uint64](e.device, boards.Buffer.Slice(board*size, size))
	state, _ := boards.Layout.Unpack(words)
	return state.Board, err
}

func (e *env) Device() string { return e.device.Name() }

func (e *env) Close() error { return e.device.Close() }
