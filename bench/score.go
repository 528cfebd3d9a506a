package bench

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/match3-sim/match3/agent"
	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/learn/dqn"
	"github.com/match3-sim/match3/internal/nn/model"
)

// paperScore is the percentage above random play that Afrougheh and Roayaei Ardakany report on Classic.
const paperScore = 47.14

// Goal is a score for the fast preset to train to.
type Goal struct {
	// Target is a percentage above random play; 0 is the paper's 47.14, which is for Classic alone.
	Target float64
	// The model is evaluated on Games games (0 is 10,000) after each Every moves (0 is 250,000).
	Games, Every int
	// OnEvaluation, if set, is told of each.
	OnEvaluation func(Evaluation)
}

// Evaluation is a model's score at one point of training. Seconds leaves out the evaluations.
type Evaluation struct {
	Moves    int     `json:"moves"`
	Seconds  float64 `json:"seconds"`
	VsRandom float64 `json:"vs_random"`
}

// Score is the record of training toward a Goal.
type Score struct {
	Target float64 `json:"target"`
	Games  int     `json:"games"`
	// Seconds is that of the first evaluation to reach the Target, which is the last; nil if none did.
	Seconds     *float64     `json:"seconds"`
	Evaluations []Evaluation `json:"evaluations"`
}

func (g *Goal) check(level *game.Level) error {
	switch {
	case g == nil:
		return nil
	case !(g.Target >= 0) || math.IsInf(g.Target, 0):
		return fmt.Errorf("the target is %v; it must be a percentage above 0", g.Target)
	case g.Games < 0 || g.Every < 0:
		return errors.New("the games of an evaluation, and the moves between two, cannot be negative")
	case g.Target == 0 && !level.SameGame(game.Classic()):
		return fmt.Errorf("the paper's score is for classic; give a target for %s", level.Name())
	}
	return nil
}

func (r *runner) timeToScore(h hardware) error {
	if r.Goal == nil && (h.isCPU() || !r.level().SameGame(game.Classic())) {
		return nil
	}
	goal := *cmp.Or(r.Goal, &Goal{})
	score := &Score{Target: cmp.Or(goal.Target, paperScore), Games: cmp.Or(goal.Games, 10_000)}
	scratch, err := os.MkdirTemp("", "match3-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	d, err := h.open()
	if err != nil {
		return err
	}
	defer d.Close()

	var latest Evaluation
	began := time.Now()
	learner, err := dqn.New(d, r.settings)
	if err != nil {
		return err
	}
	every, burst := cmp.Or(goal.Every, 250_000), stepsBetweenWaits(d, r.settings)
	for ; score.Seconds == nil && latest.Moves < r.settings.Steps; began = time.Now() {
		for due := min((latest.Moves/every+1)*every, r.settings.Steps); learner.Moves() < due; {
			steps := min(burst, 1+(due-learner.Moves()-1)/r.settings.Boards)
			if err := cmp.Or(advance(learner, steps), d.Wait(), r.ctx.Err()); err != nil {
				return err
			}
		}
		latest.Moves, latest.Seconds = learner.Moves(), latest.Seconds+time.Since(began).Seconds()
		if latest.VsRandom, err = r.evaluate(learner, filepath.Join(scratch, model.FileName), h, score.Games); err != nil {
			return err
		}
		if score.Evaluations = append(score.Evaluations, latest); latest.VsRandom >= score.Target {
			score.Seconds = new(latest.Seconds)
		}
		if goal.OnEvaluation != nil {
			goal.OnEvaluation(latest)
		}
	}
	r.report(Result{
		Name: "time to score", Device: d.Name(), PerSecond: new(float64(latest.Moves) / latest.Seconds),
		Boards: new(r.settings.Boards), Score: score, Note: score.summary(),
	})
	return nil
}

// evaluate scores the model as match3 eval does, by way of a file.
func (r *runner) evaluate(learner *dqn.Learner, path string, h hardware, games int) (vsRandom float64, err error) {
	trained, err := learner.Model()
	if err != nil {
		return 0, err
	}
	if err := trained.Save(path, false); err != nil {
		return 0, err
	}
	player, err := agent.Load(path)
	if err != nil {
		return 0, err
	}
	results, err := agent.Evaluate(r.ctx, []*agent.Agent{player}, agent.Options{Level: r.level(), Seed: r.Seed, Games: games, Device: h.name, Threads: r.Threads})
	if err != nil {
		return 0, err
	}
	if results[0].VsRandom == nil {
		return 0, fmt.Errorf("random play scores nothing on %s, so no score is a percentage above it", r.level().Name())
	}
	return *results[0].VsRandom, nil
}

func (s *Score) summary() string {
	last := s.Evaluations[len(s.Evaluations)-1]
	best := slices.MaxFunc(s.Evaluations, func(a, b Evaluation) int { return cmp.Compare(a.VsRandom, b.VsRandom) })
	verdict := "reached"
	if s.Seconds == nil {
		verdict = "not reached"
	}
	return fmt.Sprintf("%+g%% %s in %.1f s and %d moves; the best was %+.2f%% on %d games", s.Target, verdict, last.Seconds, last.Moves, best.VsRandom, s.Games)
}
