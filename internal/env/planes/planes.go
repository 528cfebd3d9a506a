// Package planes is the table of an observation's planes. An observation has a plane for each color,
// and then the rows of this table: the first on a plain level, and all on any other.
//
// kernels/gen/planes.h is generated from it. What each plane holds is written twice, like the rules:
// in package packed, and in kernels/env/observation.h.
package planes

import "github.com/match3-sim/match3/internal/env/pieces"

// Plane is a row of the Table.
type Plane uint8

const (
	Swaps Plane = iota
	RowStriped
	ColumnStriped
	Wrapped
	CountdownBomb
	ColorBomb
	Swirl
	Ingredient
	Lock
	Chocolate
	Exit
	Frosting
	Jelly
	Timer
	Moves
	ScoreGoal
	IngredientGoal
	CollectGoal

	// OnFullLevels and OnPlainLevels count the planes that follow the colors.
	OnFullLevels  = iota
	OnPlainLevels = 1
)

// MaxValue is the most that a plane shows. A percentage reaches it, and the moves left stop at it.
const MaxValue = 100

// Compact says what becomes of a plane in a compact observation. That has a plane of colors, and on
// a full level then a plane of kinds and the planes that are Kept.
type Compact uint8

const (
	Kept    Compact = iota
	Folded          // into the plane of kinds, where the first such plane is 1, the next 2, and so on
	Dropped         // the mask tells the same
)

// FirstKept is where the Kept planes start, after those of colors and of kinds.
const FirstKept = 2

// Row describes one plane.
type Row struct {
	// Name is what people call the plane. Its constant in C++ is named after it.
	Name string
	// A network multiplies the plane's values by Scale, except for the -1 of a hole.
	Scale   float32
	Compact Compact
	// Piece is set if the plane shows one kind: 1 where there is one, or with Counts its Count.
	Piece  *pieces.Row
	Counts bool
}

// Table has a row for each Plane.
var Table = [OnFullLevels]Row{
	Swaps:          {Name: "swaps", Scale: 1, Compact: Dropped},
	RowStriped:     {Name: "row-striped", Scale: 1, Compact: Folded, Piece: pieces.Of(pieces.RowStriped)},
	ColumnStriped:  {Name: "column-striped", Scale: 1, Compact: Folded, Piece: pieces.Of(pieces.ColumnStriped)},
	Wrapped:        {Name: "wrapped", Scale: 1, Compact: Folded, Piece: pieces.Of(pieces.Wrapped)},
	CountdownBomb:  {Name: "countdown bomb", Scale: 1, Compact: Folded, Piece: pieces.Of(pieces.CountdownBomb)},
	ColorBomb:      {Name: "color bomb", Scale: 1, Compact: Folded, Piece: pieces.Of(pieces.ColorBomb)},
	Swirl:          {Name: "swirl", Scale: 1, Compact: Folded, Piece: pieces.Of(pieces.Swirl)},
	Ingredient:     {Name: "ingredient", Scale: 1, Compact: Folded, Piece: pieces.Of(pieces.Ingredient)},
	Lock:           {Name: "lock", Scale: 1},
	Chocolate:      {Name: "chocolate", Scale: 1, Piece: pieces.Of(pieces.Chocolate)},
	Exit:           {Name: "exit", Scale: 1},
	Frosting:       {Name: "frosting", Scale: 1. / 4, Piece: pieces.Of(pieces.Frosting), Counts: true},
	Jelly:          {Name: "jelly", Scale: 1. / 2},
	Timer:          {Name: "timer", Scale: 1. / 8, Piece: pieces.Of(pieces.CountdownBomb), Counts: true},
	Moves:          {Name: "moves", Scale: 1. / 16},
	ScoreGoal:      {Name: "score goal", Scale: 1. / 128},
	IngredientGoal: {Name: "ingredient goal", Scale: 1. / 128},
	CollectGoal:    {Name: "collect goal", Scale: 1. / 128},
}

// Where lists the planes that a compact observation treats in one way.
func Where(compact Compact) []Plane {
	var found []Plane
	for plane, row := range Table {
		if row.Compact == compact {
			found = append(found, Plane(plane))
		}
	}
	return found
}
