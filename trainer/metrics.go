package trainer

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/match3-sim/match3/internal/format/atomicfile"
)

// Metrics is a row of metrics.csv. Means cover the time since the row before; one with nothing to
// average, or that does not apply to the run, is NaN.
type Metrics struct {
	Moves int
	// Seconds is the time spent in training, over all resumes.
	Seconds, MovesPerSecond float64
	// RecentReward is the mean of the last 500 rewards.
	RecentReward float64
	// GameScore is the mean score of the games that ended, exploration included. Learning
	// afterstates on a level with goals, it is the share of them that were won.
	GameScore float64
	Epsilon   float64
	// Loss is the mean squared TD error, and Value the mean value of the sampled actions.
	Loss, Value float64
	// These are the terms of PPO's and A3C's loss, the KL divergence of the policy from the one that
	// played, and the share of samples whose ratio was clipped.
	PolicyLoss, ValueLoss, Entropy, Divergence, Clipped float64
	// On a level with goals, these are a game's reward, the share of games won, and the layers of
	// jelly at a game's end.
	GameReward, WinRate, JellyLeft float64
}

// column is a part of metrics.csv, after the first. The names are CleanRL's, where it has one.
type column struct {
	name string
	of   func(*Metrics) *float64
}

type columns []column

const movesColumn = "global_step"

var (
	commonColumns = columns{
		{"charts/seconds", func(m *Metrics) *float64 { return &m.Seconds }},
		{"charts/SPS", func(m *Metrics) *float64 { return &m.MovesPerSecond }},
		{"charts/recent_reward", func(m *Metrics) *float64 { return &m.RecentReward }},
		{"charts/episodic_return", func(m *Metrics) *float64 { return &m.GameScore }},
	}
	valueColumns = columns{
		{"charts/epsilon", func(m *Metrics) *float64 { return &m.Epsilon }},
		{"losses/td_loss", func(m *Metrics) *float64 { return &m.Loss }},
		{"losses/q_values", func(m *Metrics) *float64 { return &m.Value }},
	}
	policyColumns = columns{
		{"losses/policy_loss", func(m *Metrics) *float64 { return &m.PolicyLoss }},
		{"losses/value_loss", func(m *Metrics) *float64 { return &m.ValueLoss }},
		{"losses/entropy", func(m *Metrics) *float64 { return &m.Entropy }},
		{"losses/approx_kl", func(m *Metrics) *float64 { return &m.Divergence }},
		{"losses/clipfrac", func(m *Metrics) *float64 { return &m.Clipped }},
	}
	goalColumns = columns{
		{"charts/episodic_reward", func(m *Metrics) *float64 { return &m.GameReward }},
		{"charts/win_rate", func(m *Metrics) *float64 { return &m.WinRate }},
		{"charts/jelly_left", func(m *Metrics) *float64 { return &m.JellyLeft }},
	}
	allColumns = slices.Concat(commonColumns, valueColumns, policyColumns, goalColumns)
)

func (r record) columns() columns {
	own := valueColumns
	if r.isPolicy() {
		own = policyColumns
	}
	if r.Afterstate == nil && r.Settings.Level.HasGoals() {
		return slices.Concat(commonColumns, own, goalColumns)
	}
	return slices.Concat(commonColumns, own)
}

// blankMetrics returns a row in which nothing applies.
func blankMetrics() (m Metrics) {
	for _, c := range allColumns {
		*c.of(&m) = math.NaN()
	}
	return m
}

func (cs columns) cells(m Metrics) []string {
	cells := []string{strconv.Itoa(m.Moves)}
	for _, c := range cs {
		if value := *c.of(&m); math.IsNaN(value) {
			cells = append(cells, "")
		} else {
			cells = append(cells, strconv.FormatFloat(value, 'g', 7, 64))
		}
	}
	return cells
}

func (cs columns) encode(history []Metrics) []byte {
	rows := [][]string{{movesColumn}}
	for _, c := range cs {
		rows[0] = append(rows[0], c.name)
	}
	for _, row := range history {
		rows = append(rows, cs.cells(row))
	}
	return encodeRows(rows...)
}

func encodeRows(rows ...[]string) []byte {
	var text bytes.Buffer
	_ = csv.NewWriter(&text).WriteAll(rows) // A bytes.Buffer takes every write.
	return text.Bytes()
}

func decodeMetrics(text []byte) ([]Metrics, error) {
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil || len(rows) == 0 || rows[0][0] != movesColumn {
		return nil, fmt.Errorf("its metrics are damaged: %.40q", text)
	}
	history := make([]Metrics, len(rows)-1)
	for i, cells := range rows[1:] {
		history[i] = blankMetrics()
		if history[i].Moves, err = strconv.Atoi(cells[0]); err != nil {
			return nil, err
		}
		for _, c := range allColumns {
			if at := slices.Index(rows[0], c.name); at >= 0 {
				if *c.of(&history[i]), err = strconv.ParseFloat(cmp.Or(cells[at], "NaN"), 64); err != nil {
					return nil, err
				}
			}
		}
	}
	return history, nil
}

func (cs columns) write(path string, history []Metrics) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(cs.encode(history))
		return err
	})
}

// appendRow adds a row in place. A torn row does no harm: a resume writes the file anew.
func appendRow(path string, row []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err == nil {
		_, err = file.Write(row)
		err = cmp.Or(err, file.Close())
	}
	return atomicfile.Explain(path, err)
}
