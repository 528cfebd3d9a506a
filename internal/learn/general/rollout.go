package general

import (
	"context"
	"slices"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
)

// rollout is what some moves on every board have shown.
type rollout struct {
	comparisons []comparison
	// These count the games that ended and were won, and those that began and the value's chances in them.
	ended, won, begun, expected float64
}

// playRollout plays with the latest weights.
func (l *learner) playRollout(ctx context.Context) (*rollout, error) {
	trained, err := l.current()
	if err != nil {
		return nil, err
	}
	if err := device.Write(l.device, l.backup.Weights, trained.Rounded()...); err != nil {
		return nil, err
	}
	r := &rollout{}
	for range rolloutMoves {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := l.playMove(r); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// playMove plays one on every board. A board whose game ends before its rivals' goes on with another meanwhile.
func (l *learner) playMove(r *rollout) error {
	if err := l.move(); err != nil {
		return err
	}
	examples, err := device.Read[device.Example](l.device, l.backup.Examples)
	if err != nil {
		return err
	}
	outcomes, err := device.Read[device.Outcome](l.device, l.backup.Outcomes)
	if err != nil {
		return err
	}

	for board, outcome := range outcomes {
		own := examples[board*compared:][:compared]
		r.comparisons = append(r.comparisons, comparison{examples: own})
		rival := &l.groups[board/compared][board%compared]
		if rival.status == game.Playing {
			r.count(&own[0], outcome)
			rival.add(own, outcome.Status)
		}
	}

	var justDealt []int
	for i := range l.groups {
		if !l.groups[i].areOver() {
			continue
		}
		r.comparisons = append(r.comparisons, l.groups[i].comparisons()...)
		l.groups[i] = rivals{}
		last := slices.IndexFunc(outcomes[i*compared:], func(o device.Outcome) bool { return o.Status != game.Playing })
		justDealt = append(justDealt, i*compared+last)
	}
	return l.startRivals(justDealt)
}

func (r *rollout) count(best *device.Example, outcome device.Outcome) {
	if outcome.Status != game.Playing {
		r.ended++
	}
	if outcome.Status == game.Won {
		r.won++
	}
	if outcome.GameMoves == 1 {
		r.begun++
		r.expected += float64(asFraction(best.Chance))
	}
}

// startRivals copies each of some boards that have just been dealt onto the others of its group.
func (l *learner) startRivals(justDealt []int) error {
	env := l.backup.Env
	words, err := device.Read[uint64](l.device, env.Boards.Buffer)
	if err != nil {
		return err
	}
	progress, err := device.Read[device.Progress](l.device, env.Progress)
	if err != nil {
		return err
	}

	size := env.Boards.Layout.BoardWords()
	for _, dealt := range justDealt {
		first := dealt - dealt%compared
		for board := first; board < first+compared; board++ {
			copy(words[board*size:][:size], words[dealt*size:])
			// Each board keeps to its own series of games, and so has its own luck.
			progress[board] = device.Progress{Game: progress[board].Game + boards}
		}
	}

	if err := device.Write(l.device, env.Boards.Buffer, words...); err != nil {
		return err
	}
	return device.Write(l.device, env.Progress, progress...)
}
