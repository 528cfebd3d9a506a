package play

import (
	"slices"
	"strings"

	"github.com/gdamore/tcell/v2"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/format/text"
)

const (
	// The title and the goals are above the board; the message and the keys are below it.
	boardTop, linesBelow = 2, 2
	// minWidth leaves room for the moves, the score and a message.
	minWidth = 40
)

// layout places the board. A cell has two lines, its face and under that its marks, or else one
// line with the marks beside the face.
type layout struct {
	cellWidth, cellHeight int
	// closeAt is the column of a cell's closing bracket. On one line it is the next cell's first.
	closeAt             int
	left, width, height int
}

// layouts returns the ways to show a level, the best first. One of them always fits 80×24.
func layouts(level *game.Level) []layout {
	all := []layout{{cellWidth: 5, cellHeight: 2, closeAt: 4}, {cellWidth: 7, cellHeight: 1, closeAt: 7}}
	for i, l := range all {
		all[i].width = (level.Cols()-1)*l.cellWidth + l.closeAt + 1
		all[i].height = level.Rows() * l.cellHeight
	}
	return all
}

func (l layout) window() (width, height int) {
	return max(l.width, minWidth), boardTop + l.height + linesBelow
}

func (s *session) layout() (l layout, fits bool) {
	width, height := s.screen.Size()
	for _, l := range layouts(s.Level) {
		if w, h := l.window(); w <= width && h <= height {
			l.left = min(1, width-l.width)
			return l, true
		}
	}
	return layout{}, false
}

func (l layout) corner(cell, cols int) (x, y int) {
	return l.left + cell%cols*l.cellWidth, boardTop + cell/cols*l.cellHeight
}

func (s *session) drawBoard(l layout, board game.Board) {
	var exits []int
	if hasIngredients(s.Level) {
		exits = s.Level.Exits()
	}
	for i, cell := range board.Cells {
		if cell.Kind != game.Hole {
			s.drawCell(l, board, i, slices.Contains(exits, i))
		}
	}
	if len(s.cascade) > 0 {
		brackets := "**"
		if s.cascade[0].Stage == game.Swapped {
			brackets = "<>"
		}
		s.bracket(l, brackets, true, s.cascade[0].Cells...)
		return
	}
	s.bracket(l, "{}", false, s.hinted...)
	if s.holding {
		s.bracket(l, "<>", true, s.cursor)
	} else if !s.over() {
		s.bracket(l, "[]", false, s.cursor)
	}
}

func (s *session) drawCell(l layout, board game.Board, at int, isExit bool) {
	cell, jelly := board.Cells[at], board.Jelly[at]
	tile := plainTiles[(at/board.Cols+at%board.Cols)%2]
	if jelly > 0 {
		tile = jellyTiles[jelly]
	}
	x, y := l.corner(at, board.Cols)
	for line := range l.cellHeight {
		s.put(x, y+line, strings.Repeat(" ", l.cellWidth), s.theme.style(white, tile))
	}
	faceX, jellyX, exitX, marksY := x+1, x+2, x+3, y+1
	if l.cellHeight == 1 {
		faceX, jellyX, exitX, marksY = x+2, x+5, x+6, y
	}
	s.put(faceX, y, face(cell), s.theme.style(inkOf(cell), tile))
	s.put(jellyX, marksY, string(jellyMarks[jelly]), s.theme.style(jellyInk, tile))
	if cell.Locked {
		s.put(x+1, marksY, string(lockMark), s.theme.style(white, tile))
	}
	if isExit {
		s.put(exitX, marksY, string(exitMark), s.theme.style(exitInk, tile))
	}
}

// bracket puts a pair of characters around cells, and can light up what lies between them.
func (s *session) bracket(l layout, pair string, light bool, cells ...int) {
	for _, cell := range cells {
		x, y := l.corner(cell, s.Level.Cols())
		style := s.theme.style(white, plainTiles[0]).Bold(true).Reverse(true)
		s.put(x, y, pair[:1], style)
		s.put(x+l.closeAt, y, pair[1:], style)
		for inner := x + 1; light && inner < x+l.closeAt; inner++ {
			content, own, _ := s.screen.Get(inner, y)
			s.put(inner, y, content, own.Reverse(true))
		}
	}
}

// put draws text, and returns the column after it. Names are a user's text, so it lets no control
// character through.
func (s *session) put(x, y int, content string, style tcell.Style) int {
	rest := text.ReplaceControls(content, '?')
	for rest != "" {
		var width int
		rest, width = s.screen.Put(x, y, rest, style)
		if width == 0 {
			break
		}
		x += width
	}
	return x
}
