package packed

import (
	"math/bits"
	"unsafe"

	"github.com/match3-sim/match3/game"
)

// field is a number that each cell has, with its bits in neighboring bitboards, the lowest first.
// Bit r·cols + c of a bitboard is the cell at row r, column c.
type field struct{ first, bits int }

// The fields of Board and FullBoard in kernels/rules/board.h, which explains their codes.
var (
	colorField    = field{0, 3}
	rightField    = field{3, 1}
	downField     = field{4, 1}
	kindField     = field{5, 3}
	pieceField    = field{8, 1}
	lockField     = field{9, 1}
	obstacleField = field{10, 3}
	jellyField    = field{13, 2}
	timerField    = field{15, 7}
)

const (
	plainBitboards = 5
	fullBitboards  = 22
	fullWords      = 2*fullBitboards + int(unsafe.Sizeof(remaining{}))/8

	armedCodes    = 4 // an armed piece's code is this plus its Count
	chocolateCode = 7
)

// remaining mirrors Remaining in kernels/rules/board.h.
type remaining struct {
	moves, score, ingredients int32
	collect                   [10]uint16
}

// cells reads and writes the fields of one packed board.
type cells struct {
	words         []uint64
	bitboardWords int
}

func (l Layout) cells(words []uint64) cells {
	if l.Engine == Classic {
		return cells{words[:l.BoardWords()], 1}
	}
	return cells{words[:l.BoardWords()], 2}
}

func (c cells) put(f field, cell int, value int8) {
	for bit := range f.bits {
		if value>>bit&1 == 1 {
			Set(c.words[(f.first+bit)*c.bitboardWords:], cell)
		}
	}
}

func (c cells) get(f field, cell int) (value int8) {
	for bit := range f.bits {
		if Has(c.words[(f.first+bit)*c.bitboardWords:], cell) {
			value |= 1 << bit
		}
	}
	return value
}

func (c cells) remaining() *remaining {
	return (*remaining)(unsafe.Pointer(&c.words[2*fullBitboards : fullWords][0]))
}

// Pack writes a game's state and its legal actions into BoardWords words.
func (l Layout) Pack(words []uint64, state game.State, legal []int) {
	c, board := l.cells(words), state.Board
	clear(c.words)
	for i, cell := range board.Cells {
		c.put(colorField, i, cell.Color+1)
	}
	for _, action := range legal {
		f, cell := swapField(board, action)
		c.put(f, cell, 1)
	}
	if l.Engine != Full {
		return
	}
	for i, cell := range board.Cells {
		c.putContents(i, cell)
		c.put(jellyField, i, 1<<board.Jelly[i]-1)
	}
	goals, left := l.GoalsLeft(state), c.remaining()
	left.moves, left.score, left.ingredients = int32(l.Moves()-state.Moves), int32(goals.Score), int32(goals.Ingredients)
	for color, count := range goals.Collect {
		left.collect[color] = uint16(count)
	}
}

func (c cells) putContents(i int, cell game.Cell) {
	if cell.Kind <= game.Armed {
		c.put(pieceField, i, 1)
	}
	if cell.Locked {
		c.put(lockField, i, 1)
	}
	switch cell.Kind {
	case game.Plain, game.RowStriped, game.ColumnStriped, game.Wrapped, game.CountdownBomb:
		c.put(kindField, i, int8(cell.Kind))
		c.put(timerField, i, cell.Count)
	case game.ColorBomb, game.Swirl, game.Ingredient:
		c.put(kindField, i, int8(cell.Kind-game.CountdownBomb))
	case game.Armed:
		c.put(kindField, i, armedCodes+cell.Count)
	case game.Frosting:
		c.put(obstacleField, i, cell.Count)
	case game.Chocolate:
		c.put(obstacleField, i, chocolateCode)
	}
}

func (c cells) contents(i int, color int8) game.Cell {
	cell := game.Cell{Kind: game.Empty, Color: color, Locked: c.get(lockField, i) == 1}
	switch code, obstacle := c.get(kindField, i), c.get(obstacleField, i); {
	case obstacle == chocolateCode:
		cell.Kind = game.Chocolate
	case obstacle > 0:
		cell.Kind, cell.Count = game.Frosting, obstacle
	case c.get(pieceField, i) == 0:
	case color != game.NoColor, code == 0:
		cell.Kind, cell.Count = game.Kind(code), c.get(timerField, i)
	case code > armedCodes:
		cell.Kind, cell.Count = game.Armed, code-armedCodes
	default:
		cell.Kind = game.CountdownBomb + game.Kind(code)
	}
	return cell
}

// Unpack is the inverse of Pack, as far as a board knows the state: a plain one has no counts, and
// a full one has them only up to the level's goals. A game with no legal move is given as stuck.
func (l Layout) Unpack(words []uint64) (state game.State, legal []int) {
	c, board := l.cells(words), l.Board()
	for i := range board.Cells {
		if color := c.get(colorField, i) - 1; l.Engine != Full {
			board.Cells[i].Color = color
		} else if board.Cells[i].Kind != game.Hole {
			board.Cells[i], board.Jelly[i] = c.contents(i, color), (c.get(jellyField, i)+1)/2
		}
	}
	for action := range board.Actions() {
		if f, cell := swapField(board, action); c.get(f, cell) == 1 {
			legal = append(legal, action)
		}
	}
	if state.Board = board; len(legal) == 0 {
		state.Status = game.Stuck
	}
	if l.Engine == Full {
		goals, left := l.Goals(), c.remaining()
		state.Moves, state.Score, state.Ingredients = l.Moves()-int(left.moves), goals.Score-int(left.score), goals.Ingredients-int(left.ingredients)
		for color, count := range goals.Collect {
			state.Collected[color] = count - int(left.collect[color])
		}
	}
	return state, legal
}

// Left returns what the game on a packed board has left to do, and all the jelly that lies on it.
func (l Layout) Left(words []uint64) (left game.Goals) {
	if l.Engine != Full {
		return left
	}
	for _, word := range words[2*jellyField.first:][:2*jellyField.bits] {
		left.Jelly += bits.OnesCount64(word)
	}
	counts := l.cells(words).remaining()
	left.Score, left.Ingredients = int(counts.score), int(counts.ingredients)
	for color := range left.Collect {
		left.Collect[color] = int(counts.collect[color])
	}
	return left
}

func swapField(board game.Board, action int) (f field, cell int) {
	first, second := board.Swap(action)
	if second == first+1 {
		return rightField, first
	}
	return downField, first
}
