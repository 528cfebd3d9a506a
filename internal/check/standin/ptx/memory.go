package ptx

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// locate is a C++ expression for the host memory behind an address operand. Evaluating it checks
// the access.
func (e *emitter) locate(o operand, space string, bytes int) string {
	e.want(o, address)
	if space == "param" {
		s := e.lookup(o.text)
		if s.space != "param" || o.offset < 0 || o.offset+bytes > s.bytes {
			refuse(e.line, "the access is not within a named parameter")
		}
		return fmt.Sprintf("%s + %d", s.cpp, o.offset)
	}
	if s := e.scope.find(o.text); space == "" && s != nil && s.space != "reg" {
		space = s.space
	}
	if space == "const" {
		space = "global"
	}
	return fmt.Sprintf("locate_%s(thread, %s + %d, %d, %d)",
		cmp.Or(space, "generic"), e.read(operand{text: o.text}, "u64"), o.offset, bytes, e.line)
}

// access reads the groups that ld and st share.
func access(groups []string) (space string, count int, t dataType) {
	count, _ = strconv.Atoi(groups[1])
	return groups[0], max(count, 1), dataType(groups[2])
}

func (e *emitter) load(in *instruction, groups []string) string {
	e.wantOperands(in, 2)
	space, count, t := access(groups)
	cpp := fmt.Sprintf("{ const u8* at = %s;", e.locate(in.operands[1], space, count*t.bytes()))
	for i, to := range e.elements(in.operands[0], count) {
		cpp += " " + e.write(to, t, fmt.Sprintf("load<%s>(at + %d)", t, i*t.bytes()))
	}
	return cpp + " }"
}

func (e *emitter) store(in *instruction, groups []string) string {
	e.wantOperands(in, 2)
	space, count, t := access(groups)
	cpp := fmt.Sprintf("{ u8* at = %s;", e.locate(in.operands[0], space, count*t.bytes()))
	for i, from := range e.elements(in.operands[1], count) {
		cpp += fmt.Sprintf(" store<%s>(at + %d, %s);", t, i*t.bytes(), e.read(from, t))
	}
	return cpp + " }"
}

// atomics gives each operation's types, and its new value in terms of old and the sources b and c.
var atomics = map[string]struct{ types, cpp string }{
	"add":  {"u32 s32 u64 f32 f64", "old + b"},
	"inc":  {"u32", "old >= b ? 0 : old + 1"},
	"dec":  {"u32", "old == 0 || old > b ? b : old - 1"},
	"min":  {"u32 s32 u64 s64", "old < b ? old : b"},
	"max":  {"u32 s32 u64 s64", "old > b ? old : b"},
	"and":  {"b32 b64", "old & b"},
	"or":   {"b32 b64", "old | b"},
	"xor":  {"b32 b64", "old ^ b"},
	"exch": {"b32 b64", "b"},
	"cas":  {"b16 b32 b64", "old == b ? c : old"},
}

func (e *emitter) atomic(in *instruction, groups []string) string {
	returnsOld, space, operation, t := groups[0] == "atom", groups[1], groups[2], dataType(groups[3])
	if !slices.Contains(strings.Fields(atomics[operation].types), string(t)) {
		return e.unknownOpcode(in)
	}
	update := atomics[operation].cpp
	if t == "f32" && space != "shared" { // in global memory it flushes subnormals
		update = "flush(flush(old) + flush(b))"
	}
	sources := []string{"b"}
	if operation == "cas" {
		sources = append(sources, "c")
	}
	addressAt := 0
	if returnsOld {
		addressAt = 1
	}
	e.wantOperands(in, addressAt+1+len(sources))

	cpp := fmt.Sprintf("{ u8* at = %s; %s old = load<%[2]s>(at);", e.locate(in.operands[addressAt], space, t.bytes()), t)
	for i, name := range sources {
		cpp += fmt.Sprintf(" %s %s = %s;", t, name, e.read(in.operands[addressAt+1+i], t))
	}
	cpp += fmt.Sprintf(" store<%s>(at, %s);", t, update)
	if returnsOld {
		cpp += " " + e.write(in.operands[0], t, "old")
	}
	return cpp + " }"
}

func (e *emitter) fence(in *instruction, _ []string) string {
	e.wantOperands(in, 0)
	return ";"
}
