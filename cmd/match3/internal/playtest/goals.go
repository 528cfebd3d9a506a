package playtest

import (
	"fmt"
	"slices"

	"github.com/match3-sim/match3/game"
)

// Goal is one thing that a level asks for.
type Goal struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// GoalsIn lists the level's goals, each with its count in some Goals.
func GoalsIn(level *game.Level, counts game.Goals) []Goal {
	goals := level.Goals()
	listed := []Goal{}
	list := func(name string, asked, count int) {
		if asked > 0 {
			listed = append(listed, Goal{name, count})
		}
	}
	list("jelly layers", goals.Jelly, counts.Jelly)
	list(ScoreUnit(level), goals.Score, counts.Score)
	list("ingredients", goals.Ingredients, counts.Ingredients)
	for color, asked := range goals.Collect {
		list(fmt.Sprint("pieces of color ", color), asked, counts.Collect[color])
	}
	return listed
}

// ScoreUnit names what a level's score counts.
func ScoreUnit(level *game.Level) string {
	if level.ScoresPoints() {
		return "points"
	}
	return "pieces"
}

// leftover is a thing that a lost game can leave in a cell. Each has a heat map.
type leftover struct {
	name string
	// matters is false where the thing is on the board but has no part in winning.
	matters func(goals game.Goals) bool
	isIn    func(cell game.Cell, jelly int8) bool
}

func always(game.Goals) bool { return true }

var leftovers = []leftover{
	{
		name:    "jelly",
		matters: func(goals game.Goals) bool { return goals.Jelly > 0 },
		isIn:    func(_ game.Cell, jelly int8) bool { return jelly > 0 },
	},
	{
		name:    "ingredients",
		matters: func(goals game.Goals) bool { return goals.Ingredients > 0 },
		isIn:    func(cell game.Cell, _ int8) bool { return cell.Kind == game.Ingredient },
	},
	{
		name:    "blockers",
		matters: always,
		isIn: func(cell game.Cell, _ int8) bool {
			return cell.Locked || slices.Contains([]game.Kind{game.Frosting, game.Chocolate, game.Swirl}, cell.Kind)
		},
	},
	{
		name:    "exploded bombs",
		matters: always,
		isIn:    func(cell game.Cell, _ int8) bool { return cell.Kind == game.CountdownBomb && cell.Count == 0 },
	},
}
