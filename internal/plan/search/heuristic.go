package search

import (
	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/env/pieces"
)

// The built-in value is in points. kernels/search/heuristic.h has the same figures.
const (
	pieceWorth, winWorth, spareMoveWorth, lossCost        = 60, 10000, 300, 10000
	jellyCost, coverCost, blockerCost, collectCost        = 500, 1000, 250, 350
	ingredientCost, ingredientRowCost                     = 7000, 450
	stripedWorth, wrappedWorth, colorBombWorth, pairWorth = 500, 1000, 2500, 1000
	swapWorth, bombCost                                   = 40, 12000
)

func scoreWorth(level *game.Level, score int) int64 {
	if level.ScoresPoints() {
		return int64(score)
	}
	return int64(score) * pieceWorth
}

func (v Value) heuristic(state game.State) int64 {
	level := v.level
	moves := level.Moves() - state.Moves
	switch {
	case v.plain:
		return 0
	case state.Status == game.Won:
		return int64(winWorth + spareMoveWorth*moves)
	case state.Status != game.Playing:
		return -workLeft(level, state) - int64(min(moves, 1)*bombCost+lossCost)
	}
	return int64(promise(state.Board)*min(moves, 4)/4-danger(state.Board, moves)) - workLeft(level, state)
}

func workLeft(level *game.Level, state game.State) int64 {
	goals, board := level.GoalsLeft(state), state.Board
	work := jellyCost*goals.Jelly + ingredientCost*goals.Ingredients
	for _, count := range goals.Collect {
		work += collectCost * count
	}
	for i, cell := range board.Cells {
		if cell.Locked || cell.Kind == game.Frosting || cell.Kind == game.Chocolate {
			if work += blockerCost; goals.Jelly > 0 && board.Jelly[i] > 0 {
				work += coverCost
			}
		}
		if cell.Kind == game.Ingredient && goals.Ingredients > 0 {
			work -= ingredientRowCost * (i / board.Cols)
		}
	}
	return int64(work) + scoreWorth(level, goals.Score)
}

var specialWorth = [pieces.Kinds]int{
	game.RowStriped: stripedWorth, game.ColumnStriped: stripedWorth, game.Wrapped: wrappedWorth, game.ColorBomb: colorBombWorth,
}

func promise(board game.Board) int {
	worth := func(cell int) int {
		if board.Cells[cell].Locked {
			return 0
		}
		return specialWorth[board.Cells[cell].Kind]
	}
	total, pair := 0, 0
	for cell := range board.Cells {
		total += worth(cell)
	}
	for _, action := range board.Legal() {
		total += swapWorth
		if first, second := board.Swap(action); worth(first) > 0 && worth(second) > 0 {
			pair = pairWorth
		}
	}
	return total + pair
}

func danger(board game.Board, moves int) (cost int) {
	for _, cell := range board.Cells {
		if cell.Kind == game.CountdownBomb && int(cell.Count) < moves {
			cost += bombCost / (int(cell.Count) + 1)
		}
	}
	return cost
}
