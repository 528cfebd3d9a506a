package search

import (
	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
)

// inventory is what previews compare, before a swap and after its certain cascade.
type inventory struct{ jelly, blockers, specials, colorBombs, wanted, lowestTimer int }

func inventoryOf(level *game.Level, state game.State) (has inventory) {
	if level.Plain() {
		return has
	}
	goals := level.GoalsLeft(state)
	has.wanted = 16 * goals.Ingredients
	has.lowestTimer = 8
	for _, count := range goals.Collect {
		has.wanted += count
	}
	for i, cell := range state.Board.Cells {
		has.jelly += int(state.Board.Jelly[i])
		if cell.Locked {
			has.blockers++
		}
		switch cell.Kind {
		case game.Frosting, game.Chocolate:
			has.blockers++
		case game.RowStriped, game.ColumnStriped, game.Wrapped:
			has.specials++
		case game.ColorBomb:
			has.colorBombs++
		case game.CountdownBomb:
			has.lowestTimer = min(has.lowestTimer, int(cell.Count))
		}
	}
	return has
}

// Preview returns what device.Preview writes for a game's state: [direction][count][cell].
func Preview(level *game.Level, state game.State) []float32 {
	area := len(state.Board.Cells)
	before := inventoryOf(level, state)
	planes := make([]float32, 2*device.PreviewCounts*area)
	g := game.Restore(level, 0, 0, state)
	for _, action := range g.Legal() {
		end, _ := g.Afterstate(action) // The action is legal.
		after := inventoryOf(level, end)
		first, second := state.Board.Swap(action)
		if second != first+1 { // The planes of swaps downward come second.
			first += device.PreviewCounts * area
		}
		counts := [device.PreviewCounts]float32{
			1,
			float32(min(scoreWorth(level, end.Score-state.Score), 8192)) / 2048,
			float32(before.jelly-after.jelly) / 4,
			float32(before.blockers-after.blockers) / 4,
			float32(after.specials - before.specials),
			float32(after.colorBombs - before.colorBombs),
			float32(before.wanted-after.wanted) / 16,
			float32(after.lowestTimer) / 4,
			endingSign(end.Status),
		}
		for i, count := range counts {
			planes[first+i*area] = count
		}
	}
	return planes
}

func endingSign(status game.Status) float32 {
	switch status {
	case game.Won:
		return 1
	case game.Bomb:
		return -1
	}
	return 0
}
