package picture

import (
	"image"
	"image/draw"
	"math"
	"slices"

	xdraw "golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"

	"github.com/match3-sim/match3/game"
)

const (
	margin = 12
	// minWidth leaves room for the header above a narrow board.
	minWidth = 9*tile + 2*margin
)

// scene is one frame of a game.
type scene struct {
	// state gives the header and the ground; the pieces are apart from it, since they move.
	state  game.State
	pieces []piece
	// hit cells light up, and framed ones have an outline.
	hit, framed []int
	banner      string
}

// piece is a cell's content, at a place that can lie between cells.
type piece struct {
	cell     game.Cell
	row, col float64
	shrunk   bool
	// entersAt is the row above which the piece is hidden.
	entersAt int
}

// still returns the scene with every piece in its cell, in scan order.
func still(state game.State) scene {
	s := scene{state: state}
	for i, cell := range state.Board.Cells {
		s.pieces = append(s.pieces, piece{cell: cell, row: float64(i / state.Board.Cols), col: float64(i % state.Board.Cols)})
	}
	return s
}

type spriteKey struct {
	cell game.Cell
	side int
}

// canvas draws the scenes of one level, each over the last.
type canvas struct {
	level        *game.Level
	image        *image.RGBA
	board        image.Rectangle
	small, large font.Face
	sprites      map[spriteKey]image.Image
	// grounds is by jelly layers, and litGrounds is the same for cells that are hit.
	grounds, litGrounds []image.Image
	exit, frame         image.Image
	exits               []int
	goalPlaces          []image.Point
}

func newCanvas(level *game.Level) (*canvas, error) {
	c := &canvas{level: level, sprites: map[spriteKey]image.Image{}, exit: drawExit(), frame: drawFrame()}
	typeface, err := opentype.Parse(gobold.TTF)
	if err != nil {
		return nil, err
	}
	c.small, err = newFace(typeface, 14)
	if err != nil {
		return nil, err
	}
	c.large, err = newFace(typeface, 22)
	if err != nil {
		return nil, err
	}
	for jelly := range int8(len(tiles)) {
		c.grounds = append(c.grounds, drawGround(jelly, false))
		c.litGrounds = append(c.litGrounds, drawGround(jelly, true))
	}
	isIngredient := func(cell game.Cell) bool { return cell.Kind == game.Ingredient }
	if level.Goals().Ingredients > 0 || slices.ContainsFunc(level.Board().Cells, isIngredient) {
		c.exits = level.Exits()
	}
	size := image.Pt(level.Cols()*tile, level.Rows()*tile)
	width := max(size.X+2*margin, minWidth)
	headerHeight := c.layOutHeader(width)
	c.board = image.Rectangle{Max: size}.Add(image.Pt((width-size.X)/2, headerHeight))
	c.image = image.NewRGBA(image.Rect(0, 0, width, c.board.Max.Y+margin))
	return c, nil
}

func newFace(typeface *opentype.Font, size float64) (font.Face, error) {
	return opentype.NewFace(typeface, &opentype.FaceOptions{Size: size, DPI: 72, Hinting: font.HintingFull})
}

func (c *canvas) draw(s scene) *image.RGBA {
	draw.Draw(c.image, c.image.Rect, image.NewUniform(backdrop), image.Point{}, draw.Src)
	c.drawHeader(s.state)
	for i, cell := range s.state.Board.Cells {
		grounds := c.grounds
		if slices.Contains(s.hit, i) {
			grounds = c.litGrounds
		}
		if cell.Kind != game.Hole {
			c.stamp(grounds[s.state.Board.Jelly[i]], i)
		}
	}
	for _, p := range s.pieces {
		c.drawPiece(p)
	}
	for _, i := range c.exits {
		c.stamp(c.exit, i)
	}
	for _, i := range s.framed {
		c.stamp(c.frame, i)
	}
	if s.banner != "" {
		c.drawBanner(s.banner)
	}
	return c.image
}

func (c *canvas) square(row, col float64) image.Rectangle {
	corner := image.Pt(int(math.Round(col*tile)), int(math.Round(row*tile)))
	return image.Rect(0, 0, tile, tile).Add(c.board.Min).Add(corner)
}

func (c *canvas) stamp(sprite image.Image, cell int) {
	row, col := cell/c.level.Cols(), cell%c.level.Cols()
	draw.Draw(c.image, c.square(float64(row), float64(col)), sprite, image.Point{}, draw.Over)
}

func (c *canvas) drawPiece(p piece) {
	place := c.square(p.row, p.col)
	if p.shrunk {
		place = place.Inset(tile / 4)
	}
	visible := c.board
	visible.Min.Y += p.entersAt * tile
	visible = visible.Intersect(place)
	draw.Draw(c.image, visible, c.sprite(p.cell, place.Dx()), visible.Min.Sub(place.Min), draw.Over)
}

func (c *canvas) sprite(cell game.Cell, side int) image.Image {
	key := spriteKey{cell, side}
	if sprite, drawn := c.sprites[key]; drawn {
		return sprite
	}
	sprite := drawSprite(cell, c.small)
	if side != tile {
		scaled := image.NewRGBA(image.Rect(0, 0, side, side))
		xdraw.CatmullRom.Scale(scaled, scaled.Rect, sprite, sprite.Bounds(), draw.Src, nil)
		sprite = scaled
	}
	c.sprites[key] = sprite
	return sprite
}
