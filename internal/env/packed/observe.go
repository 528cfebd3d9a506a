package packed

import (
	"slices"

	"github.com/match3-sim/match3/game"
)

// sight is what an observation is made from.
type sight struct {
	game.Board
	goals, left game.Goals
	exits       []int
	movesLeft   int
}

// fullPlanes follow the colors and the swaps in a full level's observation. A network multiplies
// each value but -1 by the scale.
var fullPlanes = []struct {
	scale float32
	value func(s *sight, cell int) int
}{
	{1, isKind(game.RowStriped)},
	{1, isKind(game.ColumnStriped)},
	{1, isKind(game.Wrapped)},
	{1, isKind(game.CountdownBomb)},
	{1, isKind(game.ColorBomb)},
	{1, isKind(game.Swirl)},
	{1, isKind(game.Ingredient)},
	{1, func(s *sight, cell int) int { return when(s.Cells[cell].Locked, 1) }},
	{1, isKind(game.Chocolate)},
	{1, func(s *sight, cell int) int { return when(slices.Contains(s.exits, cell), 1) }},
	{1. / 4, countOf(game.Frosting)},
	{1. / 2, func(s *sight, cell int) int { return int(s.Jelly[cell]) }},
	{1. / 8, countOf(game.CountdownBomb)},
	{1. / 16, func(s *sight, _ int) int { return min(s.movesLeft, 100) }},
	{1. / 128, func(s *sight, _ int) int { return percent(s.left.Score, s.goals.Score) }},
	{1. / 128, func(s *sight, _ int) int { return percent(s.left.Ingredients, s.goals.Ingredients) }},
	{1. / 128, func(s *sight, cell int) int {
		if color := s.Cells[cell].Color; color != game.NoColor {
			return percent(s.left.Collect[color], s.goals.Collect[color])
		}
		return 0
	}},
}

func when(condition bool, value int) int {
	if condition {
		return value
	}
	return 0
}

func isKind(kind game.Kind) func(*sight, int) int {
	return func(s *sight, cell int) int { return when(s.Cells[cell].Kind == kind, 1) }
}

func countOf(kind game.Kind) func(*sight, int) int {
	return func(s *sight, cell int) int { return when(s.Cells[cell].Kind == kind, int(s.Cells[cell].Count)) }
}

// percent rounds up, so that only a goal that is met shows 0.
func percent(left, goal int) int { return (100*left + goal - when(goal > 0, 1)) / max(goal, 1) }

// Planes returns the number of planes in an observation.
func (l Layout) Planes() int { return l.Colors() + 1 + when(l.Engine == Full, len(fullPlanes)) }

// Observe returns the observation of a packed board: [plane][cell].
func (l Layout) Observe(words []uint64) []int8 {
	state, legal := l.Unpack(words)
	board, area := state.Board, l.Area()
	planes := make([]int8, l.Planes()*area)
	swaps := planes[l.Colors()*area:]
	for _, action := range legal {
		first, second := board.Swap(action)
		swaps[first], swaps[second] = 1, 1
	}
	s := &sight{board, l.Goals(), l.GoalsLeft(state), l.Exits(), l.Moves() - state.Moves}
	for at, cell := range board.Cells {
		if cell.Color != game.NoColor {
			planes[int(cell.Color)*area+at] = 1
		}
		for i, plane := range fullPlanes[:l.Planes()-l.Colors()-1] {
			swaps[(1+i)*area+at] = int8(plane.value(s, at))
		}
		for plane := 0; cell.Kind == game.Hole && plane < l.Planes(); plane++ {
			planes[plane*area+at] = -1
		}
	}
	return planes
}

// Input returns the observation of a packed board as a network sees it.
func (l Layout) Input(words []uint64) []float32 {
	planes := l.Observe(words)
	input := make([]float32, len(planes))
	for i, value := range planes {
		input[i] = float32(value)
		if plane := i/l.Area() - l.Colors() - 1; plane >= 0 && value > 0 {
			input[i] *= fullPlanes[plane].scale
		}
	}
	return input
}

// Scales returns what a network multiplies each plane's positive values by.
func (l Layout) Scales() []float32 {
	scales := slices.Repeat([]float32{1}, l.Colors()+1)
	for _, plane := range fullPlanes[:l.Planes()-len(scales)] {
		scales = append(scales, plane.scale)
	}
	return scales
}

// CompactPlanes returns the number of planes in a compact observation; see kernels/env/arrays.h.
func (l Layout) CompactPlanes() int {
	const foldedKinds = 7
	return 1 + when(l.Engine == Full, 1+len(fullPlanes)-foldedKinds)
}
