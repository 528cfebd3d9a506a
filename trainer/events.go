package trainer

import (
	"math"
	"os"
	"time"

	"github.com/match3-sim/match3/internal/format/tensorboard"
)

// event returns a row of metrics as TensorBoard reads it.
func (cs columns) event(m Metrics, at time.Time) []byte {
	var scalars []tensorboard.Scalar
	for _, c := range cs {
		value := *c.Field(&m)
		if !math.IsNaN(value) {
			scalars = append(scalars, tensorboard.Scalar{Tag: c.Name, Value: value})
		}
	}
	return tensorboard.Scalars(at, m.Moves, scalars)
}

// writeEvents writes the events of a run that has trained for some seconds, dated as if it had
// never stopped.
//
// It writes in place, because a running TensorBoard keeps its file and its offset. Rows that came
// after the checkpoint come again at the same offsets, so that reader goes on where it was, and any
// other sees each step once. A torn file does no harm: the next resume writes it anew.
func (cs columns) writeEvents(path string, history []Metrics, seconds float64) error {
	now := time.Now()
	at := func(then float64) time.Time { return now.Add(time.Duration((then - seconds) * float64(time.Second))) }
	events := tensorboard.Header(at(0))
	for _, row := range history {
		events = append(events, cs.event(row, at(row.Seconds))...)
	}
	return writeInPlace(path, os.O_CREATE, func(file *os.File) error {
		if _, err := file.Write(events); err != nil {
			return err
		}
		return file.Truncate(int64(len(events)))
	})
}
