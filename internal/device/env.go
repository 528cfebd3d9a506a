package device

import (
	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/env/packed"
)

// Series says which games are played: board i starts with game FirstGame+i.
type Series struct{ Seed, FirstGame uint64 }

// Progress is a game's state apart from its board.
type Progress struct {
	Game         uint64
	Moves, Score int32
}

// Outcome is what one step did to one board.
type Outcome struct {
	Score, Certain int32
	GameScore      int32
	GameMoves      uint16
	Status         game.Status
	Flags          uint8
}

// The bits of Outcome.Flags.
const (
	Illegal = 1 << iota
	Shuffled
	// Truncated marks the end of a game that ran out of moves, where observations do not show them.
	Truncated
)

// BuiltinAgent is an agent that needs no model. Each takes one of its best legal moves at random.
type BuiltinAgent uint64

const (
	Random    BuiltinAgent = iota
	Greedy                 // most colored pieces in the first round
	Lookahead              // highest certain score
)

// Boards is Count packed boards of one level.
type Boards struct {
	Layout packed.Layout
	Count  int
	Buffer Buffer[BoardWord]
}

// NewBoards allocates boards.
func NewBoards(d Device, level *game.Level, count int) Boards {
	layout := packed.LayoutOf(level)
	return Boards{layout, count, Make[BoardWord](d, count*layout.BoardWords())}
}

// BoardsAfter is Boards as some moves left them, before any restart.
type BoardsAfter struct {
	Layout packed.Layout
	Count  int
	Buffer Buffer[AfterWord]
}

// NewBoardsAfter allocates boards.
func NewBoardsAfter(d Device, level *game.Level, count int) BoardsAfter {
	boards := NewBoards(d, level, count)
	return BoardsAfter{boards.Layout, count, As[AfterWord](boards.Buffer)}
}

// Boards returns the same boards, for an operation that takes any.
func (b BoardsAfter) Boards() Boards { return Boards{b.Layout, b.Count, As[BoardWord](b.Buffer)} }

// Env is a batch of games in play.
type Env struct {
	Boards   Boards
	Series   Buffer[Series] // just one
	Progress Buffer[Progress]
	Actions  Buffer[Action]
	Outcomes Buffer[Outcome]
	// After holds the boards as the last step left them, before any restart. A board that was
	// truncated keeps the swaps that would be legal.
	After BoardsAfter
}

// NewEnv allocates an Env. It is ready once it has a Series and has been Reset.
func NewEnv(d Device, level *game.Level, count int) Env {
	return Env{
		Boards:   NewBoards(d, level, count),
		Series:   Make[Series](d, 1),
		Progress: Make[Progress](d, count),
		Actions:  Make[Action](d, count),
		Outcomes: Make[Outcome](d, count),
		After:    NewBoardsAfter(d, level, count),
	}
}

// Reset deals the first game of every board.
type Reset struct{ Env }

// Step plays Actions and writes Outcomes and After. A board whose game ends starts the game whose
// index is greater by the number of boards. An illegal action changes nothing. On a board that was
// dealt with no legal move, any action ends the game as stuck.
type Step struct {
	Env
	// UnlessRefused may be empty. If it is a Call that Accept has refused, the Step does nothing.
	UnlessRefused View[Call]
}

// StepResult is an Outcome as batch.Result has it.
type StepResult struct {
	Score, Certain        int32
	GameScore, GameMoves  int32
	Status                game.Status
	Illegal, Shuffled     bool
	Terminated, Truncated bool
}

// Report turns the Env's Outcomes into Results.
type Report struct {
	Env
	Results Buffer[StepResult]
}

// Suggest writes an agent's choices into Actions, with 0 where no move is legal.
type Suggest struct {
	Env
	Agent BuiltinAgent
}

// Play plays Count whole games, and writes the GameScore, GameMoves and Status of each.
type Play struct {
	Layout   packed.Layout
	Count    int
	Agent    BuiltinAgent
	Series   View[Series]
	Outcomes Buffer[Outcome]
}

// Mask writes MaskWords words for each board, in which bit a tells whether action a is legal.
type Mask struct {
	Boards Boards
	Masks  Buffer[MaskWord]
}

// NewMask allocates the output of a Mask.
func NewMask(d Device, boards Boards) Mask {
	return Mask{boards, Make[MaskWord](d, boards.Count*boards.Layout.MaskWords())}
}

// Observe writes observations as int8: [board][plane][cell].
type Observe struct {
	Boards Boards
	Planes Buffer[PlaneValue]
}

// NewObserve allocates the output of an Observe.
func NewObserve(d Device, boards Boards) Observe {
	return Observe{boards, Make[PlaneValue](d, boards.Count*boards.Layout.Planes()*boards.Layout.Area())}
}

// Encode writes observations as a network's input: float32 [tile][plane][cell][lane].
type Encode struct {
	Boards Boards
	Input  Buffer[Activation]
}

func (Reset) op()   {}
func (Step) op()    {}
func (Report) op()  {}
func (Suggest) op() {}
func (Play) op()    {}
func (Mask) op()    {}
func (Observe) op() {}
func (Encode) op()  {}
