package packed

import (
	"math/bits"
	"unsafe"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/env/pieces"
)

// field is a number that each cell has, with its bits in neighboring bitboards, the lowest first.
// Bit r·cols + c of a bitboard is the cell at row r, column c.
type field struct{ first, bits int }

// next returns a field that starts where this one ends.
func (f field) next(bits int) field { return field{f.first + f.bits, bits} }

// The fields of Board and FullBoard in kernels/rules/board.h.
var (
	colorField    = field{0, 3}
	rightField    = colorField.next(1)
	downField     = rightField.next(1)
	kindField     = downField.next(pieces.KindBits)
	pieceField    = kindField.next(1)
	lockField     = pieceField.next(1)
	obstacleField = lockField.next(pieces.ObstacleBits)
	jellyField    = obstacleField.next(2)
	timerField    = jellyField.next(pieces.TimerBits)
)

const (
	plainBitboards = 5
	fullBitboards  = 22
	fullWords      = 2*fullBitboards + int(unsafe.Sizeof(remaining{}))/8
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
	// The colors of cells are random, so a branch on each bit would mostly be guessed wrong.
	word, place := f.first*c.bitboardWords+cell>>6, cell&63
	for bit := range f.bits {
		value |= int8(c.words[word+bit*c.bitboardWords]>>place&1) << bit
	}
	return value
}

func (c cells) remaining() *remaining {
	return (*remaining)(unsafe.Pointer(&c.words[2*fullBitboards : fullWords][0]))
}

// Pack writes a game's state and its legal actions into BoardWords words. For a set, use its Member.
func (l Layout) Pack(words []uint64, state game.State, legal []int) {
	if l.Engine == Extended {
		l.packExtended(extendedBoardAt(words), state, legal)
		return
	}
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
		c.put(jellyField, i, 1<<board.Jelly[i]-1) // A bit for each layer.
	}
	*c.remaining() = l.remainingIn(state)
}

func (l Layout) remainingIn(state game.State) (left remaining) {
	goals := l.GoalsLeft(state)
	left.moves = int32(l.Moves() - state.Moves)
	left.score = int32(goals.Score)
	left.ingredients = int32(goals.Ingredients)
	for color, count := range goals.Collect {
		left.collect[color] = uint16(count)
	}
	return left
}

// setProgress is the inverse of remainingIn, up to the level's goals.
func (l Layout) setProgress(state *game.State, left *remaining) {
	goals := l.Goals()
	state.Moves = l.Moves() - int(left.moves)
	state.Score = goals.Score - int(left.score)
	state.Ingredients = goals.Ingredients - int(left.ingredients)
	for color, count := range goals.Collect {
		state.Collected[color] = count - int(left.collect[color])
	}
}

func (c cells) putContents(i int, cell game.Cell) {
	row := pieces.Of(cell.Kind)
	code := row.Code
	if row.CountInCode() {
		code += cell.Count - 1
	}
	if row.Class == pieces.Obstacle {
		c.put(obstacleField, i, code)
	}
	if row.IsPiece() {
		c.put(pieceField, i, 1)
		c.put(kindField, i, code)
	}
	if row.Class == pieces.Colored {
		c.put(timerField, i, cell.Count)
	}
	if cell.Locked {
		c.put(lockField, i, 1)
	}
}

// contents is the inverse of putContents, for a cell that is not a hole.
func (c cells) contents(i int, color int8) game.Cell {
	class, code := c.classAndCode(i, color)
	cell := game.Cell{Kind: game.Empty, Color: color, Locked: c.get(lockField, i) == 1}
	for kind := range game.Hole + 1 {
		row := pieces.Of(kind)
		if row.Class != class || code < row.Code || code > row.LastCode() {
			continue
		}
		cell.Kind = kind
		if class == pieces.Colored {
			cell.Count = c.get(timerField, i)
		} else if row.CountInCode() {
			cell.Count = code - row.Code + 1
		}
		break
	}
	return cell
}

func (c cells) classAndCode(i int, color int8) (pieces.Class, int8) {
	code, obstacle := c.get(kindField, i), c.get(obstacleField, i)
	switch {
	case obstacle != 0:
		return pieces.Obstacle, obstacle
	case c.get(pieceField, i) == 0:
		return pieces.Nothing, 0
	case color != game.NoColor || code == pieces.Of(game.Plain).Code: // A blank is plain, with no color.
		return pieces.Colored, code
	default:
		return pieces.Colorless, code
	}
}

// Unpack is the inverse of Pack, as far as a board knows the state: a plain one has no counts, and
// a full one has them only up to the level's goals. A game with no legal move is given as stuck.
func (l Layout) Unpack(words []uint64) (state game.State, legal []int) {
	if l.Engine == Many {
		return l.Set.unpack(words)
	}
	if l.Engine == Extended {
		return l.unpackExtended(extendedBoardAt(words))
	}
	c, board := l.cells(words), l.Board()
	for i := range board.Cells {
		color := c.get(colorField, i) - 1
		if l.Engine != Full {
			board.Cells[i].Color = color
		} else if board.Cells[i].Kind != game.Hole {
			board.Cells[i] = c.contents(i, color)
			board.Jelly[i] = int8(bits.OnesCount8(uint8(c.get(jellyField, i))))
		}
	}
	for action := range board.Actions() {
		f, cell := swapField(board, action)
		if c.get(f, cell) == 1 {
			legal = append(legal, action)
		}
	}
	state.Board = board
	if len(legal) == 0 {
		state.Status = game.Stuck
	}
	if l.Engine == Full {
		l.setProgress(&state, c.remaining())
	}
	return state, legal
}

// Left returns what the game on a packed board has left to do, and all the jelly that lies on it.
func (l Layout) Left(words []uint64) (left game.Goals) {
	var counts *remaining
	switch l.Engine {
	case Full:
		counts = l.cells(words).remaining()
		for _, word := range words[2*jellyField.first:][:2*jellyField.bits] {
			left.Jelly += bits.OnesCount64(word)
		}
	case Extended, Many:
		board := extendedBoardAt(words)
		counts = &board.left
		left.Jelly = board.floorLayers.total(board.tiles[game.JellyTile])
	default:
		return left
	}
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
