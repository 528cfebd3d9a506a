package search

import (
	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/env/packed"
)

const largestError = device.ErrorParts << 14

// Learner does a device.Learn for one board at a time. Its methods take the board's two afterstates,
// packed, and their two lessons.
type Learner struct {
	Value
	Schedule device.Schedule
}

// Assess works out the step for the afterstate that waits, and has the action's afterstate wait next.
func (l Learner) Assess(state game.State, action int, last device.Outcome, moves int64, afterstates []uint64, lessons []device.Lesson, tally *device.LessonTally) {
	copy(afterstates[len(afterstates)/2:], afterstates)
	lessons[1], lessons[0] = lessons[0], device.Lesson{MovesLeft: int32(l.level.Moves() - state.Moves - 1)}
	after, err := game.Restore(l.level, 0, 0, state).Afterstate(action)
	if err != nil {
		after = state
	} else if lessons[0].Due = 1; !l.plain {
		lessons[0].Status = int32(after.Status)
	}
	packed.LayoutOf(l.level).Pack(afterstates, after, nil)
	if lessons[1].Due == 0 {
		return
	}

	taught := l.taught(afterstates, lessons)
	estimate, target := l.ofAfterstate(taught), l.reward(int(last.Score-last.Certain))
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
	if taught.Status != game.Won {
		lessons[1].Step = int32(miss * rate / (1 << 26))
	}
	tally.Lessons++
	tally.ErrorSquares += miss / 256 * (miss / 256)
	tally.Value += estimate / part
}

// Teach adds the step that Assess found to the weights.
func (l Learner) Teach(afterstates []uint64, lessons []device.Lesson) {
	for image := int64(0); lessons[1].Step != 0 && image <= l.Schedule.Mirror; image++ {
		l.eachFeature(l.taught(afterstates, lessons), image == 1, func(index int, gain int32) { l.weights[index] += lessons[1].Step * gain })
	}
}

func (l Learner) taught(afterstates []uint64, lessons []device.Lesson) game.State {
	state, _ := packed.LayoutOf(l.level).Unpack(afterstates[len(afterstates)/2:])
	state.Moves, state.Status = l.level.Moves()-int(lessons[1].MovesLeft), game.Status(lessons[1].Status)
	return state
}
