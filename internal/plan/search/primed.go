package search

import "github.com/match3-sim/match3/game"

const primedKinds = 4 * 16 * 2 * 8

// colorGrid reads a board's colors, with none beyond its edges.
type colorGrid game.Board

func (g colorGrid) at(row, col int) int8 {
	if row < 0 || row >= g.Rows || col < 0 || col >= g.Cols {
		return game.NoColor
	}
	return g.Cells[row*g.Cols+col].Color
}

// three counts 1 if a color is also that of `second`, and of one of the two others.
func three(color, second, either, or int8) int {
	if color != game.NoColor && color == second && (color == either || color == or) {
		return 1
	}
	return 0
}

// completable tells whether a swap could fill the line of three that goes one way from a cell.
func (g colorGrid) completable(row, col, down, right int) bool {
	at := func(along, aside int) int8 { return g.at(row+along*down+aside*right, col+along*right+aside*down) }
	ways := three(at(0, 0), at(2, 0), at(1, -1), at(1, 1)) +
		three(at(0, 0), at(1, 0), at(2, -1), at(2, 1)) + three(at(0, 0), at(1, 0), at(3, 0), game.NoColor) +
		three(at(1, 0), at(2, 0), at(0, -1), at(0, 1)) + three(at(1, 0), at(2, 0), at(-1, 0), game.NoColor)
	return ways > 0 && row+2*down < g.Rows && col+2*right < g.Cols
}

// matchesOverRow counts what would match if three cells of a row went, and those above them fell.
func (g colorGrid) matchesOverRow(row, col int) (matches int) {
	for y := range row {
		matches += three(g.at(y, col), g.at(y+1, col-1), g.at(y, col+1), g.at(y+1, col-2))
		matches += three(g.at(y, col+2), g.at(y+1, col+3), g.at(y, col+1), g.at(y+1, col+4))
	}
	for x := col; x < col+3; x++ {
		matches += three(g.at(row-1, x), g.at(row+1, x), g.at(row-2, x), g.at(row+2, x))
	}
	return matches
}

func (g colorGrid) matchesOverColumn(row, col int) (matches int) {
	for y := range row {
		color, left, right := g.at(y, col), g.at(y+3, col-1), g.at(y+3, col+1)
		matches += max(three(color, left, g.at(y+3, col-2), right), three(color, right, g.at(y+3, col+2), left))
	}
	return matches + three(g.at(row-1, col), g.at(row+3, col), g.at(row-2, col), g.at(row+4, col))
}

// primedKind numbers a board by the swaps that would set off a second match: how many there are, and the
// size, row and direction of the best. It is the reference for primed_kind in kernels/search/primed.h.
func primedKind(board game.Board) int {
	g := colorGrid(board)
	var best, primed int
	for cell := range board.Cells {
		row, col := cell/g.Cols, cell%g.Cols
		for upright, matchesOver := range []func(row, col int) int{g.matchesOverRow, g.matchesOverColumn} {
			if !g.completable(row, col, upright, 1-upright) {
				continue
			}
			if matches := matchesOver(row, col); matches > 0 {
				best = max(best, (min(matches, 3)*16+row)*2+upright)
				primed++
			}
		}
	}
	return best*8 + min(primed, 7)
}
