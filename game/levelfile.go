package game

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/match3-sim/match3/internal/format/text"
)

const (
	maxLevelBytes    = 1 << 20
	defaultBombTimer = 7
)

// LoadLevel opens a built-in level by name, or else a TOML or JSON level file.
func LoadLevel(nameOrPath string) (*Level, error) {
	level, notBuiltIn := builtinLevel(nameOrPath)
	if notBuiltIn == nil {
		return level, nil
	}
	file, err := os.Open(nameOrPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w, and no file has that name", notBuiltIn)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(text.NewReader(file), maxLevelBytes+1))
	if err != nil {
		return nil, err
	}
	name := strings.TrimSuffix(filepath.Base(nameOrPath), filepath.Ext(nameOrPath))
	if level, err = ParseLevel(name, data); err != nil {
		return nil, fmt.Errorf("%s: %w", nameOrPath, err)
	}
	return level, nil
}

// ParseLevel reads a level in TOML or JSON. The name is used if the level gives none. An error
// names the line and the cell, where there is one.
func ParseLevel(name string, data []byte) (*Level, error) { return parseLevel(name, data, true) }

// tidy undoes what editors and pasting do to text.
var tidy = strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n", "\u00a0", " ")

func parseLevel(name string, data []byte, nameLines bool) (*Level, error) {
	if len(data) > maxLevelBytes {
		return nil, errors.New("a level may be 1 MiB at most")
	}
	d, err := decode([]byte(tidy.Replace(string(data))))
	if err != nil {
		return nil, err
	}
	if !nameLines {
		d.places = nil
	}
	return readLevel(name, d)
}

// reader takes typed values out of a document. It keeps the first mistake, and goes on with defaults.
type reader struct {
	document
	values map[string]any
	err    error
}

func readLevel(name string, d document) (*Level, error) {
	r := &reader{document: d, values: map[string]any{"": d.fields}}
	r.table("", "name", "colors", "moves", "board", "jelly", "specials", "scoring", "spawners", "exits", "bomb_timer", "keep", "goals")
	r.table("keep", "ingredients", "bombs", "swirls")
	r.table("goals", "jelly", "score", "ingredients", "collect")
	for _, key := range []string{"moves", "board"} {
		if r.values[key] == nil {
			r.keep(fmt.Errorf("the level has no %q", key))
		}
	}
	l := &Level{
		name:      cmp.Or(typed(r, "name", "", "text in quotes"), name),
		colors:    r.number("colors", 5, minColors, maxColors),
		moves:     r.number("moves", 0, 1, maxMoves),
		bombTimer: r.number("bomb_timer", defaultBombTimer, 1, maxBombTimer),
		specials:  typed(r, "specials", true, "true or false"),
		keep:      Keep{r.number("keep.ingredients", 0, 0, maxCells), r.number("keep.bombs", 0, 0, maxCells), r.number("keep.swirls", 0, 0, maxCells)},
	}
	const scorings = `"points" or "pieces"`
	scoring := strings.TrimSpace(typed(r, "scoring", "points", scorings))
	if l.points = strings.EqualFold(scoring, "points"); !l.points && !strings.EqualFold(scoring, "pieces") {
		r.expected("scoring", scorings)
	}
	if r.err == nil {
		l.board, r.err = r.board(l.colors)
	}
	if r.err != nil {
		return nil, r.err
	}
	top, bottom := l.board.ends()
	l.spawners, l.exits = r.cells("spawners", top, &l.board), r.cells("exits", bottom, &l.board)
	if r.goals(l); r.err != nil {
		return nil, r.err
	}
	return l, nil
}

func (r *reader) keep(err error) { r.err = cmp.Or(r.err, err) }

func (r *reader) expected(path, want string) {
	r.keep(mistake(r.line(path), "%s is %s; expected %s", path, describe(r.values[path]), want))
}

func describe(value any) string {
	switch value := value.(type) {
	case string:
		return fmt.Sprintf("%.40q", value)
	case map[string]any:
		return "a table"
	case nil:
		return "null"
	default:
		return fmt.Sprintf("%.40s", fmt.Sprint(value))
	}
}

// typed returns the value at a path, or the default if there is none.
func typed[T any](r *reader, path string, otherwise T, want string) T {
	value, ok := r.values[path].(T)
	if ok {
		return value
	}
	if r.values[path] != nil {
		r.expected(path, want)
	}
	return otherwise
}

// table files a table's entries under their paths, in lower case.
func (r *reader) table(path string, keys ...string) {
	entries := typed[map[string]any](r, path, nil, "a table with any of "+strings.Join(keys, ", "))
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		child := childPath(path, key)
		if _, twice := r.values[child]; !slices.Contains(keys, strings.ToLower(key)) {
			r.keep(mistake(r.line(child), "unknown key %q%s; expected one of %s", child, inTable(path), strings.Join(keys, ", ")))
		} else if twice {
			r.keep(mistake(r.line(child), "the key %q is given twice", child))
		}
		r.values[child] = entries[key]
	}
}

func inTable(path string) string {
	if path == "" {
		return ""
	}
	return " (in TOML, all keys after [" + path + "] belong to it)"
}

// list files a list's entries under their paths, and returns those.
func (r *reader) list(path, want string) (paths []string) {
	for i, value := range typed[[]any](r, path, nil, want) {
		paths = append(paths, childPath(path, i))
		if r.values[paths[i]] = value; value == nil {
			r.expected(paths[i], "a value")
		}
	}
	return paths
}

func (r *reader) number(path string, otherwise, low, high int) int {
	value := math.NaN()
	switch given := r.values[path].(type) {
	case nil:
		return otherwise
	case int64:
		value = float64(given)
	case float64:
		value = given
	case bool:
		// As for jelly, false is no goal.
		if !given && strings.HasPrefix(path, "goals.") {
			return 0
		}
	}
	if value != math.Trunc(value) || value < float64(low) || value > float64(high) {
		r.expected(path, fmt.Sprintf("a whole number from %d to %d", low, high))
		return otherwise
	}
	return int(value)
}

func (r *reader) board(colors int) (Board, error) {
	cells, err := r.grid("board", r.values["board"])
	if err != nil {
		return Board{}, err
	}
	board, err := cells.board(colors)
	if err != nil || r.values["jelly"] == nil {
		return board, err
	}
	jelly, err := r.grid("jelly", r.values["jelly"])
	if err != nil {
		return Board{}, err
	}
	return board, jelly.addJelly(board)
}

// cells reads a list of [row, column].
func (r *reader) cells(key string, otherwise []int, b *Board) []int {
	if r.values[key] == nil {
		return otherwise
	}
	cells := []int{}
	for _, pair := range r.list(key, "a list of [row, column]") {
		parts := r.list(pair, "[row, column]")
		if len(parts) != 2 {
			r.expected(pair, "[row, column]")
		}
		if r.err != nil {
			break
		}
		row, col := r.number(parts[0], 0, 0, math.MaxInt32), r.number(parts[1], 0, 0, math.MaxInt32)
		cell, onBoard := b.index(row, col)
		if !onBoard {
			r.keep(mistake(r.line(parts[0]), "%s has the cell (%d, %d); expected a row from 0 to %d and a column from 0 to %d", key, row, col, b.Rows-1, b.Cols-1))
		} else if b.Cells[cell].Kind == Hole {
			r.keep(mistake(r.line(parts[0]), "%s has the cell (%d, %d), which is a hole; expected a playable cell", key, row, col))
		}
		cells = append(cells, cell)
	}
	slices.Sort(cells)
	return slices.Compact(cells)
}
