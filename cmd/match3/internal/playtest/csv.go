package playtest

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// WriteCSV writes a row for each level and skill, and then one for each broken level.
func (r *Report) WriteCSV(w io.Writer) error {
	header := r.row(LevelReport{}, Result{}).names
	rows := [][]string{header}
	for _, level := range r.Levels {
		for _, result := range level.Results {
			rows = append(rows, r.row(level, result).cells)
		}
	}
	for _, broken := range r.Broken {
		cells := make([]string, len(header))
		cells[slices.Index(header, "source")], cells[slices.Index(header, "error")] = asText(broken.Source), asText(broken.Error)
		rows = append(rows, cells)
	}
	// Without the byte order mark, Excel garbles names that are not ASCII.
	if _, err := io.WriteString(w, "\ufeff"); err != nil {
		return err
	}
	return csv.NewWriter(w).WriteAll(rows)
}

type row struct{ names, cells []string }

func (r *Report) row(level LevelReport, result Result) (cells row) {
	cells.text("level", level.Name)
	cells.text("source", level.Source)
	cells.text("skill", result.Skill)
	cells.count("moves", level.Moves)
	cells.count("games", r.Games)
	cells.count("wins", result.Wins)
	cells.estimate("win_rate", result.WinRate)
	cells.estimate("attempts_per_win", result.AttemptsPerWin)
	cells.count("out_of_moves", result.Losses.OutOfMoves)
	cells.count("bomb", result.Losses.Bomb)
	cells.count("stuck", result.Losses.Stuck)
	cells.estimate("goal_share_left", result.ShareLeft)
	cells.estimate("moves_per_win", result.MovesPerWin)
	cells.estimate("best_5_percent_moves", result.BestMoves)
	cells.number("target_win_rate", &r.TargetWinRate)
	cells.estimate("target_limit", result.TargetLimit)
	cells.number("win_rate_ceiling", result.Ceiling)
	cells.estimate("shuffles_per_game", result.Shuffles)
	cells.estimate("mean_score", result.Score)
	var winRate, players, heldOut, limit *float64
	if f := level.Fitted; f != nil {
		winRate, players, heldOut, limit = &f.WinRate, f.Players, f.HeldOut, f.TargetLimit
	}
	cells.number("players_win_rate", players)
	cells.number("fitted_win_rate", winRate)
	cells.number("held_out_win_rate", heldOut)
	cells.number("fitted_target_limit", limit)
	cells.text("error", "")
	return cells
}

func (r *row) add(name, cell string)    { r.names, r.cells = append(r.names, name), append(r.cells, cell) }
func (r *row) text(name, value string)  { r.add(name, asText(value)) }
func (r *row) count(name string, n int) { r.add(name, fmt.Sprint(n)) }

func (r *row) number(name string, value *float64) {
	cell := ""
	if value != nil {
		cell = strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(*value, 'f', 6, 64), "0"), ".")
	}
	r.add(name, cell)
}

func (r *row) estimate(name string, e *Estimate) {
	if e == nil {
		e = &Estimate{}
	}
	r.number(name, e.Value)
	r.number(name+"_low", e.Low)
	r.number(name+"_high", e.High)
}

// asText puts an apostrophe wherever a spreadsheet could see a formula start: at the beginning, and
// after a semicolon, at which some split the line. Control characters become spaces.
func asText(text string) string {
	parts := strings.Split(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text), ";")
	for i, part := range parts {
		if start := strings.TrimLeftFunc(part, func(r rune) bool { return unicode.IsSpace(r) || r == '"' }); strings.IndexAny(start, "=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
