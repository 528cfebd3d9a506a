package picture

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"strings"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"

	"github.com/match3-sim/match3/game"
)

const (
	goalsTop   = 54
	goalHeight = 26
	iconSide   = 22
	// The moves and the score take this much of the header's right side, each.
	figureWidth = 104
)

// goal is what is left of one goal. Its icon is a Hole if it has none.
type goal struct {
	icon game.Cell
	text string
}

func listGoals(all, left game.Goals) (goals []goal) {
	add := func(wanted int, kind game.Kind, color int, text string) {
		if wanted > 0 {
			goals = append(goals, goal{game.Cell{Kind: kind, Color: int8(color)}, text})
		}
	}
	add(all.Jelly, game.Hole, game.NoColor, fmt.Sprint("jelly ", left.Jelly))
	add(all.Score, game.Hole, game.NoColor, fmt.Sprint("score ", left.Score))
	add(all.Ingredients, game.Ingredient, game.NoColor, fmt.Sprint(left.Ingredients))
	for color, wanted := range all.Collect {
		add(wanted, game.Plain, color, fmt.Sprint(left.Collect[color]))
	}
	return goals
}

const goalsLabel = "Goals left"

// layOutHeader places the goals as they start, when they are widest, and returns the header's height.
func (c *canvas) layOutHeader(width int) int {
	const gap = 12
	if !c.level.HasGoals() {
		return goalsTop
	}
	at := image.Pt(margin+measure(c.small, goalsLabel)+gap, goalsTop)
	for _, g := range listGoals(c.level.Goals(), c.level.Goals()) {
		needed := measure(c.small, g.text)
		if g.icon.Kind != game.Hole {
			needed += iconSide
		}
		if at.X+needed > width-margin {
			at = image.Pt(margin, at.Y+goalHeight)
		}
		c.goalPlaces = append(c.goalPlaces, at)
		at.X += needed + gap
	}
	return at.Y + goalHeight + 2
}

func (c *canvas) drawHeader(state game.State) {
	movesAt := c.image.Rect.Dx() - margin - 2*figureWidth
	column := func(x, width int, label, value string) {
		c.write(c.small, gray, x, 21, label)
		face := c.large
		if measure(face, value) > width {
			face = c.small
		}
		c.write(face, white, x, 45, shorten(face, value, width))
	}
	column(margin, movesAt-2*margin, "Level", c.level.Name())
	column(movesAt, figureWidth, "Moves left", fmt.Sprint(c.level.Moves()-state.Moves))
	column(movesAt+figureWidth, figureWidth, "Score", fmt.Sprint(state.Score))

	const baseline = 16
	if c.level.HasGoals() {
		c.write(c.small, gray, margin, goalsTop+baseline, goalsLabel)
	}
	for i, g := range listGoals(c.level.Goals(), c.level.GoalsLeft(state)) {
		at := c.goalPlaces[i]
		if g.icon.Kind != game.Hole {
			draw.Draw(c.image, image.Rect(0, 0, iconSide, iconSide).Add(at), c.sprite(g.icon, iconSide), image.Point{}, draw.Over)
			at.X += iconSide
		}
		c.write(c.small, white, at.X, at.Y+baseline, g.text)
	}
}

// drawBanner puts a line of text across the middle of the board.
func (c *canvas) drawBanner(text string) {
	middle := c.board.Min.Add(c.board.Max).Div(2)
	width := measure(c.large, text)
	box := image.Rect(-width/2-20, -24, width/2+20, 24).Add(middle)
	draw.Draw(c.image, box, image.NewUniform(white), image.Point{}, draw.Src)
	draw.Draw(c.image, box.Inset(2), image.NewUniform(backdrop), image.Point{}, draw.Src)
	c.write(c.large, white, middle.X-width/2, middle.Y+8, text)
}

func (c *canvas) write(face font.Face, ink color.Color, x, baseline int, text string) {
	drawer := font.Drawer{Dst: c.image, Src: image.NewUniform(ink), Face: face, Dot: fixed.P(x, baseline)}
	drawer.DrawString(text)
}

func measure(face font.Face, text string) int { return font.MeasureString(face, text).Ceil() }

// shorten cuts text to a width in pixels, and drops its control characters.
func shorten(face font.Face, text string, width int) string {
	var kept strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) {
			continue
		}
		if measure(face, kept.String()+string(r)) > width {
			return kept.String() + "…"
		}
		kept.WriteRune(r)
	}
	return kept.String()
}
