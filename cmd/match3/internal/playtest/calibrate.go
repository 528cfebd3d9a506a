package playtest

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/gonum/floats"

	"github.com/match3-sim/match3/internal/stats"
)

const (
	// With fewer levels, one held out would be predicted from a single other.
	minCalibrationLevels = 3
	// mixSteps is the number of mixes tried between two neighboring skills.
	mixSteps = 100
)

// Calibration is the mix of two neighboring skills that comes closest to some players' win rates.
type Calibration struct {
	Levels        int     `json:"levels"`
	Weaker        string  `json:"weaker_skill"`
	Stronger      string  `json:"stronger_skill"`
	StrongerShare float64 `json:"stronger_share"`
	// The errors are mean absolute differences in win rate. HeldOutError predicts each level from a
	// fit to the others, and BaselineError from the players' mean over the others.
	FitError      float64        `json:"fit_error"`
	HeldOutError  stats.Estimate `json:"held_out_error"`
	BaselineError float64        `json:"baseline_error"`
	Notes         []string       `json:"notes"`
}

// Fitted is a level at the calibrated skill. Players and HeldOut are nil if the players' file lacks it.
type Fitted struct {
	WinRate     float64  `json:"win_rate"`
	TargetLimit *float64 `json:"target_limit"`
	Players     *float64 `json:"players_win_rate"`
	HeldOut     *float64 `json:"held_out_win_rate"`
}

// Observed is the players' win rates on the levels of a Plan.
type Observed struct {
	// levels indexes the plan's, in order.
	levels []int
	rates  []float64
	notes  []string
}

// Match finds the players' levels in a plan, and refuses what could not be fitted. It needs no games.
func (p *Players) Match(plan Plan) (*Observed, error) {
	if len(plan.Skills) < 2 {
		return nil, errors.New("a calibration needs at least two skills")
	}
	find := levelFinder(plan.Levels)
	rows := map[int]playersRate{} // by the level's index in the plan
	var unknown []string
	for _, row := range p.rates {
		found := find(row.level)
		if len(found) > 1 {
			return nil, fmt.Errorf("%s: line %d: %q could be %s or %s; name the level by its path",
				p.path, row.line, row.level, plan.Levels[found[0]].Source, plan.Levels[found[1]].Source)
		}
		if len(found) == 0 || !plan.Levels[found[0]].Level.HasGoals() {
			unknown = append(unknown, fmt.Sprintf("%.40q", row.level))
			continue
		}
		if earlier, repeated := rows[found[0]]; repeated {
			return nil, fmt.Errorf("%s: lines %d and %d are both of the level %q; keep one", p.path, earlier.line, row.line, row.level)
		}
		rows[found[0]] = row
	}

	o := &Observed{notes: slices.Clone(p.notes)}
	for level := range plan.Levels {
		if row, ok := rows[level]; ok {
			o.levels = append(o.levels, level)
			o.rates = append(o.rates, row.rate)
		}
	}
	if len(o.levels) < minCalibrationLevels {
		problem := fmt.Sprintf("%s has win rates for %d of the tested levels with goals, and a calibration needs %d",
			p.path, len(o.levels), minCalibrationLevels)
		if unknown != nil {
			problem += "; it also names " + few(unknown)
		}
		return nil, errors.New(problem)
	}
	if unknown != nil {
		o.notes = append(o.notes, "Left out, as no tested level with goals has the name: "+few(unknown)+".")
	}
	return o, nil
}

// levelFinder looks a level up by its path, or else its name, or else its file's name.
func levelFinder(entries []Entry) func(name string) []int {
	key := func(name string) string {
		name = strings.Join(strings.Fields(name), " ")
		// An apostrophe in front is what keeps a spreadsheet from reading a name as a formula.
		name = strings.TrimPrefix(name, "'")
		return strings.ToLower(norm.NFC.String(name))
	}
	indexes := []map[string][]int{{}, {}, {}, {}}
	for i, entry := range entries {
		file := filepath.Base(entry.Source)
		stem := strings.TrimSuffix(file, filepath.Ext(file))
		for j, name := range []string{entry.Source, entry.Level.Name(), file, stem} {
			indexes[j][key(name)] = append(indexes[j][key(name)], i)
		}
	}
	return func(name string) []int {
		for _, index := range indexes {
			if found := index[key(name)]; found != nil {
				return found
			}
		}
		return nil
	}
}

