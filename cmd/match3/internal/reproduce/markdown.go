package reproduce

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/match3-sim/match3/internal/format/text"
	"github.com/match3-sim/match3/internal/stats"
)

// Markdown returns the table with its heading and notes. Its columns line up, so it reads as text too.
func (r *Results) Markdown() string {
	lines := []string{
		fmt.Sprintf("## Paper %s: %s", strings.ToUpper(r.Paper), r.Title), "",
		fmt.Sprintf("Every agent plays the same games of %s: the first %s of seed %d.", code(r.Level), grouped(r.Games), r.Seed), "",
	}
	lines = append(lines, tableLines(r.table(r))...)
	lines = append(lines, "")
	for _, note := range r.Notes {
		lines = append(lines, "- "+note)
	}
	return strings.Join(lines, "\n") + "\n"
}

func tableLines(table [][]string) []string {
	table = slices.Insert(table, 1, make([]string, len(table[0])))
	lines := slices.Repeat([]string{"|"}, len(table))
	for column := range table[0] {
		width := 0
		for _, cells := range table {
			width = max(width, utf8.RuneCountInString(cells[column]))
		}
		table[1][column] = strings.Repeat("-", width)
		for i, cells := range table {
			lines[i] += fmt.Sprintf(" %-*s |", width, cells[column])
		}
	}
	return lines
}

func firstHeadings() []string { return []string{"Row", "Agent", "Training moves"} }

func (r Row) firstCells() []string {
	moves := ""
	if r.Training != nil && r.Training.Moves != nil {
		moves = grouped(*r.Training.Moves)
	}
	return []string{code(r.Name), r.Description, moves}
}

// orStatus says why a row's main cell has no figure.
func (r Row) orStatus(cell string) string { return cmp.Or(cell, "*"+string(r.Status)+"*") }

// plusMinus is for an even interval. The format is that of the value.
func plusMinus(e *stats.Estimate, format string) string {
	switch {
	case e == nil:
		return ""
	case e.High == nil:
		return fmt.Sprintf(format, *e.Value)
	}
	return fmt.Sprintf(format+" ± %.1f", *e.Value, *e.High-*e.Value)
}

// percentRange is for a rate, whose interval is not even about it.
func percentRange(e *stats.Estimate) string {
	if e == nil {
		return ""
	}
	return fmt.Sprintf("%.2f%% (%.2f to %.2f)", 100**e.Value, 100**e.Low, 100**e.High)
}

func (m *Moves) cell() string {
	if m == nil {
		return ""
	}
	return fmt.Sprintf("%d / %s / %d", m.Min, plusMinus(m.Mean, "%.1f"), m.Max)
}

// grouped writes a count with commas, as in 5,500,160.
func grouped(count int) string {
	if count < 1000 {
		return strconv.Itoa(count)
	}
	return fmt.Sprintf("%s,%03d", grouped(count/1000), count%1000)
}

// code makes any text a code span, in which Markdown reads nothing as markup. A user's text must
// stay out of tables, where a | would still end the cell.
func code(content string) string {
	content = text.ReplaceControls(content, utf8.RuneError)
	fence := "`"
	for strings.Contains(content, fence) {
		fence += "`"
	}
	if fence != "`" {
		content = " " + content + " "
	}
	return fence + content + fence
}
