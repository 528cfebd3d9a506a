package pieces

// MaxColors is the most colors that a level can have.
const MaxColors = 7

// Color is how a terminal shows one color of piece.
type Color struct {
	// Shape is the color's own, so that no rule needs color to be seen.
	Shape rune
	// Ink is a number among 256 colors, and BasicInk one among 8.
	Ink, BasicInk int
}

// Colors has a row for each color.
var Colors = [MaxColors]Color{
	{'●', 203, 1},
	{'▲', 83, 2},
	{'■', 75, 4},
	{'★', 226, 3},
	{'◆', 177, 5},
	{'✚', 51, 6},
	{'♥', 214, 7},
}
