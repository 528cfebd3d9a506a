package main

import (
	"go/format"
	"go/types"
	"maps"
	"slices"
)

// goFile returns the encoders, and the checks that fail to compile once a declaration has changed.
func (all *declarations) goFile(fingerprint uint32) ([]byte, error) {
	imports := map[string]bool{}
	qualifier := func(pkg *types.Package) string {
		if pkg == all.pkg {
			return ""
		}
		imports[pkg.Path()] = true
		return pkg.Name()
	}

	var body text
	body.line("// Fingerprint identifies the C++ that was generated with this file.")
	body.line("const Fingerprint = %#x\n", fingerprint)
	all.writeChecks(&body, qualifier)
	for kind, s := range all.kernels() {
		body.line("func (%s) Kernel() Kernel { return Kernel{%d, %q, %q} }", s.name, kind, cppName(s.stem()), s.directives["kernel"])
	}
	body.line("")
	for kind, s := range all.jobs() {
		body.line("func (%s) Job() JobKind { return %d }", s.name, kind)
	}
	for _, s := range all.structs {
		if s.stem() != s.name {
			writeEncoder(&body, s)
		}
	}

	var file text
	file.line("%spackage abi\n\nimport (", banner)
	for _, path := range slices.Sorted(maps.Keys(imports)) {
		file.line("%q", path)
	}
	file.line(")\n\n%s", body.String())
	return format.Source([]byte(file.String()))
}

func (all *declarations) writeChecks(t *text, qualifier types.Qualifier) {
	t.line("// An error in this function means that a declaration has changed, and C++ has not: run `make kernels`.")
	t.line("func _() {\nvar same [1]struct{}")
	for _, c := range all.constants {
		t.line("_ = same[%s-%s]", c.Name(), c.Val())
	}
	for _, e := range all.enums {
		for _, value := range e.values {
			prefix := qualifier(value.Pkg())
			if prefix != "" {
				prefix += "."
			}
			t.line("_ = same[%s%s-%s]", prefix, value.Name(), value.Val())
		}
	}
	for _, s := range all.structs {
		members, _ := s.goType.Underlying().(*types.Struct)
		t.line("\nvar _ struct {")
		for i := range members.NumFields() {
			writeMember(t, members, i, qualifier)
		}
		t.line("} = %s{}", s.name)
	}
	t.line("}\n")
}

func writeMember(t *text, members *types.Struct, i int, qualifier types.Qualifier) {
	member := members.Field(i)
	line := types.TypeString(member.Type(), qualifier)
	if !member.Embedded() {
		line = member.Name() + " " + line
	}
	if tag := members.Tag(i); tag != "" {
		line += " `" + tag + "`"
	}
	t.line("%s", line)
}

func writeEncoder(t *text, s *structure) {
	t.line("\nfunc (a %s) encode(e *Encoded) {", s.name)
	t.line("e.Words = make([]uint64, %d)", roundUp(s.size, wordBytes)/wordBytes)
	for _, l := range s.leaves {
		switch l.access {
		case byValue:
			t.line("put(e, %d, a.%s)", l.offset, l.path)
		case reads:
			t.line("e.read(%d, a.%s.Span)", l.offset, l.path)
		case writes:
			t.line("e.write(%d, a.%s.Span)", l.offset, l.path)
		}
	}
	t.line("}")
}
