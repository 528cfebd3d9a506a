package afterstate

import (
	"fmt"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/format/tensorfile"
)

// State lists the buffers that are the learner's whole state, by their names in a checkpoint.
func (l *Learner) State() map[string]device.Span {
	return map[string]device.Span{
		"weights": l.learn.Weights.Span, "moves": l.learn.Moves.Span, "afterstates": l.learn.Afterstates.Span, "lessons": l.learn.Steps.Span, "tallies": l.learn.Tallies.Span,
		"env.boards": l.learn.Boards.Buffer.Span, "env.progress": l.learn.Progress.Span, "env.outcomes": l.learn.Outcomes.Span,
	}
}

// Save puts the state in a file. It refuses one that has diverged.
func (l *Learner) Save(file *tensorfile.File) error {
	_, err := l.weights()
	for name, buffer := range l.State() {
		if err == nil {
			data := make([]byte, buffer.Size)
			err = l.device.Download(data, buffer)
			file.PutBytes(name, data)
		}
	}
	return err
}

// Restore takes the state that Save wrote, on any device, for the same settings.
func (l *Learner) Restore(file *tensorfile.File) error {
	for name, buffer := range l.State() {
		data, err := file.SizedBytes(name, buffer.Size)
		if err != nil {
			return err
		}
		if err := l.device.Upload(buffer, data); err != nil {
			return err
		}
	}
	moves, err := device.Read[int64](l.device, l.learn.Moves)
	if l.moves = int(moves[0]); err == nil && l.moves < 0 {
		err = fmt.Errorf("its count of moves is %d", l.moves)
	}
	return err
}
