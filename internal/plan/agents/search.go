package agents

import (
	"cmp"
	"context"
	"strings"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	reference "github.com/match3-sim/match3/internal/plan/search"
	"github.com/match3-sim/match3/internal/plan/valuefile"
)

// DefaultSearchBudget is the number of moves that search samples for each one that it plays.
const DefaultSearchBudget = 1536

// plainMargin is about 1.5 standard deviations of the difference between two moves in one future of Classic.
const plainMargin = 14 * reference.LearnedPiece

// generalMargin is the same for the general value, in a close game.
const generalMargin = 3 * device.SureWin / 10

// BuiltinValue stands in place of a model for the value that was set by hand, as in search:builtin.
const BuiltinValue = "builtin"

// search compares the best afterstates over sampled refills, on the device.
type search struct {
	// value is nil for the level's default value, or if builtin is set.
	value   *valuefile.Model
	builtin bool
}

// SearchWith returns the search agent with a learned value.
func SearchWith(value *valuefile.Model) Agent { return search{value: value} }

func loadSearch(models Models, path string) (Agent, error) {
	if strings.EqualFold(path, BuiltinValue) {
		return search{builtin: true}, nil
	}
	value, err := models.Value(path)
	if err != nil {
		return nil, err
	}
	return SearchWith(value), nil
}

// valueFor returns the learned value for a level, or nil for the built-in one.
func (s search) valueFor(level *game.Level) (*valuefile.Model, error) {
	if s.value != nil {
		return s.value, s.value.Check(level)
	}
	if s.builtin {
		return nil, nil
	}
	return valuefile.Default(level)
}

func (s search) Check(level *game.Level) error {
	_, err := s.valueFor(level)
	return err
}

// BatchSize shrinks as the budget grows, to keep one step short.
func (search) BatchSize(games, most int, options Options) int {
	const fullBatchBudget, fewestBoards = 1024, 16
	boards := most * fullBatchBudget / cmp.Or(options.Budget, DefaultSearchBudget)
	return evenBatch(games, min(most, max(boards, fewestBoards)))
}

func (s search) NewChooser(d device.Device, env device.Env, options Options) (Chooser, error) {
	level := env.Boards.Layout.Level
	value, err := s.valueFor(level)
	if err != nil {
		return nil, err
	}
	moves := int64(cmp.Or(options.Budget, DefaultSearchBudget))
	hasPlainMargin := level.Plain() && value != nil
	budget := splitBudget(level, moves, hasPlainMargin)
	if hasPlainMargin {
		budget.Margin = plainMargin
		// The margin leaves close decisions enough futures to trust their later moves more.
		budget.Blend = 25
	}
	if value != nil && value.Network != nil {
		budget = forGeneralValue(budget, moves)
	}
	return newSearchChooser(d, env, budget, value)
}

// splitBudget shares some sampled moves out over width, depth and samples. Too few samples of a move
// would mislead, so a small budget tries fewer moves. So does a plain level's margin, which drops moves
// for good after their first samples.
func splitBudget(level *game.Level, moves int64, hasPlainMargin bool) device.Budget {
	var budget device.Budget
	switch {
	case moves < 32:
		budget = device.Budget{Width: 2, Depth: 1, Samples: moves / 2}
	case moves < 192:
		budget = device.Budget{Width: 4, Depth: 1, Samples: moves / 8}
	case moves < 768 || hasPlainMargin:
		budget = device.Budget{Width: 8, Depth: 2, Samples: moves / 48}
	case level.HasGoals():
		budget = device.Budget{Width: 8, Depth: 3, Samples: moves / 72}
	default:
		budget = device.Budget{Width: 16, Depth: 2, Samples: moves / 128}
	}
	if !level.HasGoals() {
		budget.Prior = 3
		budget.Blend = 40
	}
	return budget
}

// forGeneralValue trusts that value beside the futures, and early in them. Still more futures gain next to
// nothing, so a large budget makes them longer, and can afford to trust their noisier ends.
func forGeneralValue(budget device.Budget, moves int64) device.Budget {
	budget.Prior = 2
	budget.Blend = 40
	budget.Margin = generalMargin
	if moves >= 2048 {
		budget.Depth = 4
		budget.Samples = moves / 96
		budget.Blend = 15
		budget.Margin = generalMargin * 4 / 3
	}
	return budget
}

// FixedSearch searches with the built-in value and with this budget, whatever the Options say.
type FixedSearch device.Budget

// Check accepts every level.
func (FixedSearch) Check(*game.Level) error { return nil }

// BatchSize fills the device.
func (FixedSearch) BatchSize(games, most int, _ Options) int { return evenBatch(games, most) }

// NewChooser uploads no weights.
func (s FixedSearch) NewChooser(d device.Device, env device.Env, _ Options) (Chooser, error) {
	return newSearchChooser(d, env, device.Budget(s), nil)
}

// LearnedSearch is like FixedSearch, but has the level's default value.
type LearnedSearch device.Budget

// Check accepts every level.
func (LearnedSearch) Check(*game.Level) error { return nil }

// BatchSize fills the device.
func (LearnedSearch) BatchSize(games, most int, _ Options) int { return evenBatch(games, most) }

// NewChooser uploads the value.
func (s LearnedSearch) NewChooser(d device.Device, env device.Env, _ Options) (Chooser, error) {
	value, err := valuefile.Default(env.Boards.Layout.Level)
	if err != nil {
		return nil, err
	}
	return newSearchChooser(d, env, device.Budget(s), value)
}

// bestAfterstate plays the move whose afterstate a learned value rates highest. It samples nothing.
type bestAfterstate struct{ value *valuefile.Model }

func loadBestAfterstate(models Models, path string) (Agent, error) {
	value, err := models.Value(path)
	if err != nil {
		return nil, err
	}
	return bestAfterstate{value}, nil
}

func (b bestAfterstate) Check(level *game.Level) error { return b.value.Check(level) }

func (bestAfterstate) BatchSize(games, most int, _ Options) int { return evenBatch(games, most) }

func (b bestAfterstate) NewChooser(d device.Device, env device.Env, _ Options) (Chooser, error) {
	return newSearchChooser(d, env, device.Budget{Samples: 0}, b.value)
}

// searchChooser runs a device.Search, and spares it the idle boards.
type searchChooser struct {
	device device.Device
	search device.Search
	idle   device.Buffer[device.Idle]
}

// newSearchChooser takes nil for the built-in value.
func newSearchChooser(d device.Device, env device.Env, budget device.Budget, value *valuefile.Model) (Chooser, error) {
	idle := device.Make[device.Idle](d, env.Boards.Count)
	op := device.Search{Env: env, Budget: budget, Idle: idle.View()}
	if value != nil {
		weights := device.Make[device.ValueWeight](d, len(value.Weights))
		op.Weights = weights.View()
		if err := device.Write(d, weights, value.Weights...); err != nil {
			return nil, err
		}
	}
	return searchChooser{d, op, idle}, nil
}

func (c searchChooser) Prepare(_ context.Context, idle []bool) error {
	return device.Write(c.device, c.idle, idle...)
}

func (c searchChooser) Ops() []device.Op { return []device.Op{c.search} }
