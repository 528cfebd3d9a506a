package game

import "github.com/match3-sim/match3/internal/env/pieces"

type cellSet [maxCells]bool

func (s *cellSet) list() (cells []int) {
	for cell, in := range s {
		if in {
			cells = append(cells, cell)
		}
	}
	return cells
}

// blast works out a round's hit set.
type blast struct {
	board        *Board
	hit, grouped cellSet
	// cleared holds the pieces that were hit by clearing their color.
	cleared cellSet
	// spent holds the specials that have fired, or must not.
	spent cellSet
	// arms holds the area of each piece that is to become armed.
	arms [maxCells]int8
}

// begin starts from the groups and the armed pieces.
func (x *blast) begin(groups []group) {
	for _, g := range groups {
		for _, cell := range g.cells {
			x.hit[cell], x.grouped[cell] = true, true
		}
	}
	for at, cell := range x.board.Cells {
		switch {
		case cell.Kind != Armed:
		case cell.Count == pieces.ArmedColor:
			x.hit[at] = true
			x.clear(x.commonest())
		default:
			x.box(at, int(cell.Count), int(cell.Count))
		}
	}
}

// combination starts from two swapped pieces. The pivot is the later in scan order.
func (x *blast) combination(first, pivot int) {
	cells := x.board.Cells
	one, other := cells[first], cells[pivot]
	x.hit[first], x.hit[pivot] = true, true
	x.spent[first], x.spent[pivot] = true, true
	switch {
	case one.Kind == ColorBomb && other.Kind == ColorBomb:
		for cell := range cells {
			x.hit[cell], x.spent[cell] = true, true
		}
	case one.Kind == ColorBomb:
		x.colorCombination(first, pivot)
	case other.Kind == ColorBomb:
		x.colorCombination(pivot, first)
	case one.striped() && other.striped():
		x.beams(pivot, directions[:])
	case one.striped() || other.striped():
		x.box(pivot, 1, maxSide)
		x.box(pivot, maxSide, 1)
	default:
		x.box(first, 2, 2)
		x.box(pivot, 2, 2)
		x.arms[first], x.arms[pivot] = pieces.ArmedLarge, pieces.ArmedLarge
	}
}

func (x *blast) colorCombination(bomb, partner int) {
	b, piece := x.board, x.board.Cells[partner]
	if piece.striped() {
		x.spent[partner] = false
		for _, cell := range b.where(func(c Cell) bool { return c == Cell{Kind: Plain, Color: piece.Color} }) {
			b.Cells[cell].Kind = ColumnStriped
			if at := b.position(cell); (at.Row+at.Col)%2 == 0 {
				b.Cells[cell].Kind = RowStriped
			}
		}
	}
	if piece.Kind == Wrapped {
		x.arms[bomb] = pieces.ArmedColor
	}
	x.clear(piece.Color)
}

// chain fires each loose special in the hit set once, until nothing is added.
func (x *blast) chain() {
	for fired := true; fired; {
		fired = false
		for at, cell := range x.board.Cells {
			if !x.hit[at] || x.spent[at] || !cell.special() || cell.Locked {
				continue
			}
			x.spent[at], fired = true, true
			switch cell.Kind {
			case RowStriped:
				x.beams(at, directions[:2])
			case ColumnStriped:
				x.beams(at, directions[2:])
			case Wrapped:
				x.box(at, 1, 1)
				x.arms[at] = pieces.ArmedSmall
			case ColorBomb:
				x.clear(x.commonest())
			}
		}
	}
}

// splash adds the obstacles beside loose pieces that matched or were cleared by color.
func (x *blast) splash() {
	b := x.board
	for at, cell := range b.Cells {
		if !x.grouped[at] && !x.cleared[at] || !cell.loose() {
			continue
		}
		for _, next := range b.adjacent(at) {
			neighbor := b.Cells[next]
			if neighbor.obstacle() || neighbor.Kind == Swirl && neighbor.loose() {
				x.hit[next] = true
			}
		}
	}
}

// beams hits the cells in each direction, up to and including the first swirl.
func (x *blast) beams(from int, steps []Position) {
	for _, step := range steps {
		at := x.board.position(from)
		for {
			at = Position{at.Row + step.Row, at.Col + step.Col}
			cell, ok := x.board.index(at.Row, at.Col)
			if !ok {
				break
			}
			x.hit[cell] = true
			if x.board.Cells[cell].Kind == Swirl {
				break
			}
		}
	}
}

// box hits the cells within so many rows and columns of a center.
func (x *blast) box(center, rows, cols int) {
	at := x.board.position(center)
	for row := at.Row - rows; row <= at.Row+rows; row++ {
		for col := at.Col - cols; col <= at.Col+cols; col++ {
			if cell, ok := x.board.index(row, col); ok {
				x.hit[cell] = true
			}
		}
	}
}

func (x *blast) clear(color int8) {
	for at, cell := range x.board.Cells {
		if cell.Color == color {
			x.hit[at], x.cleared[at] = true, true
		}
	}
}

// commonest takes the lowest of equally common colors. With no colored piece it clears nothing.
func (x *blast) commonest() (color int8) {
	var counts [maxColors]int
	for _, cell := range x.board.Cells {
		if cell.colored() {
			counts[cell.Color]++
		}
	}
	for other := range int8(maxColors) {
		if counts[other] > counts[color] {
			color = other
		}
	}
	return color
}
