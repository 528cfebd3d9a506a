package ptx

import (
	"fmt"
	"strings"
)

// bf16Target is the first architecture with bf16.
const bf16Target = 80

// multiplyMatrices translates "mma d, a, b, c", in which each operand is this lane's fragment.
func (e *emitter) multiplyMatrices(in *instruction, _ []string) string {
	e.wantOperands(in, 4)
	if e.module.target < bf16Target {
		refuse(in.line, "%s needs .target sm_%d", in.opcode, bf16Target)
	}
	e.waits = true
	fragment := func(o operand, count int, t dataType) string {
		var values []string
		for _, item := range e.elements(o, count) {
			values = append(values, e.read(item, t))
		}
		return "{" + strings.Join(values, ", ") + "}"
	}
	cpp := fmt.Sprintf("{ Fragments mine = {%s, %s, %s}; mma_m16n8k16_bf16(mine, %d);",
		fragment(in.operands[1], 4, "b32"), fragment(in.operands[2], 2, "b32"), fragment(in.operands[3], 4, "f32"), in.line)
	for i, to := range e.elements(in.operands[0], 4) {
		cpp += " " + e.write(to, "f32", fmt.Sprintf("mine.sum[%d]", i))
	}
	return cpp + " }"
}
