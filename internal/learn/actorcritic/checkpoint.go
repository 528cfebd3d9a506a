package actorcritic

import (
	"fmt"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/format/tensorfile"
	"github.com/match3-sim/match3/internal/learn"
)

// Save implements learn.Learner.
func (l *Learner) Save(file *tensorfile.File) error {
	if _, err := l.sumLosses(); err != nil {
		return err
	}
	if err := l.SaveWeights(file, noTarget); err != nil {
		return err
	}
	if err := learn.SaveRecords(file, l.records()...); err != nil {
		return err
	}
	return l.counts.Save(file)
}

// Restore implements learn.Learner.
func (l *Learner) Restore(file *tensorfile.File) error {
	if err := l.counts.Restore(file); err != nil {
		return err
	}
	if l.counts.Moves%l.rolloutMoves != 0 {
		return fmt.Errorf("its %d moves are no whole number of rollouts", l.counts.Moves)
	}
	if err := l.RestoreWeights(file, noTarget, l.counts.Updates); err != nil {
		return err
	}
	if err := learn.RestoreRecords(file, l.records()...); err != nil {
		return err
	}
	for _, a := range l.actors {
		if err := device.Write(a.device, a.games.Moves, uint64(l.counts.Moves)); err != nil {
			return err
		}
		if l.workers != nil {
			if err := a.games.Renumber(); err != nil {
				return err
			}
		}
	}
	return l.compileUpdate()
}

// records has no rollout, since a step ends with nothing left to learn from it.
func (l *Learner) records() []learn.Records {
	var parts []learn.Records
	for _, a := range l.actors {
		records := a.games.Records()
		records.Buffers["tally.loss"] = a.tallies.Span
		parts = append(parts, records)
	}
	return parts
}
