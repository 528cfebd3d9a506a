package verify

import (
	"bytes"
	"context"
	"fmt"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/chance"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/env/packed"
)

var policies = []device.BuiltinAgent{device.Random, device.Greedy, device.Lookahead}

// Batch is a number of boards, and how many times to step them all.
type Batch struct{ Boards, Steps int }

// field is a buffer that holds the same number of bytes for each board.
type field struct {
	name   string
	buffer device.Region
}

// rig is an env on one device, with everything that can be seen of it.
type rig struct {
	device device.Device
	env    device.Env
	fields []field
	step   device.Program
}

func newRig(d device.Device, level *game.Level, seed uint64, boards int) (*rig, error) {
	env := device.NewEnv(d, level, boards)
	mask, lastMask, planes := device.NewMask(d, env.Boards), device.NewMask(d, env.After.Boards()), device.NewObserve(d, env.Boards)
	r := &rig{device: d, env: env, fields: []field{
		{"board after the move", env.After.Buffer}, {"scores and status", env.Outcomes}, {"mask after the move", lastMask.Masks},
		{"next board", env.Boards.Buffer}, {"game index and totals", env.Progress}, {"mask", mask.Masks},
		{"observation", planes.Planes}, {"random action", env.Actions},
	}}
	look := []device.Op{mask, lastMask, planes, device.Suggest{Env: env, Agent: device.Random}}
	// A first game past 2³² shows up any index that is cut to 32 bits.
	if err := device.Write(d, env.Series, device.Series{Seed: seed, FirstGame: uint64(boards) << 32}); err != nil {
		return nil, err
	}
	if err := device.Run(d, append([]device.Op{device.Reset{Env: env}}, look...)...); err != nil {
		return nil, err
	}
	var err error
	r.step, err = d.Compile(append([]device.Op{device.Step{Env: env}}, look...)...)
	return r, err
}

// advance plays the actions, if there are any, and reads every field.
func (r *rig) advance(actions []int32) ([][]byte, error) {
	if actions != nil {
		if err := device.Write(r.device, r.env.Actions, actions...); err != nil {
			return nil, err
		}
		if err := r.step(); err != nil {
			return nil, err
		}
	}
	seen := make([][]byte, len(r.fields))
	for i, f := range r.fields {
		var err error
		if seen[i], err = device.Read[byte](r.device, f.buffer); err != nil {
			return nil, err
		}
	}
	return seen, nil
}

// Steps plays the same actions on the reference and on each device, and compares everything after
// every step. It returns the number of steps, and each device's first difference or failure.
func Steps(ctx context.Context, level *game.Level, seed uint64, batches []Batch, reference device.Opener, devices []device.Opener) (int, []error, error) {
	steps, failures := 0, make([]error, len(devices))
	for _, batch := range batches {
		if err := stepBatch(ctx, level, seed, batch, append([]device.Opener{reference}, devices...), failures); err != nil {
			return 0, nil, err
		}
		steps += batch.Boards * batch.Steps
	}
	return steps, failures, nil
}

// stepBatch takes the reference as the first of the devices.
func stepBatch(ctx context.Context, level *game.Level, seed uint64, batch Batch, devices []device.Opener, failures []error) error {
	rigs := make([]*rig, len(devices))
	for i, open := range devices {
		d, err := open()
		if err != nil {
			return err
		}
		defer d.Close()
		if rigs[i], err = newRig(d, level, seed, batch.Boards); err != nil {
			return err
		}
	}
	draws := chance.New(seed, chance.Check, uint64(batch.Boards), 0)
	var actions []int32
	for step := 0; step <= batch.Steps && ctx.Err() == nil; step++ {
		want, err := rigs[0].advance(actions)
		if err != nil {
			return err
		}
		for i, r := range rigs[1:] {
			if failures[i] != nil {
				continue
			}
			got, err := r.advance(actions)
			for f := 0; f < len(got) && err == nil; f++ {
				err = difference(r.fields[f].name, got[f], want[f], batch.Boards)
			}
			if err != nil {
				failures[i] = fmt.Errorf("batch of %d, step %d: %w", batch.Boards, step, err)
			}
		}
		// One action in sixteen is any number at all, and so most often illegal.
		actions = device.Cast[int32](want[len(want)-1])
		for i := range actions {
			if draws.Below(16) == 0 {
				actions[i] = int32(draws.Below(level.Actions()+4) - 2)
			}
		}
	}
	return ctx.Err()
}

// difference names the first of count items whose bytes differ.
func difference(name string, got, want []byte, count int) error {
	if bytes.Equal(got, want) {
		return nil
	}
	size := len(want) / count
	for i := 0; ; i++ {
		if got, want := got[i*size:][:size], want[i*size:][:size]; !bytes.Equal(got, want) {
			return fmt.Errorf("%s differs at number %d: %.40x, but the reference has %.40x", name, i, got, want)
		}
	}
}

// Games compares whole games of each built-in agent, and returns each device's first difference.
func Games(ctx context.Context, level *game.Level, seed uint64, games int, reference device.Opener, devices []device.Opener) ([]error, error) {
	want, err := playGames(level, seed, games, reference)
	if err != nil {
		return nil, err
	}
	failures := make([]error, len(devices))
	for i, open := range devices {
		got, err := playGames(level, seed, games, open)
		if failures[i] = err; err == nil {
			failures[i] = difference("the end of a game (random, then greedy, then lookahead)", got, want, games*len(policies))
		}
	}
	return failures, ctx.Err()
}

func playGames(level *game.Level, seed uint64, games int, open device.Opener) ([]byte, error) {
	d, err := open()
	if err != nil {
		return nil, err
	}
	defer d.Close()
	series, outcomes := device.Make[device.Series](d, 1), device.Make[device.Outcome](d, games*len(policies))
	if err := device.Write(d, series, device.Series{Seed: seed}); err != nil {
		return nil, err
	}
	size := outcomes.Size / len(policies)
	for i, policy := range policies {
		op := device.Play{Layout: packed.LayoutOf(level), Count: games, Agent: policy, Series: series.View(), Outcomes: outcomes.Slice(i*size, size)}
		if err := device.Run(d, op); err != nil {
			return nil, err
		}
	}
	return device.Read[byte](d, outcomes)
}
