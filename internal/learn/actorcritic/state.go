package actorcritic

import (
	"cmp"
	"fmt"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/format/tensorfile"
	"github.com/match3-sim/match3/internal/learn"
)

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

// Save puts the learner's whole state in a file. It refuses a state that has diverged.
func (l *Learner) Save(file *tensorfile.File) error {
	if _, err := l.losses(device.Read[device.PolicyTally]); err != nil {
		return err
	}
	return cmp.Or(l.SaveWeights(file, device.Buffer[device.TargetWeight]{}), learn.SaveRecords(file, l.records()...), l.count.Save(file))
}

// Restore takes the state that Save wrote, on any device, for the same settings.
func (l *Learner) Restore(file *tensorfile.File) error {
	if err := l.count.Restore(file); err != nil {
		return err
	}
	if l.count.Moves%l.settings.Rollout() != 0 {
		return fmt.Errorf("its %d moves are no whole number of rollouts", l.count.Moves)
	}
	err := cmp.Or(l.RestoreWeights(file, device.Buffer[device.TargetWeight]{}, l.count.Updates), learn.RestoreRecords(file, l.records()...))
	for _, a := range l.actors {
		err = cmp.Or(err, device.Write(a.device, a.games.Moves, uint64(l.count.Moves)))
		if l.crew != nil {
			err = cmp.Or(err, a.games.Renumber())
		}
	}
	if err != nil {
		return err
	}
	return l.compile()
}