// mix is a point on the scale of skills, in mixSteps from the weakest.
type mix int

func (m mix) neighbors(skills int) (weaker int, strongerShare float64) {
	weaker = min(int(m)/mixSteps, skills-2)
	return weaker, float64(int(m)-weaker*mixSteps) / mixSteps
}

func (m mix) winRate(level LevelReport, moves int) float64 {
	weaker, share := m.neighbors(len(level.Results))
	low := level.Results[weaker].Curve.Value[moves-1]
	high := level.Results[weaker+1].Curve.Value[moves-1]
	return low + share*(high-low)
}

// Calibrate fits the skill by least squares, and predicts every level with it.
func (r *Report) Calibrate(o *Observed) {
	// 1. The squared error of every mix, on each level and in total.
	count := len(o.levels)
	strongest := mix((len(r.Skills) - 1) * mixSteps)
	squares := make([][]float64, count)
	total := make([]float64, strongest+1)
	for i, index := range o.levels {
		for m := range strongest + 1 {
			miss := m.winRate(r.Levels[index], r.Levels[index].Moves) - o.rates[i]
			squares[i] = append(squares[i], miss*miss)
		}
		floats.Add(total, squares[i])
	}

	// 2. The best mix predicts all levels.
	best := mix(floats.MinIdx(total))
	for i, level := range r.Levels {
		if len(level.Goals) > 0 {
			curve := make([]float64, level.Longest)
			for moves := range curve {
				curve[moves] = best.winRate(level, moves+1)
			}
			r.Levels[i].Fitted = &Fitted{WinRate: curve[level.Moves-1], TargetLimit: firstReaching(curve, r.TargetWinRate)}
		}
	}

	// 3. Each of the players' levels is predicted again without its own figure.
	weaker, share := best.neighbors(len(r.Skills))
	c := &Calibration{Levels: count, Weaker: r.Skills[weaker].Name, Stronger: r.Skills[weaker+1].Name, StrongerShare: share}
	heldOutErrors := make([]float64, count)
	othersTotal := make([]float64, len(total))
	for i, index := range o.levels {
		level, players := r.Levels[index], o.rates[i]
		floats.SubTo(othersTotal, total, squares[i])
		bestOnOthers := mix(floats.MinIdx(othersTotal))
		heldOut := bestOnOthers.winRate(level, level.Moves)
		othersMean := (floats.Sum(o.rates) - players) / float64(count-1)

		level.Fitted.Players = &players
		level.Fitted.HeldOut = &heldOut
		heldOutErrors[i] = math.Abs(heldOut - players)
		c.FitError += math.Abs(level.Fitted.WinRate-players) / float64(count)
		c.BaselineError += math.Abs(othersMean-players) / float64(count)
	}
	meanError := stats.MeanOf(heldOutErrors).Map(func(x float64) float64 { return min(max(x, 0), 1) })
	if meanError.Low == nil { // The report gives this figure an interval even where all errors are equal.
		meanError.Low, meanError.High = meanError.Value, meanError.Value
	}
	c.HeldOutError = *meanError

	c.Notes = append([]string{}, o.notes...)
	if best == 0 || best == strongest {
		c.Notes = append(c.Notes, "The fit is at the end of the scale: the players may be beyond the skills that were played.")
	}
	if *meanError.Value >= c.BaselineError {
		c.Notes = append(c.Notes, "The fit predicts no better than the players' mean does. Do not rely on it.")
	}
	r.Calibration = c
	r.Note = "The skills are simulated, not fitted to people. Only the fitted figures rest on the players' file."
}
