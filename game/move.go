package game

import "github.com/match3-sim/match3/internal/chance"

const maxRounds = 200

// move is a move in play: the swap and its rounds, but not the end of the move.
type move struct {
	level *Level
	*State
	// With no draws, new pieces are the rules' blanks: plain, with no color.
	draws  *chance.Stream
	script *script
	watch  func(Event)

	swapped      [2]int
	round, score int
	// firstRound counts the colored pieces that round 1 removes.
	firstRound   int
	ateChocolate bool
}

// play swaps, and plays rounds until one ends with no run and no armed piece. It returns false if
// the last round allowed was not enough.
func (m *move) play(action int) bool {
	b := &m.Board
	first, second := b.Swap(action)
	m.swapped = [2]int{first, second}
	b.Cells[first], b.Cells[second] = b.Cells[second], b.Cells[first]
	m.show(Event{Stage: Swapped, Cells: m.swapped[:]})
	for m.round = 1; m.round == 1 || len(b.runs()) > 0 || b.count(Armed) > 0; m.round++ {
		if m.round > maxRounds {
			return false
		}
		m.playRound()
	}
	return true
}

func (m *move) playRound() {
	b := &m.Board
	blast := blast{board: b}

	// 1. Match, or in its place a combination.
	var groups []group
	first, second := m.swapped[0], m.swapped[1]
	if m.round == 1 && combine(b.Cells[first], b.Cells[second]) {
		blast.combination(first, second)
	} else {
		groups = m.match()
		blast.begin(groups)
	}

	// 2. Blast, and 3. splash.
	blast.chain()
	blast.splash()
	m.show(Event{Stage: Hit, Cells: blast.hit.list()})

	// 4. Damage.
	for _, g := range groups {
		m.earn(g.points() * m.round)
	}
	for cell := range b.Cells {
		if blast.hit[cell] {
			m.damage(cell, blast.grouped[cell], blast.arms[cell])
		}
	}

	// 5. Create.
	for _, g := range groups {
		if g.earns.Kind != Plain && g.site >= 0 {
			b.Cells[g.site] = g.earns
		}
	}
	m.show(Event{Stage: Damaged})

	// 6. Settle.
	m.settle()
}

// damage gives a cell its one hit. If arms is not 0, the piece becomes armed with that area.
func (m *move) damage(at int, grouped bool, arms int8) {
	cell := &m.Board.Cells[at]
	switch {
	case cell.Locked:
		cell.Locked = false
		m.earn(20)
	case cell.Kind == Frosting && cell.Count > 1:
		cell.Count--
		m.earn(20)
	case cell.Kind == Frosting, cell.Kind == Chocolate, cell.Kind == Swirl:
		m.ateChocolate = m.ateChocolate || cell.Kind == Chocolate
		*cell = empty
		m.earn(20)
	case cell.Kind == Ingredient, cell.Kind == Hole:
	default:
		if m.Board.Jelly[at] > 0 {
			m.Board.Jelly[at]--
			m.earn(1000 * m.round)
		}
		if cell.colored() {
			m.collect(*cell, grouped)
		}
		*cell = empty
		if arms != 0 {
			*cell = Cell{Kind: Armed, Color: NoColor, Count: arms}
		}
	}
}

// collect counts a colored piece that is removed or armed.
func (m *move) collect(piece Cell, grouped bool) {
	m.Collected[piece.Color]++
	if m.round == 1 {
		m.firstRound++
	}
	if !m.level.points {
		m.score++
	}
	if !grouped {
		m.earn(60)
	}
	if piece.Kind == CountdownBomb {
		m.earn(3000)
	}
}

// earn adds to the score on levels that score points.
func (m *move) earn(points int) {
	if m.level.points {
		m.score += points
	}
}
