package game

import "github.com/match3-sim/match3/internal/chance"

// settle does the first step that changes anything, over and over, and then colors the new pieces.
// Colors play no part in settling, so drawing them last is the same as drawing them first.
func (m *move) settle() {
	trail := m.newTrail()
	for changed := true; changed; {
		changed = m.collectIngredients() || m.fallAndSpawn(trail) || m.slide(-1, trail) || m.slide(+1, trail)
	}
	if m.draws != nil {
		m.Board.paint(m.Board.where(Cell.open), m.level.colors, m.draws)
	}
	m.show(Event{Stage: Settled, From: trail.origins()})
}

func (m *move) collectIngredients() (changed bool) {
	for _, exit := range m.level.exits {
		cell := &m.Board.Cells[exit]
		if cell.Kind == Ingredient && cell.loose() {
			*cell = empty
			changed = true
			m.Ingredients++
			m.earn(10_000)
		}
	}
	return changed
}

func (m *move) fallAndSpawn(trail *trail) bool {
	changed := m.slide(0, trail)
	for _, spawner := range m.level.spawners {
		if m.Board.Cells[spawner].Kind == Empty {
			m.Board.Cells[spawner] = m.newPiece(spawner % m.Board.Cols)
			changed = true
			trail.spawn(spawner)
		}
	}
	return changed
}

// slide moves every loose piece down one row and sideways by one column or none, if that cell is
// empty. All are judged on the board as it was.
func (m *move) slide(sideways int, trail *trail) bool {
	b, step := &m.Board, m.Board.Cols+sideways
	movers := make([]int, 0, maxCells)
	for to := b.Cols; to < len(b.Cells); to++ {
		if b.Cells[to].Kind != Empty {
			continue
		}
		if from, ok := b.index(to/b.Cols-1, to%b.Cols-sideways); ok && b.Cells[from].loose() {
			movers = append(movers, from)
		}
	}
	for _, from := range movers {
		b.Cells[from], b.Cells[from+step] = empty, b.Cells[from]
		trail.move(from, from+step)
	}
	return len(movers) > 0
}

// newPiece returns the first kept kind that the board is short of, or else a plain piece.
func (m *move) newPiece(col int) Cell {
	b, keep, piece := &m.Board, m.level.keep, Cell{Color: NoColor}
	short := func(kind Kind, wanted int) bool { return wanted > 0 && b.count(kind) < wanted }
	switch {
	case m.draws == nil:
		return piece
	case short(Ingredient, min(keep.Ingredients, m.level.goals.Ingredients-m.Ingredients)):
		piece.Kind = Ingredient
	case short(CountdownBomb, keep.Bombs):
		piece.Kind, piece.Count = CountdownBomb, int8(m.level.bombTimer+1)
	case short(Swirl, keep.Swirls):
		piece.Kind = Swirl
	}
	if piece.open() && m.script != nil {
		piece.Color = m.script.next(col)
	}
	return piece
}

func (b *Board) paint(cells []int, colors int, draws *chance.Stream) {
	color := draws.Colors(colors)
	for _, cell := range cells {
		b.Cells[cell].Color = int8(color())
	}
}
