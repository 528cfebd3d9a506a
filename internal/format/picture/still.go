package picture

import (
	"image"

	"github.com/match3-sim/match3/game"
)

// Painter draws single states of a level, as the frames of a GIF show them.
type Painter struct{ canvas *canvas }

// NewPainter prepares to draw a level.
func NewPainter(level *game.Level) (*Painter, error) {
	c, err := newCanvas(level)
	return &Painter{c}, err
}

// Paint returns a picture that holds until the next call. All of a level's have the same size.
func (p *Painter) Paint(state game.State) *image.RGBA { return p.canvas.draw(still(state)) }
