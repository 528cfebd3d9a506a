package ptx

import (
	"fmt"
	"slices"
	"strings"
)

// maxLocalBytes keeps a function's local memory well within its fiber's stack.
const maxLocalBytes = 64 << 10

// emitter translates one function.
type emitter struct {
	*function
	module  *translator
	cppName string

	// C++ lets no goto pass an initialization, so all declarations come before all code.
	declarations, code strings.Builder
	names              int
	scope              *scope
	line               int // of the instruction at hand
	flow               flowGraph
	jumps              []jump
	branchTables       map[string][]string

	calls      map[*emitter]bool
	usesShared map[*variable]bool
	// waits is set by a barrier or a warp operation, which need a fiber for each thread.
	waits bool
}

func newEmitter(module *translator, f *function) *emitter {
	return &emitter{
		function:     f,
		module:       module,
		cppName:      "f_" + identifier(f.name),
		scope:        &scope{parent: module.globals},
		flow:         flowGraph{labeled: map[string]*basicBlock{}},
		branchTables: map[string][]string{},
		calls:        map[*emitter]bool{},
		usesShared:   map[*variable]bool{},
	}
}

// identifier relies on g++ allowing $ in names.
func identifier(name string) string { return strings.ReplaceAll(name, "%", "") }

func (e *emitter) signature() string {
	if e.isKernel {
		return fmt.Sprintf("void %s(Thread& thread, const u8* parameters)", e.cppName)
	}
	params := "Thread& thread"
	for _, p := range slices.Concat(e.results, e.params) {
		params += ", u8* p_" + identifier(p.name)
	}
	return fmt.Sprintf("void %s(%s)", e.cppName, params)
}

func (e *emitter) emit() string {
	offsets := parameterOffsets(e.params)
	for i, p := range slices.Concat(e.results, e.params) {
		s := &symbol{variable: p, cpp: "p_" + identifier(p.name)}
		if e.isKernel {
			s.cpp = fmt.Sprintf("parameters + %d", offsets[i])
		}
		e.scope.add(s)
	}
	e.flow.exit = e.newBlock(0)
	e.beginBlock(e.function.line)
	e.block(e.body)
	e.finishFlow()
	return fmt.Sprintf("%s {\n  pred carry = poison<pred>;\n%s%s}\n",
		e.signature(), e.declarations.String(), e.code.String())
}

func (e *emitter) block(b block) {
	e.scope = &scope{parent: e.scope}
	for _, s := range b {
		switch s := s.(type) {
		case block:
			e.block(s)
		case *variable:
			e.declare(s)
		case label:
			if e.flow.labeled[s.name] != nil {
				refuse(s.line, "the label %s is defined twice", s.name)
			}
			fmt.Fprintf(&e.code, "l_%s:;\n", identifier(s.name))
			e.beginBlock(s.line)
			e.flow.labeled[s.name] = e.flow.current
		case branchTable:
			e.branchTables[s.name] = s.targets
		case *instruction:
			e.instruction(s)
		}
	}
	e.scope = e.scope.parent
}

func (e *emitter) declare(v *variable) {
	if v.initial != nil {
		refuse(v.line, "a %s variable cannot have an initial value", v.space)
	}
	s := &symbol{variable: v}
	switch v.space {
	case "shared":
		s = e.module.place(v)
	case "local":
		if v.bytes > maxLocalBytes {
			refuse(v.line, "%s is larger than the stand-in's %d bytes of local memory", v.name, maxLocalBytes)
		}
		name := e.newName(v.name)
		fmt.Fprintf(&e.declarations, "  LocalArray<%d> %s(thread, %q, %d);\n", v.bytes, name, v.name, v.align)
		s.cpp = name + ".address"
	case "param":
		s.cpp = e.newName(v.name)
		fmt.Fprintf(&e.declarations, "  u8 %s[%d];\n", s.cpp, v.bytes)
	}
	e.scope.add(s)
}

// newName is unique in the function, because PTX's nested scopes become one.
func (e *emitter) newName(name string) string {
	e.names++
	return fmt.Sprintf("v%d_%s", e.names, identifier(name))
}
