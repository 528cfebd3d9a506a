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
	goals, listed := level.Goals(), []Goal{}
	list := func(name string, asked, count int) {
		if asked > 0 {
			listed = append(listed, Goal{name, count})
		}
	}
	list("jelly layers", goals.Jelly, counts.Jelly)
	list(map[bool]string{true: "points", false: "pieces"}[level.ScoresPoints()], goals.Score, counts.Score)
	list("ingredients", goals.Ingredients, counts.Ingredients)
	for color, asked := range goals.Collect {
		list(fmt.Sprint("pieces of color ", color), asked, counts.Collect[color])
	}
	return listed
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
	{"jelly", func(g game.Goals) bool { return g.Jelly > 0 }, func(_ game.Cell, jelly int8) bool { return jelly > 0 }},
	{"ingredients", func(g game.Goals) bool { return g.Ingredients > 0 }, func(c game.Cell, _ int8) bool { return c.Kind == game.Ingredient }},
	{"blockers", always, func(c game.Cell, _ int8) bool {
		return c.Locked || slices.Contains([]game.Kind{game.Frosting, game.Chocolate, game.Swirl}, c.Kind)
	}},
	{"exploded bombs", always, func(c game.Cell, _ int8) bool { return c.Kind == game.CountdownBomb && c.Count == 0 }},
}
