package ptx

import (
	"cmp"
	"fmt"
	"slices"
)

// basicBlock is a stretch of instructions that a thread enters only at its start, and leaves only
// at its end. A call ends one too.
type basicBlock struct {
	number              int // in its module
	firstLine, lastLine int
	instructions        int
	successors          []*basicBlock
	// join is where lanes that part at the block's end meet again: its immediate post-dominator.
	// It is nil if the function cannot return from here.
	join *basicBlock
	// loopJoin is set where the join lies beyond the block's loop only because some paths leave that.
	// The lanes that stay in the loop meet here first.
	loopJoin *basicBlock
}

// flowGraph is a function's basic blocks.
type flowGraph struct {
	blocks []*basicBlock
	// exit is an empty block that every return leads to.
	exit *basicBlock
	// current is the block at hand, or nil after one has ended. fallsFrom is the ended one, if it
	// can run on into the next.
	current, fallsFrom *basicBlock
	labeled            map[string]*basicBlock
}

func (e *emitter) newBlock(line int) *basicBlock {
	b := &basicBlock{number: len(e.module.blocks), firstLine: line, lastLine: line}
	e.module.blocks = append(e.module.blocks, b)
	e.flow.blocks = append(e.flow.blocks, b)
	return b
}

// visit is a C++ statement that adds the block to the thread's trace.
func (b *basicBlock) visit() string { return fmt.Sprintf("visit(thread, %d);", b.number) }

// beginBlock ends the block at hand, if there is one, and starts the next.
func (e *emitter) beginBlock(line int) {
	if e.flow.current != nil {
		e.endBlock(true)
	}
	b := e.newBlock(line)
	if from := e.flow.fallsFrom; from != nil {
		from.successors = append(from.successors, b)
	}
	e.flow.current, e.flow.fallsFrom = b, nil
	fmt.Fprintf(&e.code, "  %s\n", b.visit())
}

func (e *emitter) endBlock(fallsThrough bool) {
	if fallsThrough {
		e.flow.fallsFrom = e.flow.current
	}
	e.flow.current = nil
}

// finishFlow links the blocks once all labels are known, and finds their joins.
func (e *emitter) finishFlow() {
	flow := &e.flow
	if flow.current != nil {
		e.endBlock(true)
	}
	if last := flow.fallsFrom; last != nil {
		last.successors = append(last.successors, flow.exit)
		fmt.Fprintf(&e.code, "  %s\n", flow.exit.visit())
	}
	for _, jump := range e.jumps {
		target := flow.labeled[jump.name]
		if target == nil {
			refuse(jump.line, "there is no label %s", jump.name)
		}
		jump.from.successors = append(jump.from.successors, target)
	}
	flow.findJoins()
	flow.findLoopJoins()
}

// findJoins is the algorithm of Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm",
// on the reversed graph.
func (g *flowGraph) findJoins() {
	order := g.postorderFromExit()
	rank := map[*basicBlock]int{}
	for i, b := range order {
		rank[b] = i
	}
	commonJoin := func(a, b *basicBlock) *basicBlock {
		for a != b {
			if rank[a] < rank[b] {
				a = a.join
			} else {
				b = b.join
			}
		}
		return a
	}

	g.exit.join = g.exit
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(order[:len(order)-1]) {
			var join *basicBlock
			for _, next := range b.successors {
				switch {
				case next.join == nil:
				case join == nil:
					join = next
				default:
					join = commonJoin(join, next)
				}
			}
			changed = changed || join != b.join
			b.join = join
		}
	}
}

func (g *flowGraph) predecessors() map[*basicBlock][]*basicBlock {
	predecessors := map[*basicBlock][]*basicBlock{}
	for _, b := range g.blocks {
		for _, next := range b.successors {
			predecessors[next] = append(predecessors[next], b)
		}
	}
	return predecessors
}

// postorderFromExit searches against the edges, so the exit comes last.
func (g *flowGraph) postorderFromExit() []*basicBlock {
	predecessors := g.predecessors()
	var order []*basicBlock
	seen := map[*basicBlock]bool{}
	var search func(b *basicBlock)
	search = func(b *basicBlock) {
		seen[b] = true
		for _, earlier := range predecessors[b] {
			if !seen[earlier] {
				search(earlier)
			}
		}
		order = append(order, b)
	}
	search(g.exit)
	return order
}

// describeBlocks writes the table of BasicBlock that kernel.h declares.
func (t *translator) describeBlocks() {
	t.printf("\nconst BasicBlock basic_blocks[] = {\n")
	for _, b := range t.blocks {
		join := cmp.Or(b.join, b)
		loopJoin := cmp.Or(b.loopJoin, join)
		t.printf("    {%d, %d, %d, %d, %d},\n", b.firstLine, b.lastLine, b.instructions, join.number, loopJoin.number)
	}
	t.printf("    {}};\n")
}
