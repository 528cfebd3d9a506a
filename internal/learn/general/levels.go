package general

import (
	"context"
	"errors"
	"slices"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/chance"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu"
	"github.com/match3-sim/match3/internal/levelgen"
	"github.com/match3-sim/match3/internal/plan/agents"
	"github.com/match3-sim/match3/internal/plan/skills"
)

// style is one sort of generated level, with its share of those that the value learns from.
type style struct {
	percent                int
	mechanics              []string
	perLevel, size, colors levelgen.Range
	fewestMoves            int
	// deadly passes over the levels whose bombs end no trial game, since most bombs are no threat.
	deadly bool
}

// The last three styles are like the later levels of commercial games, where few colors set off long
// cascades against thick obstacles.
var styles = []style{
	{
		percent: 14, mechanics: []string{"minefield", "jelly", "holes", "locks", "frosting"}, fewestMoves: 10, deadly: true,
		perLevel: levelgen.Range{4, 5}, size: levelgen.Range{8, 9}, colors: levelgen.Range{5, 6},
	},
	{
		percent: 7, mechanics: []string{"minefield", "rubble", "holes", "carpet", "harvest", "collect", "conveyors"}, fewestMoves: 10, deadly: true,
		perLevel: levelgen.Range{4, 6}, size: levelgen.Range{7, 9}, colors: levelgen.Range{4, 5},
	},
	{
		percent: 5, mechanics: []string{"basic"}, fewestMoves: 10,
		perLevel: levelgen.Range{2, 6}, size: levelgen.Range{7, 9}, colors: levelgen.Range{4, 6},
	},
	{
		percent: 14, mechanics: []string{"all"}, fewestMoves: 8,
		perLevel: levelgen.Range{2, 5}, size: levelgen.Range{6, 10}, colors: levelgen.Range{4, 6},
	},
	{
		percent: 6, mechanics: []string{"orders", "holes", "frosting", "cannons", "hail", "shells"}, fewestMoves: 10,
		perLevel: levelgen.Range{1, 4}, size: levelgen.Range{8, 9}, colors: levelgen.Range{4, 5},
	},
	{
		percent: 20, mechanics: []string{"crowded", "holes", "jelly", "portals", "conveyors", "cakes", "fountains", "fish"}, fewestMoves: 14,
		perLevel: levelgen.Range{4, 8}, size: levelgen.Range{9, 9}, colors: levelgen.Range{4, 5},
	},
	{
		percent: 18, mechanics: []string{"rubble", "wraps", "islands", "curls", "conveyors", "cannons", "hail", "carpet", "harvest", "quarry"}, fewestMoves: 14,
		perLevel: levelgen.Range{5, 8}, size: levelgen.Range{9, 9}, colors: levelgen.Range{4, 4},
	},
	{
		percent: 16, mechanics: []string{"rubble", "wraps", "holes", "portals", "walls", "conveyors", "cannons", "mixers", "carpet", "harvest"}, fewestMoves: 14,
		perLevel: levelgen.Range{5, 8}, size: levelgen.Range{8, 9}, colors: levelgen.Range{4, 5},
	},
}

// A level that is always won or always lost teaches little. So the built-in value plays each one a few times
// with moves to spare, and the level gets somewhat fewer moves than those games took.
const (
	trialGames = 4
	trialMoves = 90
	mostMoves  = 45
)

// These are the percentages of those moves that a level may get. Search wins with fewer than the value alone does.
var (
	MovesForTraining = levelgen.Range{45, 100}
	MovesForSearch   = levelgen.Range{35, 85}
)

var errEnough = errors.New("there are enough levels")

// Levels returns about `count` levels of all the styles, each with some percentage of the moves that it takes.
func Levels(ctx context.Context, split levelgen.Split, seed uint64, percent levelgen.Range, count, threads int) (levels []*game.Level, err error) {
	for _, s := range styles {
		options := levelgen.Defaults()
		options.Split = split
		options.Seed = seed
		options.Count = levelgen.MaxCount
		options.Threads = threads
		options.Mechanics = s.mechanics
		options.PerLevel = s.perLevel
		options.Rows = s.size
		options.Cols = s.size
		options.Colors = s.colors
		options.Moves = levelgen.Range{s.fewestMoves, 200}

		enough := len(levels) + max(count*s.percent/100, 1)
		err := levelgen.Generate(ctx, options, func(generated levelgen.Level) error {
			draws := chance.New(seed, chance.Level, uint64(len(levels)), 1)
			level, err := s.tighten(ctx, generated, percent[0]+draws.Below(percent[1]-percent[0]+1))
			if level != nil {
				levels = append(levels, level)
			}
			if len(levels) == enough {
				return errEnough
			}
			return err
		})
		if !errors.Is(err, errEnough) {
			return nil, err
		}
	}
	return levels, nil
}

// tighten gives a level a percentage of the moves that it takes, or returns nil if the style has no use for it.
func (s style) tighten(ctx context.Context, generated levelgen.Level, percent int) (*game.Level, error) {
	generous, err := generated.WithMoves(trialMoves)
	if err != nil {
		return nil, err
	}
	processor := cpu.New(cpu.Options{Threads: 1})
	defer processor.Close()
	batch, err := skills.NewBatch(processor, generous, trialGames)
	if err != nil {
		return nil, err
	}
	games := make([]skills.Attempt, trialGames)
	player := skills.Player{Name: agents.BuiltinValue, Agent: agents.FixedSearch{Samples: 0}}
	if err := batch.Play(ctx, player, device.Series{}, games); err != nil {
		return nil, err
	}

	if s.deadly && !slices.ContainsFunc(games, func(g skills.Attempt) bool { return g.Status == game.Bomb }) {
		return nil, nil
	}
	wins := slices.DeleteFunc(games, func(g skills.Attempt) bool { return g.Status != game.Won })
	total := 0
	for _, g := range wins {
		total += g.Moves
	}
	moves := total * percent / (100 * max(len(wins), 1))
	if moves < s.fewestMoves || moves > mostMoves {
		return nil, nil
	}
	return generated.WithMoves(moves)
}
