package device

import (
	"math/bits"

	"github.com/match3-sim/match3/internal/chance"
)

// These are the operations of PPO and A3C. A policy's Outputs are float32
// [tile][output][lane]: a logit for each action, and then the board's value. Its probabilities are
// the softmax over the legal actions alone.

// Prediction is what a policy knew of a move when it was made, and what Advantages adds later.
type Prediction struct{ LogProbability, Value, Advantage, Return float32 }

// Rollout holds the latest moves of a batch of boards, [step][board], as Remember stores them.
type Rollout struct {
	Transitions
	Predictions Buffer[Prediction]
}

// RolloutView is a Rollout that an operation only reads.
type RolloutView struct {
	TransitionsView
	Predictions View[Prediction]
}

// View returns the rollout as the input of an operation.
func (r Rollout) View() RolloutView { return RolloutView{r.Transitions.View(), r.Predictions.View()} }

// SampleActions takes each board's action from a policy, or 0 where none is legal. The Prediction of move
// number n, which has only LogProbability and Value, goes to slot n modulo their number.
type SampleActions struct {
	Mask        Mask
	Seed        uint64
	Moves       View[MoveCount]
	Outputs     View[Activation]
	Actions     Buffer[Action]
	Predictions Buffer[Prediction]
}

// BootstrapBoards fetches boards whose value no Prediction holds. For each board of a Rollout it copies the one
// after the first truncated move in the steps from First up to End, or else after the last of them.
type BootstrapBoards struct {
	Rollout    TransitionsView
	First, End int
	Boards     Boards
}

// Advantages completes a Rollout's Predictions by generalized advantage estimation. Its sums stop at
// a game's end, at the rollout's, and after every Horizon steps.
type Advantages struct {
	Rollout          Rollout
	Boards, Horizon  int
	Discount, Lambda float32
	// EndValues is float32 [row][board], with rows of whole tiles. Row 0 has the values after the last
	// step, and row 1 + t/GameLength those after an earlier step t that was truncated.
	EndValues  View[Activation]
	GameLength int
	// Scaling has room for one, or is empty.
	Scaling Buffer[Scaling]
}

// Scaling normalizes a rollout's advantages. Scale is 1 / (their standard deviation + 1e-8).
type Scaling struct{ Mean, Scale float32 }

// Minibatch copies the next batch of an epoch, which holds each move of the Rollout once. With n batches in
// an epoch, sample i of update u is move Shuffle(Seed, u/n, u%n · batch + i, moves).
type Minibatch struct {
	Seed        uint64
	Updates     View[UpdateCount]
	Rollout     RolloutView
	Boards      Boards
	Moves       Buffer[Move]
	Predictions Buffer[Prediction]
}

// Shuffle returns a place's entry in an epoch's permutation of [0, count). Each of its rounds is one
// to one on numbers of count's width, and they are repeated until the result is in range.
func Shuffle(seed, epoch uint64, place, count int) int {
	width := bits.Len(uint(count - 1))
	for x := uint64(place); ; {
		draws := chance.New(seed, chance.Replay, epoch, 0)
		for range 4 {
			key := draws.Word()
			x = (x*(key|1) + key>>32) & (1<<width - 1)
			x ^= x >> (width/2 + 1)
		}
		if x < uint64(count) {
			return int(x)
		}
	}
}

// PolicyTally adds up one batch position's terms of the loss, its estimates of the policy's KL
// divergence from the one that played (ratio − 1 − log ratio), and the times that it was clipped.
type PolicyTally struct{ Policy, Value, Entropy, Divergence, Clipped float64 }

// Objective weighs the terms of a PolicyLoss.
type Objective struct{ Clip, ValueWeight, EntropyWeight float32 }

// PolicyLoss writes the gradient, with respect to Outputs, of the batch's mean of
//
//	−min(ratio · A, clip(ratio, 1 ± Clip) · A) + ValueWeight · (value − Return)² − EntropyWeight · entropy
//
// where ratio is the action's probability over the one that it had when it was drawn. With a Clip of
// 0 the first term is −A · log probability. A board with no legal move has only the value's term.
type PolicyLoss struct {
	Objective   Objective
	Mask        Mask
	Moves       View[Move]
	Predictions View[Prediction]
	// Scaling is that of Advantages. A is the Advantage after it, or as it is if Scaling is empty.
	Scaling    View[Scaling]
	Outputs    View[Activation]
	OutputGrad Buffer[ActivationGrad]
	Tallies    Buffer[PolicyTally] // one for each sample
}

func (SampleActions) op()   {}
func (BootstrapBoards) op() {}
func (Advantages) op()      {}
func (Minibatch) op()       {}
func (PolicyLoss) op()      {}
