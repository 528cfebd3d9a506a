package game

import "slices"

// group is the runs that share cells.
type group struct {
	cells []int
	// earns is a plain piece if the group earns nothing. site is -1 if it has none.
	earns Cell
	site  int
}

func (g group) points() int {
	switch {
	case g.earns.Kind == Plain:
		return 60
	case g.earns.striped():
		return 120
	default:
		return 200
	}
}

// match finds the groups, and what each earns where.
func (m *move) match() (groups []group) {
	var taken cellSet
	for _, start := range m.Board.runs() {
		if taken[start] {
			continue
		}
		g := group{cells: m.Board.linked(start, &taken)}
		if m.level.specials {
			g.earns, g.site = m.Board.reward(g.cells), m.site(g.cells)
		}
		groups = append(groups, g)
	}
	return groups
}

// linked takes every cell that can be reached from one by walking along runs, in scan order.
func (b *Board) linked(start int, taken *cellSet) []int {
	cells := []int{start}
	taken[start] = true
	for i := 0; i < len(cells); i++ {
		at := b.position(cells[i])
		across, along := b.lengths(at.Row, at.Col)
		for _, step := range directions {
			next, ok := b.index(at.Row+step.Row, at.Col+step.Col)
			inRun := step.Row == 0 && across >= 3 || step.Col == 0 && along >= 3
			if ok && inRun && !taken[next] && b.Cells[next].Color == b.Cells[start].Color {
				cells = append(cells, next)
				taken[next] = true
			}
		}
	}
	slices.Sort(cells)
	return cells
}

func (b *Board) reward(group []int) Cell {
	widest, tallest := 0, 0
	for _, cell := range group {
		across, along := b.lengths(cell/b.Cols, cell%b.Cols)
		widest, tallest = max(widest, across), max(tallest, along)
	}
	color := b.Cells[group[0]].Color
	switch {
	case max(widest, tallest) >= 5:
		return Cell{Kind: ColorBomb, Color: NoColor}
	case min(widest, tallest) >= 3:
		return Cell{Kind: Wrapped, Color: color}
	case widest == 4:
		return Cell{Kind: ColumnStriped, Color: color}
	case tallest == 4:
		return Cell{Kind: RowStriped, Color: color}
	default:
		return Cell{}
	}
}

// site prefers a swapped cell, then a cell in two runs, and among equals takes the last.
func (m *move) site(group []int) int {
	b, site, best := &m.Board, -1, 0
	for _, cell := range group {
		rank := 0
		if m.round == 1 && slices.Contains(m.swapped[:], cell) {
			rank = 2
		} else if across, along := b.lengths(cell/b.Cols, cell%b.Cols); min(across, along) >= 3 {
			rank = 1
		}
		if b.Cells[cell].loose() && b.Cells[cell].Kind != Wrapped && rank >= best {
			site, best = cell, rank
		}
	}
	return site
}
