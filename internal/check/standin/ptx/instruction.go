package ptx

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// handler translates opcodes that do more than compute a register.
type handler struct {
	opcodes *regexp.Regexp
	// translate is given the pattern's groups, and returns C++ statements.
	translate func(e *emitter, in *instruction, groups []string) string
}

// match is an opcode's handler. It has no groups if the opcode is unknown.
type match struct {
	handler
	groups []string
}

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile("^(?:" + pattern + ")$") }

// Threads run one at a time on coherent memory, so ordering and cache modifiers change no value.
// Ordering matters to the search for races.
const (
	ordering   = `(?:\.(?:weak|volatile|relaxed|acquire|release|acq_rel))?(?:\.(?:cta|gpu|sys))?`
	caching    = `(?:\.(?:ca|cg|cs|lu|cv|wb|wt))?`
	memoryType = `(?:\.v([24]))?\.([bus](?:8|16|32|64)|f32|f64)`
	barrier    = `(?:bar|barrier)(?:\.cta)?`
)

var handlers = []handler{
	{whole(`ld` + ordering + `(?:\.(param|global|const|shared|local))?` + caching + `(?:\.nc)?` + memoryType),
		(*emitter).load},
	{whole(`ldu(?:\.(global))?` + memoryType), (*emitter).load},
	{whole(`st` + ordering + `(?:\.(param|global|shared|local))?` + caching + memoryType), (*emitter).store},
	{whole(`(atom|red)` + ordering + `(?:\.(global|shared))?\.(\w+)\.(\w+)`), (*emitter).atomic},
	{whole(`membar\.(?:cta|gl|sys)|fence(?:\.(?:sc|acq_rel))?\.(?:cta|gpu|sys)`), (*emitter).fence},

	{whole(`bra(?:\.uni)?`), (*emitter).branch},
	{whole(`brx\.idx(?:\.uni)?`), (*emitter).branchByIndex},
	{whole(`call(?:\.uni)?`), (*emitter).call},
	{whole(`ret(?:\.uni)?|exit`), (*emitter).leave},
	{whole(`trap`), (*emitter).trap},

	{whole(barrier + `\.sync(?:\.aligned)?`), (*emitter).barrier},
	{whole(barrier + `\.red\.(popc|and|or)(?:\.aligned)?\.(u32|pred)`), (*emitter).barrierReduce},
	{whole(`bar\.warp\.sync`), (*emitter).syncWarp},
	{whole(`shfl\.sync\.(up|down|bfly|idx)\.b32`), (*emitter).shuffle},
	{whole(`vote\.sync\.(all\.pred|any\.pred|uni\.pred|ballot\.b32)`), (*emitter).vote},
	{whole(`mma\.sync\.aligned\.m16n8k16\.row\.col\.f32\.bf16\.bf16\.f32`), (*emitter).multiplyMatrices},
}

func (e *emitter) instruction(in *instruction) {
	e.line = in.line
	if e.flow.current == nil {
		e.beginBlock(in.line)
	}
	e.flow.current.lastLine = in.line
	e.flow.current.instructions++

	cpp := e.dispatch(in)
	if in.guard != nil {
		cpp = fmt.Sprintf("if (%s) { %s }", e.read(*in.guard, "pred"), cpp)
	}
	fmt.Fprintf(&e.code, "  %s  // %d: %s\n", cpp, in.line, in.opcode)

	switch name, _, _ := strings.Cut(in.opcode, "."); name {
	case "bra", "brx", "ret", "exit", "trap":
		e.endBlock(in.guard != nil)
	case "call":
		e.endBlock(true)
	}
}

func (e *emitter) dispatch(in *instruction) string {
	if isPacking(in) {
		return e.pack(in)
	}
	if f, ok := formOf()[in.opcode]; ok {
		return e.compute(in, f)
	}
	m, seen := e.module.matches[in.opcode]
	if !seen {
		for _, h := range handlers {
			if m = (match{h, h.opcodes.FindStringSubmatch(in.opcode)}); m.groups != nil {
				break
			}
		}
		e.module.matches[in.opcode] = m
	}
	if m.groups == nil {
		return e.unknownOpcode(in)
	}
	return m.translate(e, in, m.groups[1:])
}

// unknownOpcode notes an opcode and lets the translation go on, so that one error lists them all.
func (e *emitter) unknownOpcode(in *instruction) string {
	if m := e.module; !m.unknown[in.opcode] {
		m.unknown[in.opcode] = true
		m.unknownReports = append(m.unknownReports,
			fmt.Sprintf("PTX line %d: unknown opcode %s in %s", in.line, in.opcode, e.name))
	}
	return ""
}

func (e *emitter) wantOperands(in *instruction, n int) {
	if len(in.operands) != n {
		refuse(in.line, "%s is translated with %d operands, not %d", in.opcode, n, len(in.operands))
	}
}

func isPacking(in *instruction) bool {
	return (in.opcode == "mov.b32" || in.opcode == "mov.b64") &&
		slices.ContainsFunc(in.operands, func(o operand) bool { return o.kind == vector })
}

// pack translates a mov that joins registers into one, or splits one, lowest part first.
func (e *emitter) pack(in *instruction) string {
	e.wantOperands(in, 2)
	joined := dataType(strings.TrimPrefix(in.opcode, "mov."))
	to, from := in.operands[0], in.operands[1]
	count := max(len(to.items), len(from.items))
	if count != 2 && count != 4 {
		refuse(in.line, "mov packs 2 or 4 elements, not %d", count)
	}
	part := joined.sized(joined.bytes() / count)

	var pieces []string
	if from.kind == vector {
		for i, item := range from.items {
			pieces = append(pieces, fmt.Sprintf("%s(%s) << %d", joined, e.read(item, part), 8*part.bytes()*i))
		}
		return e.write(to, joined, strings.Join(pieces, " | "))
	}
	for i, item := range to.items {
		pieces = append(pieces, e.write(item, part, fmt.Sprintf("%s >> %d", e.read(from, joined), 8*part.bytes()*i)))
	}
	return strings.Join(pieces, " ")
}
