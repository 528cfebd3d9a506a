package general

import (
	"slices"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
)

const lambda = 0.7

// rivals are games that began with the same board, and have each had their own luck since. They drift much
// further apart than the moves of one board do, and so show what progress is worth in the long run.
type rivals [compared]episode

// episode is the afterstates that one game has been through.
type episode struct {
	played []device.Example
	status game.Status
}

// add takes the examples of a move, and how it ended.
func (e *episode) add(examples []device.Example, status game.Status) {
	played := slices.IndexFunc(examples, func(example device.Example) bool { return example.Played == 1 })
	if played >= 0 {
		e.played = append(e.played, examples[played])
	}
	e.status = status
}

// setReturns makes each afterstate's target its λ-return.
func (e *episode) setReturns() {
	lambdaReturn := 0.0
	if e.status == game.Won {
		lambdaReturn = device.SureWin
	}
	for i := len(e.played) - 1; i >= 0; i-- {
		e.played[i].Target = int32(lambdaReturn)
		lambdaReturn = (1-lambda)*float64(e.played[i].Chance) + lambda*lambdaReturn
	}
}

func (r *rivals) areOver() bool {
	return !slices.ContainsFunc(r[:], func(e episode) bool { return e.status == game.Playing })
}

// comparisons has one for each move number of games that are over.
func (r *rivals) comparisons() (all []comparison) {
	for place := range r {
		r[place].setReturns()
		for move, example := range r[place].played {
			if move == len(all) {
				all = append(all, comparison{examples: make([]device.Example, compared), ofRivals: true})
			}
			all[move].examples[place] = example
		}
	}
	return all
}
