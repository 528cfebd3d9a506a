// Package picture draws a recorded game as an animated GIF.
package picture

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/match3-sim/match3/game"
)

// MaxRounds is the most cascade rounds, over all its moves, of a game that is drawn. It bounds the
// time and the file's size; memory does not grow with the game.
const MaxRounds = 3000

// How long frames last, in hundredths of a second.
const (
	motionTime = 4
	roundTime  = 10
	hitTime    = 16
	aimTime    = 30
	noticeTime = 70
	endTime    = 300
)

// Check tells why a game cannot be drawn, if it cannot.
func Check(replay game.Replay) error {
	rounds := 0
	countRounds := func(event game.Event) {
		if event.Stage == game.Hit {
			rounds++
		}
	}
	tooLong := func() error {
		if rounds > MaxRounds {
			return fmt.Errorf("the game has more than %d cascade rounds, which is the most that a GIF shows", MaxRounds)
		}
		return nil
	}
	_, err := watch(replay, countRounds, tooLong)
	return err
}

// watch plays a game to its end, or until failure returns an error after a move.
func watch(replay game.Replay, watcher func(game.Event), failure func() error) (game.State, error) {
	g, err := replay.Start()
	if err != nil {
		return game.State{}, err
	}
	g.Watch(watcher)
	for _, action := range replay.Moves {
		if _, err := g.Step(action); err != nil {
			return game.State{}, err
		}
		if err := failure(); err != nil {
			return game.State{}, err
		}
	}
	return g.State(), nil
}

// WriteGIF animates a game that has passed Check.
func WriteGIF(ctx context.Context, out io.Writer, replay game.Replay) error {
	start, err := replay.Start()
	if err != nil {
		return err
	}
	canvas, err := newCanvas(replay.Level)
	if err != nil {
		return err
	}
	frames := newEncoder(out)
	// A game's watcher cannot return an error, so the first one waits here until the move ends.
	var failure error
	show := func(s scene, delay int) {
		if failure == nil {
			failure = ctx.Err()
		}
		if failure == nil {
			failure = frames.add(canvas.draw(s), delay)
		}
	}
	a := animation{level: replay.Level, before: start.State(), show: show}
	a.show(still(a.before), noticeTime)
	end, err := watch(replay, a.stage, func() error { return failure })
	if err != nil {
		return err
	}
	a.show(still(end), noticeTime)
	a.announce(end, ending(replay.Level, end.Status), endTime)
	if failure != nil {
		return failure
	}
	return frames.close()
}

func ending(level *game.Level, status game.Status) string {
	if status == game.OutOfMoves && !level.HasGoals() {
		return "Game over"
	}
	return map[game.Status]string{
		game.Playing:    "Unfinished",
		game.Won:        "Won!",
		game.Bomb:       "Lost: a bomb went off",
		game.OutOfMoves: "Lost: out of moves",
		game.Stuck:      "Stuck",
	}[status]
}

// animation turns the stages of a move into scenes.
type animation struct {
	level *game.Level
	show  func(s scene, delay int)
	// before is the state at the last stage.
	before game.State
}

func (a *animation) stage(event game.Event) {
	switch event.Stage {
	case game.Swapped:
		a.swap(event.Cells)
	case game.Hit, game.Spread:
		s := still(event.State)
		s.hit = event.Cells
		a.show(s, hitTime)
	case game.Damaged:
		a.pop(event.State)
	case game.Settled:
		a.fall(event)
	case game.Shuffled:
		a.announce(a.before, "Shuffle", noticeTime)
	case game.Ended:
		a.show(still(event.State), roundTime)
	}
	a.before = event.State
}

func (a *animation) announce(state game.State, text string, delay int) {
	s := still(state)
	s.banner = text
	a.show(s, delay)
}

func (a *animation) swap(cells []int) {
	s := still(a.before)
	s.framed = cells
	a.show(s, aimTime)
	first, second := s.pieces[cells[0]], s.pieces[cells[1]]
	for _, part := range []float64{0.25, 0.75, 1} {
		s.pieces[cells[0]] = first.toward(second, part)
		s.pieces[cells[1]] = second.toward(first, part)
		a.show(s, motionTime)
	}
}

// toward returns the piece when it has gone a part of the way to another's place.
func (p piece) toward(other piece, part float64) piece {
	p.row += part * (other.row - p.row)
	p.col += part * (other.col - p.col)
	return p
}

// pop shrinks what a round removed.
func (a *animation) pop(after game.State) {
	s := still(after)
	for i, cell := range after.Board.Cells {
		if cell.Kind == game.Empty {
			s.pieces[i].cell = a.before.Board.Cells[i]
			s.pieces[i].shrunk = true
		}
	}
	a.show(s, 2*motionTime)
}

// fall moves all pieces at one speed, which grows, so that those in a column stay apart.
func (a *animation) fall(event game.Event) {
	starts, ends := a.paths(event)
	longest := 0.0
	for i := range starts {
		longest = max(longest, ends[i].row-starts[i].row)
	}
	steps := min(int(longest)+2, 5)
	for step := 1; step < steps && longest > 0; step++ {
		time := float64(step) / float64(steps)
		fallen := longest * time * (1 + time) / 2
		s := scene{state: a.before}
		for i, p := range starts {
			distance := max(ends[i].row-p.row, 1)
			s.pieces = append(s.pieces, p.toward(ends[i], min(1, fallen/distance)))
		}
		a.show(s, motionTime)
	}
	a.show(still(event.State), roundTime)
}

// paths returns where each piece is before the board settles, and after.
func (a *animation) paths(event game.Event) (starts, ends []piece) {
	cols := a.level.Cols()
	// A piece is taken out of old once it is found on the new board.
	old := slices.Clone(a.before.Board.Cells)
	for i, end := range still(event.State).pieces {
		if end.cell.Kind == game.Empty {
			continue
		}
		from := event.From[i]
		start := end
		start.row, start.col = float64(from.Row), float64(from.Col)
		source := from.Row*cols + from.Col
		if from.Row >= 0 && old[source] == end.cell {
			old[source].Kind = game.Empty
		} else {
			start.entersAt = firstRowFrom(a.level.Spawners(), cols, from.Row+1, from.Col)
		}
		starts = append(starts, start)
		ends = append(ends, end)
	}
	// An ingredient that is nowhere afterwards was collected.
	for i, cell := range old {
		if cell.Kind == game.Ingredient {
			start := piece{cell: cell, row: float64(i / cols), col: float64(i % cols)}
			end := start
			end.row = float64(firstRowFrom(a.level.Exits(), cols, i/cols, i%cols) + 1)
			starts = append(starts, start)
			ends = append(ends, end)
		}
	}
	return starts, ends
}

// firstRowFrom returns the first row, from this one down, in which a column has one of the cells.
// With none, it is this row.
func firstRowFrom(cells []int, cols, row, col int) int {
	for _, cell := range cells {
		if cell%cols == col && cell/cols >= row {
			return cell / cols
		}
	}
	return row
}
