// Package dqn is the masked DQN of Afrougheh and Roayaei Ardakany (2024), written once for every
// device. All of its state lives on the device, and a step is one Program.
package dqn

import (
	"slices"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/nn"
)

// Learner is a DQN in training. Its Network is the online one.
type Learner struct {
	*learn.Network
	settings    learn.Settings
	exploration device.Exploration
	device      device.Device

	// The games keep their moves in the replay buffer.
	games       *learn.Games
	target      device.Buffer[device.TargetWeight]
	lossTallies device.Buffer[device.LossTally]

	last Update

	// A step is playAndLearn, and then learn for each further update.
	play, playAndLearn, learn device.Program
	count                     learn.Counts
}

// Update is where the latest update left its batch, the online network's values for it, and the
// gradient. It is there to be checked.
type Update struct {
	Batch    device.Transitions
	Values   device.Buffer[device.Activation]
	Gradient device.Buffer[device.WeightGrad]
}

// New sets up a learner at move 0.
func New(d device.Device, s learn.Settings) (*Learner, error) {
	online, err := learn.NewNetwork(d, s)
	if err != nil {
		return nil, err
	}
	l := &Learner{
		Network: online, settings: s, device: d,
		exploration: device.Exploration{
			Seed: s.Seed, Span: max(1, uint64(s.EpsilonSpan*float64(s.Steps))),
			Start: float32(s.EpsilonStart), End: float32(s.EpsilonEnd),
		},
		target: device.Make[device.TargetWeight](d, online.Weights.Len()), lossTallies: device.Make[device.LossTally](d, s.Batch),
	}
	// A run that cannot fill the buffer needs only the part that it reaches.
	if l.games, err = learn.NewGames(d, s, 0, s.Boards, min(s.Buffer, s.Steps+s.Boards)); err != nil {
		return nil, err
	}

	// Passes share their activations where they can, to stay in the CPU's cache. But a GPU runs the
	// target network beside the online one.
	acting := l.NewPass(d, s.Boards)
	updating := acting
	if device.Tiles(s.Batch) != device.Tiles(s.Boards) {
		updating = l.NewPass(d, s.Batch)
	}
	next := updating
	if d.Kind() != device.CPU {
		next = l.NewPass(d, s.Batch)
	}
	play, update := l.playOps(acting), l.learnOps(updating, next)

	if l.play, err = d.Compile(play...); err != nil {
		return nil, err
	}
	if l.playAndLearn, err = d.Compile(slices.Concat(play, update)...); err != nil {
		return nil, err
	}
	if s.Updates > 1 {
		if l.learn, err = d.Compile(update...); err != nil {
			return nil, err
		}
	}
	return l, device.Run(d, device.CopyAll(device.As[device.Weight](l.target), l.Weights.View()))
}

// playOps makes one ε-greedy legal move on every board, and remembers it.
func (l *Learner) playOps(pass nn.Pass) []device.Op {
	env := l.games.Env
	legal := device.NewMask(l.device, env.Boards)
	act := device.Act{Mask: legal, Exploration: l.exploration, Moves: l.games.Moves.View(), Values: pass.Output().View(), Actions: env.Actions}
	return slices.Concat(pass.Forward(l.Weights, env.Boards), []device.Op{legal, act}, l.games.Play())
}

// learnOps makes one update. The target network's pass, next, may be the same as the online one's.
func (l *Learner) learnOps(pass, next nn.Pass) []device.Op {
	d, s := l.device, l.settings
	batch := device.NewTransitions(d, s.Level, s.Batch)
	nextLegal := device.NewMask(d, batch.After.Boards())
	valueGrad, gradient := device.Make[device.ActivationGrad](d, pass.Output().Len()), device.Make[device.WeightGrad](d, l.Weights.Len())
	l.last = Update{batch, pass.Output(), gradient}

	// 1. Sample transitions.
	ops := []device.Op{device.Sample{Seed: s.Seed, Moves: l.games.Moves.View(), Updates: l.Updates.View(), Replay: l.games.Kept.View(), Batch: batch}}

	// 2. The target network values the boards after them, and the online one the boards before. In
	// double DQN the online one also chooses the next actions.
	valuesAfter := func(on nn.Pass, weights device.Buffer[device.Weight]) device.Buffer[device.Activation] {
		if ops = append(ops, on.Forward(weights, batch.After.Boards())...); on.Output() != pass.Output() {
			return on.Output()
		}
		kept := on.CopyActions(d)
		ops = append(ops, kept)
		return device.As[device.Activation](kept.To)
	}
	nextValues := valuesAfter(next, device.As[device.Weight](l.target))
	nextChoices := nextValues
	if s.Double {
		nextChoices = valuesAfter(pass, l.Weights)
	}
	ops = append(append(ops, nextLegal), pass.Forward(l.Weights, batch.Before)...)

	// 3. Descend the squared error against reward + discount · the value of the best legal next action.
	ops = append(ops, device.TDLoss{
		Discount: float32(s.Discount), Sampled: batch.Moves.View(), NextMask: nextLegal,
		Values:     pass.Output().View(),
		NextValues: device.As[device.NextValue](nextValues).View(), NextChoices: device.As[device.NextRating](nextChoices).View(),
		ValueGrad: valueGrad, Tallies: l.lossTallies,
	})
	steps, warmupSteps := (s.Steps+s.Boards-1)/s.Boards, max(s.Warmup-1, 0)/s.Boards
	return slices.Concat(ops, pass.Backward(d, l.Weights, valueGrad, gradient), l.Optimize(gradient, l.target, (steps-warmupSteps)*s.Updates))
}

// Step starts one move on every board and, after the warm-up, the updates that follow it.
func (l *Learner) Step() error {
	l.count.Moves += l.settings.Boards
	if l.count.Moves < l.settings.Warmup {
		return l.play()
	}
	l.count.Updates += l.settings.Updates
	err := l.playAndLearn()
	for update := 1; update < l.settings.Updates && err == nil; update++ {
		err = l.learn()
	}
	return err
}

// Moves returns the number of moves played.
func (l *Learner) Moves() int { return l.count.Moves }

// LastUpdate tells where to find the latest update's data.
func (l *Learner) LastUpdate() Update { return l.last }
