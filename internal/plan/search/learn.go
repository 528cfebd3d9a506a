package search

import (
	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/env/packed"
)

const largestError = device.ErrorParts << 14

// Learner does a device.TDUpdate for one board at a time. Its methods take the board's two afterstates,
// packed, and their two steps.
type Learner struct {
	Value
	Schedule device.TDSchedule
}

// FindStep works out the step for the afterstate that waits, and has the action's afterstate wait next.
func (l Learner) FindStep(state game.State, action int, last device.Outcome, moves int64, afterstates []uint64, steps []device.TDStep, tally *device.TDTally) {
	copy(afterstates[len(afterstates)/2:], afterstates)
	steps[1], steps[0] = steps[0], device.TDStep{MovesLeft: int32(l.level.Moves() - state.Moves - 1)}
	after, err := game.Restore(l.level, 0, 0, state).Afterstate(action)
	if err != nil {
		after = state
	} else if steps[0].Due = 1; !l.plain {
		steps[0].Status = int32(after.Status)
	}
	packed.LayoutOf(l.level).Pack(afterstates, after, nil)
	if steps[1].Due == 0 {
		return
	}

	updated := l.updated(afterstates, steps)
	estimate, target := l.ofAfterstate(updated), l.reward(int(last.Score-last.Certain))
	switch {
	case last.Status == game.Playing:
		target += (l.reward(after.Score-state.Score) + l.ofAfterstate(after)) * l.Schedule.Discount / (1 << 16)
	case last.Status == game.Won:
		target += sureWin
		tally.Returns++
	case !l.level.HasGoals():
		tally.Returns += int64(last.GameScore)
	}
	if last.Status != game.Playing {
		tally.Games++
	}

	part := int64(pieceWorth * point / device.ErrorParts)
	if l.level.HasGoals() {
		part = sureWin / device.ErrorParts
	}
	miss := min(max((target-estimate)/part, -largestError), largestError)
	rate := l.Schedule.Rate * ((l.Schedule.Span - moves) << 16 / l.Schedule.Span) >> 16
	if updated.Status != game.Won {
		steps[1].Step = int32(miss * rate / (1 << 26))
	}
	tally.Updates++
	tally.ErrorSquares += miss / 256 * (miss / 256)
	tally.Value += estimate / part
}

// ApplyStep adds the step that FindStep found to the weights.
func (l Learner) ApplyStep(afterstates []uint64, steps []device.TDStep) {
	for image := int64(0); steps[1].Step != 0 && image <= l.Schedule.Mirror; image++ {
		l.eachFeature(l.updated(afterstates, steps), image == 1, func(index int, gain int32) { l.weights[index] += steps[1].Step * gain })
	}
}

func (l Learner) updated(afterstates []uint64, steps []device.TDStep) game.State {
	state, _ := packed.LayoutOf(l.level).Unpack(afterstates[len(afterstates)/2:])
	state.Moves, state.Status = l.level.Moves()-int(steps[1].MovesLeft), game.Status(steps[1].Status)
	return state
}
