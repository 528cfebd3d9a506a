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
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/learn/algorithms"
	"github.com/match3-sim/match3/internal/nn/model"
)

// paperScore is the percentage above random play that Afrougheh and Roayaei Ardakany report on Classic.
const paperScore = 47.14

// The names of the rows that have a Score.
const (
	dqnRow   = "time to score"
	quickRow = "quick time to score"
)

// Goal is a score for PPO's quick preset and DQN's fast preset to train to.
type Goal struct {
	// Target is a percentage above random play; 0 is the paper's 47.14, which is for Classic alone.
	Target float64
	// The model is evaluated on Games games (0 is 10,000) after each Every moves (0 is 20,000 for
	// the quick preset, and 250,000 for the DQN).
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
	case g.Target < 0 || math.IsNaN(g.Target) || math.IsInf(g.Target, 0):
		return fmt.Errorf("the target is %v; it must be a percentage above 0", g.Target)
	case g.Games < 0 || g.Every < 0:
		return errors.New("the games of an evaluation, and the moves between two, cannot be negative")
	case g.Target == 0 && !level.SameGame(game.Classic()):
		return fmt.Errorf("the paper's score is for classic; give a target for %s", level.Name())
	}
	return nil
}

func (r *runner) quickToScore(h hardware) error { return r.timeToScore(h, quickRow, r.quick, 20_000) }
func (r *runner) dqnToScore(h hardware) error   { return r.timeToScore(h, dqnRow, r.fast, 250_000) }

// timeToScore trains until the goal is reached or the preset ends, and reports a row of this name.
func (r *runner) timeToScore(h hardware, name string, settings learn.Settings, defaultEvery int) error {
	var goal Goal
	switch {
	case r.goal() != nil:
		goal = *r.goal()
	case h.isCPU() || !r.level().SameGame(game.Classic()):
		return nil
	}
	goal.Target = cmp.Or(goal.Target, paperScore)
	goal.Games = cmp.Or(goal.Games, 10_000)
	goal.Every = cmp.Or(goal.Every, defaultEvery)

	d, err := h.open()
	if err != nil {
		return err
	}
	defer d.Close()
	score, err := r.trainToGoal(d, h.name, settings, goal)
	if err != nil {
		return err
	}
	last := score.Evaluations[len(score.Evaluations)-1]
	r.report(Result{
		Name:      name,
		Device:    d.Name(),
		PerSecond: new(float64(last.Moves) / last.Seconds),
		Boards:    new(settings.Boards),
		Score:     score,
		Note:      score.summary(),
	})
	return nil
}

// trainToGoal times the learner's setup and its training, and stops the clock for the evaluations.
func (r *runner) trainToGoal(d device.Device, deviceName string, settings learn.Settings, goal Goal) (*Score, error) {
	began := time.Now()
	learner, err := algorithms.Of(settings).New(d, settings)
	if err != nil {
		return nil, err
	}
	score := &Score{Target: goal.Target, Games: goal.Games}
	seconds := 0.0
	for score.Seconds == nil && learner.Moves() < settings.Steps {
		due := min((learner.Moves()/goal.Every+1)*goal.Every, settings.Steps)
		if err := r.trainAndWait(d, learner, due, movesBetweenWaits(d, settings)); err != nil {
			return nil, err
		}
		seconds += time.Since(began).Seconds()

		vsRandom, err := r.evaluate(learner, deviceName, goal.Games)
		if err != nil {
			return nil, err
		}
		evaluation := Evaluation{Moves: learner.Moves(), Seconds: seconds, VsRandom: vsRandom}
		score.Evaluations = append(score.Evaluations, evaluation)
		if vsRandom >= goal.Target {
			score.Seconds = new(seconds)
		}
		if goal.OnEvaluation != nil {
			goal.OnEvaluation(evaluation)
		}
		began = time.Now()
	}
	return score, nil
}

// trainAndWait trains up to a number of moves, and waits for the device after each burst of them.
func (r *runner) trainAndWait(d device.Device, learner learn.Learner, moves, burst int) error {
	for learner.Moves() < moves {
		if err := trainUntil(learner, min(learner.Moves()+burst, moves)); err != nil {
			return err
		}
		if err := d.Wait(); err != nil {
			return err
		}
		if err := r.ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// evaluate scores the model as match3 eval does, by way of a file.
func (r *runner) evaluate(learner learn.Learner, deviceName string, games int) (vsRandom float64, err error) {
	scratch, err := os.MkdirTemp("", "match3-bench-")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	path := filepath.Join(scratch, model.FileName)
	if err := learner.SaveModel(path, "", false); err != nil {
		return 0, err
	}
	player, err := agent.Load(path)
	if err != nil {
		return 0, err
	}
	options := agent.Options{Level: r.level(), Seed: r.Seed, Games: games, Device: deviceName, Threads: r.Threads}
	results, err := agent.Evaluate(r.ctx, []*agent.Agent{player}, options)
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
