package dqn

import (
	"cmp"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/format/tensorfile"
	"github.com/match3-sim/match3/internal/learn"
)

// records has, of the replay buffer, the filled part.
func (l *Learner) records() learn.Records {
	records, replay := l.games.Records(), l.games.Kept
	capacity := replay.Before.Count
	for name, b := range map[string]device.Span{"replay.before": replay.Before.Buffer.Span, "replay.after": replay.After.Buffer.Span, "replay.moves": replay.Moves.Span} {
		records.Buffers[name] = b.Slice(0, b.Size/capacity*min(l.count.Moves, capacity))
	}
	records.Buffers["tally.loss"] = l.lossTallies.Span
	return records
}

// Save puts the learner's whole state in a file. It refuses a state that has diverged.
func (l *Learner) Save(file *tensorfile.File) error {
	if _, err := total(device.Read[device.LossTally](l.device, l.lossTallies)); err != nil {
		return err
	}
	return cmp.Or(l.SaveWeights(file, l.target), learn.SaveRecords(file, l.records()), l.count.Save(file))
}

// Restore takes the state that Save wrote, on any device, for the same settings.
func (l *Learner) Restore(file *tensorfile.File) error {
	if err := l.count.Restore(file); err != nil {
		return err
	}
	return cmp.Or(
		l.RestoreWeights(file, l.target, l.count.Updates),
		learn.RestoreRecords(file, l.records()),
		device.Write(l.device, l.games.Moves, uint64(l.count.Moves)),
	)
}
