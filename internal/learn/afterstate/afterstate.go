// Package afterstate learns by TD what the board that a certain cascade leaves is worth. It plays the
// move with the best certain score plus value, and the refills are all the exploration it needs.
package afterstate

import (
	"cmp"
	"errors"
	"slices"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/plan/search"
)

// Algorithm names this learner in files and on the command line.
const Algorithm = "afterstate"

// ErrDiverged tells that the weights have grown until they wrap around.
var ErrDiverged = errors.New("the weights have overflowed")

// Training plays the games from this index up, and evaluation those below.
const firstGame = 1 << 63

// Learner is a run's state on a device. Its numbers are whole, so every device learns the same.
type Learner struct {
	device   device.Device
	settings Settings
	learn    device.TDUpdate
	step     device.Program
	moves    int
}

// New starts from the built-in value.
func New(d device.Device, s Settings) (*Learner, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	env := device.NewEnv(d, s.Level, s.Boards)
	l := &Learner{device: d, settings: s, learn: device.TDUpdate{
		Env: env, Schedule: s.schedule(), Weights: device.Make[device.ValueWeight](d, search.WeightCount(s.Level)), Moves: device.Make[device.MoveCount](d, 1).View(),
		Afterstates: device.Make[device.AfterstateWord](d, 2*env.Boards.Buffer.Len()), Steps: device.Make[device.TDStep](d, 2*s.Boards),
		Tallies: device.Make[device.TDTally](d, s.Boards),
	}}
	err := cmp.Or(device.Write(d, env.Series, device.Series{Seed: s.Seed, FirstGame: firstGame}), device.Run(d, device.Reset{Env: env}))
	if err != nil {
		return nil, err
	}
	l.step, err = d.Compile(
		device.Search{Env: env, Weights: l.learn.Weights.View()}, l.learn,
		device.Step{Env: env}, device.Advance{Counter: l.learn.Moves.Span, Amount: s.Boards},
	)
	return l, err
}

// Step plays a move on every board, and learns from the one before.
func (l *Learner) Step() error {
	l.moves += l.settings.Boards
	return l.step()
}

// Moves returns the number of moves played so far.
func (l *Learner) Moves() int { return l.moves }

// Report holds means over the time since the last Report. One with nothing to average is NaN.
type Report struct {
	// Return is a game's score, or on a level with goals the share of games won.
	Return float64
	// Value is that of the afterstates, in pieces or as a chance of winning, and Loss its squared error.
	Loss, Value float64
}

// Report reads the device's tallies and clears them.
func (l *Learner) Report() (Report, error) {
	if _, err := l.weights(); err != nil {
		return Report{}, err
	}
	tallies, err := device.Read[device.TDTally](l.device, l.learn.Tallies)
	var sums Report
	var games, parts float64
	for _, t := range tallies {
		games, parts = games+float64(t.Games), parts+float64(t.Updates*device.ErrorParts)
		sums = Report{sums.Return + float64(t.Returns), sums.Loss + float64(t.ErrorSquares), sums.Value + float64(t.Value)}
	}
	return Report{sums.Return / games, sums.Loss / parts, sums.Value / parts}, cmp.Or(err, device.Clear(l.device, l.learn.Tallies))
}

func (l *Learner) weights() ([]int32, error) {
	weights, err := device.Read[int32](l.device, l.learn.Weights)
	if err == nil && (slices.Min(weights) < -largestWeight || slices.Max(weights) > largestWeight) {
		err = ErrDiverged
	}
	return weights, err
}

// Model returns the value as it is now.
func (l *Learner) Model() (*Model, error) {
	weights, err := l.weights()
	return &Model{Level: l.settings.Level, Weights: weights}, err
}
