package trainer

import (
	"cmp"
	"math"
	"os"
	"time"

	"github.com/match3-sim/match3/internal/format/atomicfile"
	"github.com/match3-sim/match3/internal/format/tensorboard"
)

func (m *Metrics) event(at time.Time) []byte {
	var scalars []tensorboard.Scalar
	for _, c := range allColumns {
		if value := *c.of(m); !math.IsNaN(value) {
			scalars = append(scalars, tensorboard.Scalar{Tag: c.name, Value: value})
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
func writeEvents(path string, history []Metrics, seconds float64) error {
	now := time.Now()
	at := func(then float64) time.Time { return now.Add(time.Duration((then - seconds) * float64(time.Second))) }
	events := tensorboard.Header(at(0))
	for _, row := range history {
		events = append(events, row.event(at(row.Seconds))...)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err == nil {
		_, err = file.Write(events)
		err = cmp.Or(err, file.Truncate(int64(len(events))), file.Close())
	}
	return atomicfile.Explain(path, err)
}
