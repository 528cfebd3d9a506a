package verify

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/env/packed"
	"github.com/match3-sim/match3/internal/learn/afterstate"
)

// Search learns afterstates for some steps and then previews and searches, with what was learned and
// without, on the reference and on each device. It returns each device's first difference or failure.
func Search(ctx context.Context, level *game.Level, seed uint64, batch Batch, budget device.Budget, reference device.Opener, devices []device.Opener) ([]error, error) {
	want, err := learnAndSearch(level, seed, batch, budget, reference)
	if err != nil {
		return nil, err
	}
	failures := make([]error, len(devices))
	for i, open := range devices {
		got, err := learnAndSearch(level, seed, batch, budget, open)
		for _, name := range slices.Sorted(maps.Keys(got)) {
			if err == nil {
				err = difference(name, got[name], want[name], len(want[name])/4)
			}
		}
		if err != nil {
			failures[i] = fmt.Errorf("on %s: %w", level.Name(), err)
		}
	}
	return failures, ctx.Err()
}

func learnAndSearch(level *game.Level, seed uint64, batch Batch, budget device.Budget, open device.Opener) (map[string][]byte, error) {
	d, err := open()
	if err != nil {
		return nil, err
	}
	defer d.Close()
	settings := afterstate.Defaults(level)
	settings.Seed, settings.Boards, settings.Steps = seed, batch.Boards, batch.Boards*batch.Steps
	learner, err := afterstate.New(d, settings)
	for err == nil && learner.Moves() < settings.Steps {
		err = learner.Step()
	}
	if err != nil {
		return nil, err
	}
	buffers := learner.State()
	for name, weights := range map[string]device.Span{"search with the built-in value": {}, "search with the learned value": buffers["weights"]} {
		env := device.NewEnv(d, level, batch.Boards)
		env.Boards.Buffer.Span, env.Progress.Span, buffers[name] = buffers["env.boards"], buffers["env.progress"], env.Actions.Span
		err = cmp.Or(err, device.Run(d, device.Search{Env: env, Budget: budget, Weights: device.View[device.ValueWeight]{Span: weights}}))
	}
	layout := packed.LayoutOf(level)
	previews := device.Preview{
		Boards: device.Boards{Layout: layout, Count: batch.Boards, Buffer: device.Buffer[device.BoardWord]{Span: buffers["env.boards"]}},
		Stride: 2 * device.PreviewCounts * layout.Area() * device.Lanes,
	}
	previews.Planes = device.Make[device.Activation](d, device.Tiles(batch.Boards)*previews.Stride)
	buffers["previews"], err = previews.Planes.Span, cmp.Or(err, device.Run(d, previews))
	seen := map[string][]byte{}
	for name, buffer := range buffers {
		seen[name] = make([]byte, buffer.Size)
		err = cmp.Or(err, d.Download(seen[name], buffer))
	}
	planes := device.Cast[float32](seen["previews"])
	for i, value := range planes {
		if value == 0 {
			planes[i] = 0 // Its sign is of no account.
		}
	}
	return seen, err
}

// searchLevels reports Search over all the levels, once for each device.
func searchLevels(ctx context.Context, levels []*game.Level, seed uint64, reference device.Opener, devices []device.Opener, names []string, report func(Check)) error {
	failures := make([]error, len(devices))
	for _, level := range levels {
		found, err := Search(ctx, level, seed, Batch{2, 8}, device.Budget{Samples: 1, Width: 3, Depth: 2, Prior: 1, Blend: 40}, reference, devices)
		if err != nil {
			return err
		}
		for i := range failures {
			failures[i] = cmp.Or(failures[i], found[i])
		}
	}
	for i, failure := range failures {
		report(newCheck("afterstates and search", names[i], fmt.Sprintf("weights and moves agree on %d levels", len(levels)), failure))
	}
	return nil
}
