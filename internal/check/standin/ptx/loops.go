package ptx

import (
	"maps"
	"slices"
)

// A break puts the post-dominator of every branch before it beyond the loop. But a card lets the
// lanes that break wait there, and brings the others together again in each turn of the loop.

// loop is a header, and the blocks that lead back to it, the header among them.
type loop struct {
	header *basicBlock
	body   map[*basicBlock]bool
}

// findLoopJoins sets each block's loopJoin, by its innermost loop. The joins must be known.
func (g *flowGraph) findLoopJoins() {
	loops := g.loops()
	slices.SortStableFunc(loops, func(a, b loop) int { return len(a.body) - len(b.body) })
	done := map[*basicBlock]bool{}
	for _, l := range loops {
		for b, join := range l.joinsWithin() {
			if !done[b] && !l.body[b.join] {
				b.loopJoin = join
			}
		}
		maps.Copy(done, l.body)
	}
}

// loops finds the edges that lead back to a block on the way from the function's start.
func (g *flowGraph) loops() []loop {
	predecessors := g.predecessors()
	var loops []loop
	addBackEdge := func(from, header *basicBlock) {
		i := slices.IndexFunc(loops, func(l loop) bool { return l.header == header })
		if i < 0 {
			i = len(loops)
			loops = append(loops, loop{header, map[*basicBlock]bool{header: true}})
		}
		loops[i].grow(from, predecessors)
	}

	seen := map[*basicBlock]bool{}
	onTheWay := map[*basicBlock]bool{}
	var search func(b *basicBlock)
	search = func(b *basicBlock) {
		seen[b] = true
		onTheWay[b] = true
		for _, next := range b.successors {
			if onTheWay[next] {
				addBackEdge(b, next)
			} else if !seen[next] {
				search(next)
			}
		}
		onTheWay[b] = false
	}
	for _, b := range g.blocks {
		if !seen[b] {
			search(b)
		}
	}
	return loops
}

// grow adds a block, and all that lead to it from the header.
func (l loop) grow(b *basicBlock, predecessors map[*basicBlock][]*basicBlock) {
	if l.body[b] {
		return
	}
	l.body[b] = true
	for _, earlier := range predecessors[b] {
		l.grow(earlier, predecessors)
	}
}

// joinsWithin returns the joins in a copy of the loop that has no way out, and ends at its next turn.
func (l loop) joinsWithin() map[*basicBlock]*basicBlock {
	turn := flowGraph{exit: &basicBlock{}}
	copies := map[*basicBlock]*basicBlock{}
	originals := map[*basicBlock]*basicBlock{turn.exit: l.header}
	for b := range l.body {
		copies[b] = &basicBlock{}
		originals[copies[b]] = b
		turn.blocks = append(turn.blocks, copies[b])
	}
	for b, copied := range copies {
		for _, next := range b.successors {
			if next == l.header {
				copied.successors = append(copied.successors, turn.exit)
			} else if l.body[next] {
				copied.successors = append(copied.successors, copies[next])
			}
		}
	}
	turn.findJoins()

	joins := map[*basicBlock]*basicBlock{}
	for b, copied := range copies {
		if len(copied.successors) > 1 {
			joins[b] = originals[copied.join]
		}
	}
	return joins
}
