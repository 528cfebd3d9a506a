package agent

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/format/tensorfile"
	"github.com/match3-sim/match3/internal/learn/afterstate"
	"github.com/match3-sim/match3/internal/nn/model"
)

// The budget of a search, in sampled moves for each move that it plays.
const (
	DefaultBudget = 1536
	MaxBudget     = 100_000
)

// valued is the part of an agent that goes by the values of afterstates.
type valued struct {
	// model is nil for the shipped value where that fits, and the built-in one elsewhere.
	model    *afterstate.Model
	searches bool
	budget   int
}

func loadSearch(path string, named bool) (v *valued, err error) {
	switch v = (&valued{searches: true}); {
	case named && path == "":
		return nil, errors.New(`the agent "search:" needs a model file or a run folder after its colon`)
	case named:
		v.model, err = afterstate.Load(path)
	}
	return v, err
}

// loadModel reads a network or a learned value.
func (a *Agent) loadModel(path string) (err error) {
	a.model, err = model.Load(path)
	if other, ok := errors.AsType[tensorfile.KindError](err); ok && other.Kind == afterstate.Format.Name {
		a.valued = &valued{}
		a.valued.model, err = afterstate.Load(path)
	}
	return err
}

// on returns the learned value for a level, or nil for the built-in one.
func (v *valued) on(level *game.Level) (*afterstate.Model, error) {
	if v.model != nil {
		return v.model, v.model.Check(level)
	}
	if !level.Plain() {
		return nil, nil
	}
	shipped, err := afterstate.Classic()
	if err == nil && shipped.Check(level) == nil {
		return shipped, nil
	}
	return nil, err
}

func checkBudget(budget int) error {
	if budget < 0 || budget > MaxBudget {
		return fmt.Errorf("budget is %d; it must be from 1 to %d", budget, MaxBudget)
	}
	return nil
}

// withOptions returns a copy of the agent with the options that only searches use.
func (a *Agent) withOptions(options Options) *Agent {
	changed := *a
	if a.valued != nil {
		changed.valued = &valued{a.valued.model, a.valued.searches, options.Budget}
	}
	if a.tree != nil {
		changed.tree = &treeSearch{options.Budget, options.Threads}
	}
	return &changed
}

func (v *valued) sampledMoves() int {
	if !v.searches {
		return 1
	}
	return cmp.Or(v.budget, DefaultBudget)
}

// spend shares out the budget. Too few samples of a move would mislead, so a small one tries fewer moves.
func (v *valued) spend(level *game.Level) (budget device.Budget) {
	moves := int64(v.sampledMoves())
	if !level.HasGoals() {
		budget.Prior, budget.Blend = 3, 40
	}
	switch {
	case moves < 32:
		budget.Width, budget.Depth, budget.Samples = 2, 1, moves/2
	case moves < 192:
		budget.Width, budget.Depth, budget.Samples = 4, 1, moves/8
	case moves < 768:
		budget.Width, budget.Depth, budget.Samples = 8, 2, moves/48
	case level.HasGoals():
		budget.Width, budget.Depth, budget.Samples = 8, 3, moves/72
	default:
		budget.Width, budget.Depth, budget.Samples = 16, 2, moves/128
	}
	return budget
}

// boards returns a batch size that keeps one step short.
func (v *valued) boards(games, most int) int {
	return evenBatch(games, max(most/16, min(most, most*1024/v.sampledMoves())))
}

func (v *valued) search(d device.Device, env device.Env, idle device.Buffer[device.Idle]) device.Search {
	op := device.Search{Env: env, Budget: v.spend(env.Boards.Layout.Level), Idle: idle.View()}
	if learned, _ := v.on(env.Boards.Layout.Level); learned != nil { // Check has reported a failure.
		weights := device.Make[device.ValueWeight](d, len(learned.Weights))
		op.Weights = weights.View()
		_ = device.Write(d, weights, learned.Weights...) // Compile reports a failure.
	}
	return op
}
