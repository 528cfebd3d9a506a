package device

// The general value is a small network over the ValueInputs of an afterstate. docs/value.md describes it.
const (
	ValueInputCount = 176
	FirstHidden     = 64
	SecondHidden    = 32
)

// SureWin is a chance of winning of 1.
const SureWin = 1 << 30

// Example is an afterstate for the general value to learn from.
type Example struct {
	// Inputs are as the network sees them.
	Inputs [ValueInputCount]int16
	// Chance is the value's own estimate, and Target is the mean worth of the futures that followed.
	Chance, Target int32
	// Exists is 0 if the board has too few moves to fill this place, or if the move is sure to win.
	Exists int32
	// Played is 1 for the move that was written into Actions.
	Played int32
}

// Backup makes Examples from the boards of a set of levels with goals. Each board's Budget.Width best
// afterstates meet the same Budget.Samples futures. The move that does best, with its own afterstate
// counted as Budget.Prior futures, is written into Actions.
type Backup struct {
	Env
	Budget Budget
	// Weights are those of a general value.
	Weights  View[ValueWeight]
	Examples Buffer[Example] // Budget.Width for each board, the best afterstate first
}

func (Backup) op() {}
