package mcts

import (
	"math"

	"github.com/match3-sim/match3/internal/plan/sampler"
)

const (
	// exploration is UCB1's constant, for results that are scaled to a range of 1.
	exploration = 0.3
	// After n visits, a node has opened about moveWidening·√n moves, and a move has met about
	// refillWidening·√n refills.
	moveWidening, refillWidening = 0.5, 4.0
)

// node is a board on which a move is to be chosen, or the end of a game.
type node struct {
	board []uint64
	// future is the index of the draws that led here, and worth is what that move earned.
	future uint64
	worth  int64
	over   bool
	// choices are the legal moves, best afterstate first. Those that are open have edges.
	choices []sampler.Choice
	edges   []edge
	visits  int
}

// edge is a move, and the chance node of its refills.
type edge struct {
	refills []*node
	visits  int
	total   int64
}

func (e *edge) mean() float64 { return float64(e.total) / float64(e.visits) }

// selectMove returns the rank of the next move if it is time to open one, or else of the open move
// with the highest upper confidence bound. `spread` is the range of the results.
func (n *node) selectMove(spread float64) (rank int) {
	open := len(n.edges)
	if open < len(n.choices) && widens(open, n.visits, moveWidening) {
		n.edges = append(n.edges, edge{})
		return open
	}
	// While all results are equal, any positive spread makes the moves take turns.
	bonus := exploration * max(spread, 1) * math.Sqrt(math.Log(float64(n.visits)))
	highest := math.Inf(-1)
	for i := range n.edges {
		bound := n.edges[i].mean() + bonus/math.Sqrt(float64(n.edges[i].visits))
		if bound > highest {
			rank, highest = i, bound
		}
	}
	return rank
}

// mostVisited returns a move's rank. A tie goes to the higher total, and then to the better afterstate.
func (n *node) mostVisited() (rank int) {
	for i, e := range n.edges {
		best := n.edges[rank]
		if e.visits > best.visits || e.visits == best.visits && e.total > best.total {
			rank = i
		}
	}
	return rank
}

func (e *edge) wantsRefill() bool { return widens(len(e.refills), e.visits, refillWidening) }

// nextRefill gives the refills turns, since all were equally likely.
func (e *edge) nextRefill() *node { return e.refills[(e.visits-len(e.refills))%len(e.refills)] }

func widens(children, visits int, factor float64) bool {
	return float64(children*children) <= factor*factor*float64(visits)
}
