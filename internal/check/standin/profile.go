package standin

// Repeats says what a profile does with a launch that repeats an earlier one. It does so if it has
// that one's kernel and number of blocks, and the same holds for the two launches before each.
type Repeats int

const (
	// RunRepeats runs every launch.
	RunRepeats Repeats = iota
	// SkipRepeats reports the earlier launch again, and runs nothing. The work's results are then
	// wrong, but a loop whose cost does not depend on its data is counted in the time of one pass.
	SkipRepeats
)

// Launch is what one launch of a kernel did.
type Launch struct {
	// Original is its own place in the profile or, if it was skipped, that of the launch that it repeats.
	Original int
	Kernel   string
	// These count as in Counters.
	Blocks, GlobalBytes, TensorProducts int64
	// Code lists the basic blocks that ran.
	Code []BasicBlock
}

// BasicBlock is a stretch of PTX with no branch into or out of its middle.
type BasicBlock struct {
	FirstLine, LastLine, Instructions int
	// Warps counts the times that a warp ran it. Lanes that part at a branch run in separate groups
	// until their paths meet again, and each group counts. Lanes adds up the groups' sizes.
	Warps, Lanes int64
}
