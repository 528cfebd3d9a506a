package ptx

import (
	"fmt"
	"slices"
)

// jump is a use of a label.
type jump struct {
	label
	from *basicBlock
}

func (e *emitter) jump(target string) string {
	e.jumps = append(e.jumps, jump{label{e.line, target}, e.flow.current})
	return fmt.Sprintf("goto l_%s;", identifier(target))
}

func (e *emitter) branch(in *instruction, _ []string) string {
	e.wantOperands(in, 1)
	return e.jump(in.operands[0].text)
}

func (e *emitter) branchByIndex(in *instruction, _ []string) string {
	e.wantOperands(in, 2)
	targets, ok := e.branchTables[in.operands[1].text]
	if !ok {
		refuse(in.line, "there is no .branchtargets %s", in.operands[1].text)
	}
	cpp := fmt.Sprintf("switch (%s) {", e.read(in.operands[0], "u32"))
	for i, target := range targets {
		cpp += fmt.Sprintf(" case %d: %s", i, e.jump(target))
	}
	return cpp + fmt.Sprintf(` default: trap("brx.idx is past its table", %d); }`, in.line)
}

// call translates "call (results), name, (arguments)", where either list may be missing.
func (e *emitter) call(in *instruction, _ []string) string {
	var callees []string
	var passed []operand
	for _, o := range in.operands {
		if o.kind == callList {
			passed = append(passed, o.items...)
		} else {
			callees = append(callees, o.text)
		}
	}
	if len(callees) != 1 || e.module.functions[callees[0]] == nil || e.module.functions[callees[0]].isKernel {
		refuse(in.line, "only direct calls of this module's functions are modeled")
	}
	callee := e.module.functions[callees[0]]
	e.calls[callee] = true

	expected := slices.Concat(callee.results, callee.params)
	if len(passed) != len(expected) {
		refuse(in.line, "%s has %d results and parameters, not %d", callee.name, len(expected), len(passed))
	}
	cpp := callee.cppName + "(thread"
	for i, o := range passed {
		cpp += ", " + e.locate(operand{kind: address, text: o.text}, "param", expected[i].bytes, plainRead)
	}
	return cpp + ");"
}

func (e *emitter) leave(in *instruction, _ []string) string {
	e.wantOperands(in, 0)
	if in.opcode == "exit" && !e.isKernel {
		refuse(in.line, "exit is modeled only in a kernel's own body")
	}
	e.flow.current.successors = append(e.flow.current.successors, e.flow.exit)
	return e.flow.exit.visit() + " return;"
}

func (e *emitter) trap(in *instruction, _ []string) string {
	e.wantOperands(in, 0)
	return fmt.Sprintf(`trap("trap", %d);`, in.line)
}
