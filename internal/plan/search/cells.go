package search

import (
	"iter"
	"math/bits"
)

// cells is a set of a board's cells.
type cells [2]uint64

func oneCell(at int) (set cells) {
	set.addIf(at, true)
	return set
}

func (c *cells) addIf(at int, belongs bool) {
	if belongs {
		c[at/64] |= 1 << (at % 64)
	}
}

func (c cells) has(at int) bool { return c[at/64]>>(at%64)&1 == 1 }
func (c cells) any() bool       { return c != cells{} }
func (c cells) count() int32    { return int32(bits.OnesCount64(c[0]) + bits.OnesCount64(c[1])) }

func (c cells) and(other cells) cells     { return cells{c[0] & other[0], c[1] & other[1]} }
func (c cells) or(other cells) cells      { return cells{c[0] | other[0], c[1] | other[1]} }
func (c cells) without(other cells) cells { return cells{c[0] &^ other[0], c[1] &^ other[1]} }

func union(sets ...cells) (all cells) {
	for _, set := range sets {
		all = all.or(set)
	}
	return all
}

// each goes over the cells in scan order.
func (c cells) each() iter.Seq[int] {
	return func(yield func(int) bool) {
		for half, word := range c {
			for ; word != 0; word &= word - 1 {
				if !yield(64*half + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// numbers has one for each cell, such as its layers.
type numbers [128]int8

func (n *numbers) total(among cells) (sum int32) {
	for at := range among.each() {
		sum += int32(n[at])
	}
	return sum
}

func (n *numbers) atLeast(least int8) (set cells) {
	for at, number := range n {
		set.addIf(at, number >= least)
	}
	return set
}

const longestSide = 16

// grid is the shape of a board, which says how sets of its cells move and grow.
type grid struct {
	rows, cols int
	all        cells
	row        [longestSide]cells
	column     [longestSide]cells
}

func newGrid(rows, cols int) *grid {
	g := &grid{rows: rows, cols: cols}
	for at := range rows * cols {
		g.all.addIf(at, true)
		g.row[at/cols].addIf(at, true)
		g.column[at%cols].addIf(at, true)
	}
	return g
}

// moved returns a set after it has moved down and to the right. What leaves the board is lost.
func (g *grid) moved(set cells, down, right int) cells {
	for col := range min(max(right, -right), g.cols) {
		if right > 0 {
			col = g.cols - 1 - col
		}
		set = set.without(g.column[col])
	}
	distance := down*g.cols + right
	switch {
	case distance >= 64:
		set = cells{0, set[0] << (distance - 64)}
	case distance >= 0:
		set = cells{set[0] << distance, set[1]<<distance | set[0]>>(64-distance)}
	case distance > -64:
		set = cells{set[0]>>-distance | set[1]<<(64+distance), set[1] >> -distance}
	default:
		set = cells{set[1] >> (-distance - 64), 0}
	}
	return set.and(g.all)
}

// seeing returns the cells that have one of a set so far below them and to their right.
func (g *grid) seeing(set cells, down, right int) cells { return g.moved(set, -down, -right) }

func (g *grid) beside(set cells) cells       { return g.moved(set, 0, 1).or(g.moved(set, 0, -1)) }
func (g *grid) aboveOrBelow(set cells) cells { return g.moved(set, 1, 0).or(g.moved(set, -1, 0)) }
func (g *grid) adjacent(set cells) cells     { return g.beside(set).or(g.aboveOrBelow(set)) }
func (g *grid) grown(set cells) cells        { return set.or(g.adjacent(set)) }

// around returns the 3×3 around each cell of a set.
func (g *grid) around(set cells) cells {
	wide := set.or(g.beside(set))
	return wide.or(g.aboveOrBelow(wide))
}

// rowsOf returns the whole rows that have a cell of a set.
func (g *grid) rowsOf(set cells) (rows cells) {
	for at := range set.each() {
		rows = rows.or(g.row[at/g.cols])
	}
	return rows
}

func (g *grid) columnsOf(set cells) (columns cells) {
	for at := range set.each() {
		columns = columns.or(g.column[at%g.cols])
	}
	return columns
}

// upwardFrom returns a set, and all the cells above it.
func (g *grid) upwardFrom(set cells) cells {
	for range g.rows {
		set = set.or(g.moved(set, -1, 0))
	}
	return set
}
