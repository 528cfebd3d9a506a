package picture

import (
	"image"

	"github.com/match3-sim/match3/game"
)

// Tiles gives the pictures that a level's boards are made of, for drawing them elsewhere.
type Tiles struct{ canvas *canvas }

// NewTiles draws a level's grounds.
func NewTiles(level *game.Level) (Tiles, error) {
	c, err := newCanvas(level)
	return Tiles{c}, err
}

// Ground returns what lies under a playable cell.
func (t Tiles) Ground(jelly int8) image.Image { return t.canvas.grounds[jelly] }

// Content returns what a cell holds, on a clear ground.
func (t Tiles) Content(cell game.Cell) image.Image { return t.canvas.sprite(cell, tile) }

// Exit returns the mark that goes over some cells, and those cells.
func (t Tiles) Exit() (mark image.Image, cells []int) { return t.canvas.exit, t.canvas.exits }
