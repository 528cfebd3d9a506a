package actorcritic

import (
	"slices"

	"github.com/match3-sim/match3/internal/chance"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/nn"
)

// actor plays rollouts on a batch of boards, and finds gradients from them.
type actor struct {
	settings learn.Settings
	device   device.Device
	weights  device.Buffer[device.Weight]
	games    *learn.Games
	// steps is the number of moves that each board makes in a rollout.
	steps   int
	tallies device.Buffer[device.PolicyTally]
	last    Update

	play, finish device.Program
	// differentiate leaves the gradient of the rollout's next batch in last.Gradient.
	differentiate []device.Op
}

// Update is where the latest update left its rollout, its batch, the network's outputs for that,
// and the gradient. It is there to be checked.
type Update struct {
	Rollout     device.Rollout
	Boards      device.Boards
	Moves       device.Buffer[device.Move]
	Predictions device.Buffer[device.Prediction]
	Outputs     device.Buffer[device.Activation]
	Gradient    device.Buffer[device.WeightGrad]
}

// newActor sets up one of `actors` actors, each with its share of the boards and its own number.
// It plays with `weights`, and `updates` tells it which batch is next.
func newActor(d device.Device, s learn.Settings, network *learn.Network, number, actors int, weights device.Buffer[device.Weight], updates device.Buffer[device.UpdateCount]) (*actor, error) {
	boards, moves := s.Boards/actors, s.Rollout()/actors
	games, err := learn.NewGames(d, s, number, boards, moves)
	if err != nil {
		return nil, err
	}
	a := &actor{settings: s, device: d, weights: weights, games: games, steps: moves / boards}
	a.last.Rollout = device.Rollout{Transitions: games.Kept, Predictions: device.Make[device.Prediction](d, moves)}

	// A3C learns from a whole rollout at once, and takes its advantages as they are.
	batch, scaling := moves, device.Buffer[device.Scaling]{}
	if s.Algorithm == learn.PPO {
		batch, scaling = s.Batch, device.Make[device.Scaling](d, 1)
	}
	// The passes share their activations if they can, to stay in the CPU's cache.
	acting := network.NewPass(d, boards)
	updating := acting
	if device.Tiles(batch) != device.Tiles(boards) {
		updating = network.NewPass(d, batch)
	}
	a.differentiate = a.gradientOps(updating, batch, scaling, updates)
	if a.play, err = d.Compile(a.playOps(acting, s.Seed+chance.Mix(uint64(number)))...); err != nil {
		return nil, err
	}
	a.finish, err = d.Compile(a.advantageOps(acting, scaling)...)
	return a, err
}

// playOps draws a legal move on every board, and keeps it.
func (a *actor) playOps(pass nn.Pass, seed uint64) []device.Op {
	env := a.games.Env
	legal := device.NewMask(a.device, env.Boards)
	draw := device.SampleActions{Mask: legal, Seed: seed, Moves: a.games.Moves.View(), Outputs: pass.Output().View(), Actions: env.Actions, Predictions: a.last.Rollout.Predictions}
	return slices.Concat(pass.Forward(a.weights, env.Boards), []device.Op{legal, draw}, a.games.Play())
}

// advantageOps values the boards at which the rollout or a game was cut short, and then the moves.
func (a *actor) advantageOps(pass nn.Pass, scaling device.Buffer[device.Scaling]) []device.Op {
	s, boards := a.settings, a.games.Env.Boards.Count
	// Only a plain level truncates, and a board's truncations are at least a game's length apart.
	stretches := [][2]int{{a.steps - 1, a.steps}}
	for first := 0; s.Level.Plain() && first < a.steps-1; first += s.Level.Moves() {
		stretches = append(stretches, [2]int{first, min(first+s.Level.Moves(), a.steps-1)})
	}
	row := device.Tiles(boards) * device.Lanes * device.SizeOf[float32]()
	ends, values := device.NewBoards(a.device, s.Level, boards), device.Make[device.Activation](a.device, len(stretches)*device.Tiles(boards)*device.Lanes)
	var ops []device.Op
	for i, stretch := range stretches {
		ops = append(ops, device.BootstrapBoards{Rollout: a.games.Kept.View(), First: stretch[0], End: stretch[1], Boards: ends})
		ops = append(append(ops, pass.Forward(a.weights, ends)...), pass.CopyValue(values.Slice(i*row, row)))
	}
	return append(ops, device.Advantages{
		Rollout: a.last.Rollout, Boards: boards, Horizon: s.Horizon, Discount: float32(s.Discount), Lambda: float32(s.Lambda),
		EndValues: values.View(), GameLength: s.Level.Moves(), Scaling: scaling,
	})
}

func (a *actor) gradientOps(pass nn.Pass, batch int, scaling device.Buffer[device.Scaling], updates device.Buffer[device.UpdateCount]) []device.Op {
	d, s, u := a.device, a.settings, &a.last
	u.Boards, u.Moves, u.Predictions = device.NewBoards(d, s.Level, batch), device.Make[device.Move](d, batch), device.Make[device.Prediction](d, batch)
	u.Outputs, u.Gradient, a.tallies = pass.Output(), device.Make[device.WeightGrad](d, a.weights.Len()), device.Make[device.PolicyTally](d, batch)
	loss := device.PolicyLoss{
		Objective: device.Objective{ValueWeight: float32(s.ValueWeight), EntropyWeight: float32(s.EntropyWeight)},
		Mask:      device.NewMask(d, u.Boards), Moves: u.Moves.View(), Predictions: u.Predictions.View(), Scaling: scaling.View(),
		Outputs: u.Outputs.View(), OutputGrad: device.Make[device.ActivationGrad](d, u.Outputs.Len()), Tallies: a.tallies,
	}
	if s.Algorithm == learn.PPO {
		loss.Objective.Clip = float32(s.Clip)
	}
	return slices.Concat(
		[]device.Op{device.Minibatch{Seed: s.Seed, Updates: updates.View(), Rollout: u.Rollout.View(), Boards: u.Boards, Moves: u.Moves, Predictions: u.Predictions}},
		pass.Forward(a.weights, u.Boards),
		[]device.Op{loss.Mask, loss},
		pass.Backward(d, a.weights, loss.OutputGrad, u.Gradient),
	)
}

// rollOut plays a rollout, and works out its advantages.
func (a *actor) rollOut() error {
	for range a.steps {
		if err := a.play(); err != nil {
			return err
		}
	}
	return a.finish()
}
