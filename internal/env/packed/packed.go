// Package packed describes levels and boards as the kernels store them, and converts them to and
// from the reference's. Checkpoints hold packed boards, so their layout is a file format.
package packed

import (
	"math/bits"

	"github.com/match3-sim/match3/game"
)

// Engine is one build of the rules. A level runs on the smallest that can play it.
type Engine int

const (
	Classic Engine = iota // plain levels of 8×8 with 5 colors, in 64 bits
	Plain                 // other plain levels, in 128 bits
	Full                  // every other level
)

// String returns the prefix of the engine's kernels.
func (e Engine) String() string { return [...]string{"classic", "plain", "full"}[e] }

// Layout gives the sizes of one level's data.
type Layout struct {
	*game.Level
	Engine Engine
}

// LayoutOf returns a level's layout.
func LayoutOf(level *game.Level) Layout {
	switch {
	case !level.Plain():
		return Layout{level, Full}
	case level.Rows() == 8 && level.Cols() == 8 && level.Colors() == 5:
		return Layout{level, Classic}
	default:
		return Layout{level, Plain}
	}
}

// BoardWords returns the number of 64-bit words in a packed board.
func (l Layout) BoardWords() int {
	return [...]int{plainBitboards, 2 * plainBitboards, fullWords}[l.Engine]
}

// MaskWords returns the number of 64-bit words in a legality mask.
func (l Layout) MaskWords() int { return (l.Actions() + 63) / 64 }

// Area returns the number of cells.
func (l Layout) Area() int { return l.Rows() * l.Cols() }

// Level mirrors LevelData in kernels/rules/level.h.
type Level struct {
	Start                                                         [fullWords]uint64
	Cells, FirstColumn, Playable, Spawners, Exits, Checkers, Open [2]uint64

	Rows, Cols, Colors, Moves                                          int32
	Specials, Points, HasGoals, JellyGoal, CollectGoal, HasIngredients int32
	KeepIngredients, KeepBombs, KeepSwirls                             int32
	BombTimer, TimerBits, _                                            int32
}

// Data returns the level as the kernels read it.
func (l Layout) Data() Level {
	flag, keep, goals, board := map[bool]int32{true: 1}, l.Keep(), l.Goals(), l.Board()
	data := Level{
		Rows: int32(l.Rows()), Cols: int32(l.Cols()), Colors: int32(l.Colors()), Moves: int32(l.Moves()),
		Specials: flag[l.Specials()], Points: flag[l.ScoresPoints()], HasGoals: flag[l.HasGoals()], JellyGoal: flag[goals.Jelly > 0],
		CollectGoal: flag[goals.Collect != game.Goals{}.Collect], HasIngredients: flag[goals.Ingredients > 0],
		KeepIngredients: int32(keep.Ingredients), KeepBombs: int32(keep.Bombs), KeepSwirls: int32(keep.Swirls), BombTimer: int32(l.BombTimer()),
	}
	Layout{l.Level, Full}.Pack(data.Start[:], game.State{Board: board}, nil)
	longestTimer := min(keep.Bombs, 1) * (l.BombTimer() + 1)
	for i, cell := range board.Cells {
		row, col := i/l.Cols(), i%l.Cols()
		for bitboard, has := range map[*[2]uint64]bool{
			&data.Cells: true, &data.FirstColumn: col == 0, &data.Playable: cell.Kind != game.Hole, &data.Checkers: (row+col)%2 == 0,
			&data.Open: cell.Kind <= game.CountdownBomb && cell.Color == game.NoColor,
		} {
			if has {
				Set(bitboard[:], i)
			}
		}
		data.HasIngredients |= flag[cell.Kind == game.Ingredient]
		if cell.Kind == game.CountdownBomb {
			longestTimer = max(longestTimer, int(cell.Count))
		}
	}
	data.TimerBits = int32(bits.Len(uint(longestTimer)))
	for _, cell := range l.Spawners() {
		Set(data.Spawners[:], cell)
	}
	for _, cell := range l.Exits() {
		Set(data.Exits[:], cell)
	}
	return data
}

// Set sets bit i of a bitboard or a mask.
func Set(words []uint64, i int) { words[i/64] |= 1 << (i % 64) }

// Has reports whether bit i of a bitboard or a mask is set.
func Has(words []uint64, i int) bool { return words[i/64]>>(i%64)&1 == 1 }
