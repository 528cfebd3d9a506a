// Package ptx translates PTX, NVIDIA's virtual instruction set, to C++ for the stand-in driver.
//
// Each PTX function becomes a C++ function that runs one thread. Its text leans on two headers in
// internal/check/standin/driver: instructions.h gives arithmetic PTX's meaning, and kernel.h reaches
// memory and other threads. Whatever the translator does not know stops the translation.
package ptx

import (
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
)

// Translate returns the C++ for a module of PTX. The stand-in runs the result only for a program
// that loads image, which is the fatbin made from source, or source itself. The error lists every
// unknown opcode at once.
func Translate(source, image string) (cpp string, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			cpp, err = "", r
		default:
			panic(r)
		}
	}()
	t := translator{functions: map[string]*emitter{}, globals: &scope{}, matches: map[string]match{}, unknown: map[string]bool{}}
	t.translate(parse(source))
	if len(t.unknownReports) > 0 {
		return "", errors.New(strings.Join(t.unknownReports, "\n") + "\n" + howToAddOpcodes)
	}
	t.describeModule(image)
	return t.out.String(), nil
}

const howToAddOpcodes = "To add an opcode that maps registers to a register, add a row to forms in " +
	"internal/check/standin/ptx/forms.go; for any other, add one to handlers in instruction.go. " +
	"Then add a case to internal/check/standin/instructions_test.go."

// translator holds what a module's functions share.
type translator struct {
	out       strings.Builder
	target    int
	functions map[string]*emitter
	kernels   []*emitter
	blocks    []*basicBlock
	globals   *scope
	matches   map[string]match
	// deviceVariables are the global and const ones, and sharedVariables those of any scope. The
	// runtime knows each by its place in the list.
	deviceVariables, sharedVariables []*variable
	unknown                          map[string]bool
	unknownReports                   []string
}

func (t *translator) printf(format string, args ...any) { fmt.Fprintf(&t.out, format, args...) }

func (t *translator) translate(m *module) {
	t.target = m.target
	for _, v := range m.variables {
		t.globals.add(t.place(v))
	}
	t.printf("#include \"instructions.h\"\n#include \"kernel.h\"\n\nnamespace standin {\nnamespace {\n\n")
	for _, f := range m.functions {
		e := newEmitter(t, f)
		t.functions[f.name] = e
		if f.isKernel {
			t.kernels = append(t.kernels, e)
		} else {
			t.printf("%s;\n", e.signature())
		}
	}
	for _, f := range m.functions {
		t.printf("\n%s", t.functions[f.name].emit())
	}
}

// place gives a global, const or shared variable its number, and returns its address.
func (t *translator) place(v *variable) *symbol {
	s := &symbol{variable: v}
	if v.space == "shared" {
		s.cpp = fmt.Sprintf("shared_address(%d, %d)", len(t.sharedVariables), v.align)
		t.sharedVariables = append(t.sharedVariables, v)
		if len(t.sharedVariables) > maxSharedVariables {
			refuse(v.line, "more than %d shared variables", maxSharedVariables)
		}
		return s
	}
	if len(v.initial) > v.bytes {
		refuse(v.line, "%s has more initial values than elements", v.name)
	}
	s.cpp = fmt.Sprintf("thread.block->variables[%d]", len(t.deviceVariables))
	t.deviceVariables = append(t.deviceVariables, v)
	return s
}

// maxSharedVariables is kSharedSlots in kernel.h, less the null slot.
const maxSharedVariables = 4095

// describeModule writes the tables that the driver reads. Each list ends with an empty entry.
func (t *translator) describeModule(image string) {
	for _, k := range t.kernels {
		t.printf("\nconst Parameter parameters_%s[] = {", k.cppName)
		offsets := parameterOffsets(k.params)
		for i, p := range k.params {
			t.printf("{%d, %d}, ", offsets[i], p.bytes)
		}
		t.printf("{}};\nconst SharedVariable shared_%s[] = {", k.cppName)
		reached := k.reachable()
		for i, v := range t.sharedVariables {
			if slices.ContainsFunc(reached, func(e *emitter) bool { return e.usesShared[v] }) {
				t.printf("{%q, shared_address(%d, %d), %d}, ", v.name, i, v.align, v.bytes)
			}
		}
		t.printf("{}};\n")
	}

	t.describeBlocks()
	t.printf("\nconst Kernel kernels[] = {\n")
	for _, k := range t.kernels {
		waits := slices.ContainsFunc(k.reachable(), func(e *emitter) bool { return e.waits })
		t.printf("    {%q, %[2]s, parameters_%[2]s, shared_%[2]s, %d, {%d, %d, %d}, %t, basic_blocks},\n", k.name, k.cppName,
			k.maxThreads, k.requiredBlock[0], k.requiredBlock[1], k.requiredBlock[2], waits)
	}
	t.printf("    {}};\n\nconst DeviceVariable variables[] = {\n")
	for _, v := range t.deviceVariables {
		t.printf("    {%q, %d, \"", v.name, v.bytes)
		for _, b := range v.initial {
			t.printf("\\x%02x", b)
		}
		t.printf("\", %d},\n", len(v.initial))
	}

	hash := fnv.New64a()
	hash.Write([]byte(image))
	t.printf("    {}};\n\n}  // namespace\n\n")
	t.printf("extern \"C\" const Translation match3_translation = {%d, %#xu, %d, kernels, variables};\n",
		len(image), hash.Sum64(), t.target)
	t.printf("\n}  // namespace standin\n")
}

// reachable lists the function and all that it may call.
func (e *emitter) reachable() []*emitter {
	found := []*emitter{e}
	for i := 0; i < len(found); i++ {
		for callee := range found[i].calls {
			if !slices.Contains(found, callee) {
				found = append(found, callee)
			}
		}
	}
	return found
}

func parameterOffsets(params []*variable) []int {
	offsets := make([]int, len(params))
	end := 0
	for i, p := range params {
		offsets[i] = (end + p.align - 1) / p.align * p.align
		end = offsets[i] + p.bytes
	}
	return offsets
}
