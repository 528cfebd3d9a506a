package trainer

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/match3-sim/match3/internal/format/atomicfile"
	"github.com/match3-sim/match3/internal/learn"
)

// Metrics is a row of metrics.csv. Means cover the time since the row before; one with nothing to
// average, or that does not apply to the run, is NaN.
type Metrics = learn.Metrics

// columns are those of a run's metrics.csv, after movesColumn. A cell is empty for NaN.
type columns []learn.Column

const movesColumn = "global_step"

func (r *Run) columns() columns { return r.display.Columns }

func (cs columns) header() []string {
	names := []string{movesColumn}
	for _, c := range cs {
		names = append(names, c.Name)
	}
	return names
}

func (cs columns) cells(m Metrics) []string {
	cells := []string{strconv.Itoa(m.Moves)}
	for _, c := range cs {
		value := *c.Field(&m)
		if math.IsNaN(value) {
			cells = append(cells, "")
		} else {
			cells = append(cells, strconv.FormatFloat(value, 'g', 7, 64))
		}
	}
	return cells
}

func (cs columns) encode(history []Metrics) []byte {
	rows := [][]string{cs.header()}
	for _, row := range history {
		rows = append(rows, cs.cells(row))
	}
	return encodeCSV(rows...)
}

func encodeCSV(rows ...[]string) []byte {
	var text bytes.Buffer
	_ = csv.NewWriter(&text).WriteAll(rows) // A bytes.Buffer takes every write.
	return text.Bytes()
}

func (cs columns) decode(text []byte) ([]Metrics, error) {
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil || len(rows) == 0 || rows[0][0] != movesColumn {
		return nil, fmt.Errorf("its metrics are damaged: %.40q", text)
	}
	header := rows[0]
	history := make([]Metrics, len(rows)-1)
	for i, cells := range rows[1:] {
		history[i], err = cs.decodeRow(header, cells)
		if err != nil {
			return nil, err
		}
	}
	return history, nil
}

// decodeRow finds the columns by name, since an older checkpoint may lack some.
func (cs columns) decodeRow(header, cells []string) (m Metrics, err error) {
	m = learn.BlankMetrics()
	m.Moves, err = strconv.Atoi(cells[0])
	if err != nil {
		return m, err
	}
	for _, c := range cs {
		at := slices.Index(header, c.Name)
		if at < 0 || cells[at] == "" {
			continue
		}
		*c.Field(&m), err = strconv.ParseFloat(cells[at], 64)
		if err != nil {
			return m, err
		}
	}
	return m, nil
}

func (cs columns) writeCSV(path string, history []Metrics) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(cs.encode(history))
		return err
	})
}

// appendRow adds a row in place. A torn row does no harm: a resume writes the file anew.
func appendRow(path string, row []byte) error {
	return writeInPlace(path, os.O_APPEND, func(file *os.File) error {
		_, err := file.Write(row)
		return err
	})
}

// writeInPlace opens a file for writing with these further flags, and closes it after write.
func writeInPlace(path string, flags int, write func(*os.File) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flags, 0o666)
	if err != nil {
		return atomicfile.Explain(path, err)
	}
	if err := write(file); err != nil {
		_ = file.Close() // The first failure is the one to report.
		return atomicfile.Explain(path, err)
	}
	return atomicfile.Explain(path, file.Close())
}
