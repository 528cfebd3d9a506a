package dqn

import (
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/format/tensorfile"
	"github.com/match3-sim/match3/internal/learn"
)

// Save implements learn.Learner.
func (l *Learner) Save(file *tensorfile.File) error {
	if _, err := l.sumLosses(); err != nil {
		return err
	}
	if err := l.SaveWeights(file, l.target); err != nil {
		return err
	}
	if err := learn.SaveRecords(file, l.records()); err != nil {
		return err
	}
	return l.counts.Save(file)
}

// Restore implements learn.Learner.
func (l *Learner) Restore(file *tensorfile.File) error {
	// The counts come first, since they tell how full the replay buffer is.
	if err := l.counts.Restore(file); err != nil {
		return err
	}
	if err := l.RestoreWeights(file, l.target, l.counts.Updates); err != nil {
		return err
	}
	if err := learn.RestoreRecords(file, l.records()); err != nil {
		return err
	}
	return device.Write(l.device, l.games.Moves, uint64(l.counts.Moves))
}

// records has only the filled part of the replay buffer.
func (l *Learner) records() learn.Records {
	replay := l.games.Transitions
	capacity := replay.Before.Count
	filled := func(buffer device.Span) device.Span {
		return buffer.Slice(0, buffer.Size/capacity*min(l.counts.Moves, capacity))
	}
	records := l.games.Records()
	records.Buffers["replay.before"] = filled(replay.Before.Buffer.Span)
	records.Buffers["replay.after"] = filled(replay.After.Buffer.Span)
	records.Buffers["replay.moves"] = filled(replay.Moves.Span)
	records.Buffers["tally.loss"] = l.lossTallies.Span
	return records
}
