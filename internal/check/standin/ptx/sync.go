package ptx

import "fmt"

// wholeBlockBarrier refuses all but barrier 0 for the whole block, which is __syncthreads.
func (e *emitter) wholeBlockBarrier(number operand) {
	e.waits = true
	if number.text != "0" {
		refuse(e.line, "only barrier 0 is modeled")
	}
}

func (e *emitter) barrier(in *instruction, _ []string) string {
	e.wantOperands(in, 1)
	e.wholeBlockBarrier(in.operands[0])
	return fmt.Sprintf("barrier(false, %d);", in.line)
}

func (e *emitter) barrierReduce(in *instruction, groups []string) string {
	e.wantOperands(in, 3)
	e.wholeBlockBarrier(in.operands[1])
	test := map[string]string{"popc": "", "or": " != 0", "and": " == thread.block->size.count()"}[groups[0]]
	count := fmt.Sprintf("barrier(%s, %d)", e.read(in.operands[2], "pred"), in.line)
	return e.write(in.operands[0], dataType(groups[1]), count+test)
}

// meet is a C++ expression that waits for the lanes in the last operand, and trades a value with
// them.
func (e *emitter) meet(in *instruction, value string) string {
	e.waits = true
	mask := e.read(in.operands[len(in.operands)-1], "u32")
	return fmt.Sprintf("meet_lanes(%q, %s, %s, %d)", in.opcode, mask, value, in.line)
}

func (e *emitter) syncWarp(in *instruction, _ []string) string {
	e.wantOperands(in, 1)
	e.waits = true
	return fmt.Sprintf("sync_warp(%s, %d);", e.read(in.operands[0], "u32"), in.line)
}

func (e *emitter) shuffle(in *instruction, groups []string) string {
	e.wantOperands(in, 5)
	to := in.operands[0]
	cpp := fmt.Sprintf("{ ShuffleSource from = shfl_%s(thread.lane, %s, %s); ",
		groups[0], e.read(in.operands[2], "u32"), e.read(in.operands[3], "u32"))
	cpp += fmt.Sprintf("b32 value = %s.from(from.lane); ", e.meet(in, e.read(in.operands[1], "b32")))
	if to.kind == pair {
		cpp += e.write(to.items[1], "pred", "from.in_range") + " "
		to = to.items[0]
	}
	return cpp + e.write(to, "b32", "value") + " }"
}

var votes = map[string]struct {
	result dataType
	cpp    string
}{
	"all.pred":   {"pred", "met.ballot() == met.lanes"},
	"any.pred":   {"pred", "met.ballot() != 0"},
	"uni.pred":   {"pred", "met.ballot() == 0 || met.ballot() == met.lanes"},
	"ballot.b32": {"b32", "met.ballot()"},
}

func (e *emitter) vote(in *instruction, groups []string) string {
	e.wantOperands(in, 3)
	v := votes[groups[0]]
	return fmt.Sprintf("{ Meeting met = %s; %s }",
		e.meet(in, e.read(in.operands[1], "pred")), e.write(in.operands[0], v.result, v.cpp))
}
