package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// declarations is what the two sides share, with each struct after those that it holds.
type declarations struct {
	pkg       *types.Package
	constants []constantDeclaration
	enums     []enum
	structs   []*structure
	// shared has every type that C++ knows by name, by the Go type that it stands for.
	shared map[types.Type]*declaration
}

// declaration is a type of the package abi, with its comment.
type declaration struct {
	name, doc string
	goType    types.Type
	// directives maps each word after //abi: to the rest of its line.
	directives map[string]string
	structure  *structure
}

func (d *declaration) has(directive string) bool {
	_, found := d.directives[directive]
	return found
}

type constantDeclaration struct {
	*types.Const
	doc string
}

type enum struct {
	*declaration
	values []*types.Const
}

// goOnly are the package's exported structs that serve Go alone.
var goOnly = []string{"Kernel", "Encoded"}

func describe(pkg source) (*declarations, error) {
	all := &declarations{pkg: pkg.types, shared: map[types.Type]*declaration{}}
	var declared []*declaration
	for _, file := range pkg.files {
		for _, node := range file.Decls {
			if group, ok := node.(*ast.GenDecl); ok {
				declared = append(declared, all.readGroup(group)...)
			}
		}
	}
	for _, d := range declared {
		if err := d.checkDirectives(); err != nil {
			return nil, err
		}
		all.shared[d.goType] = d
	}
	for _, d := range declared {
		if _, isInteger := d.goType.Underlying().(*types.Basic); isInteger {
			all.enums = append(all.enums, enum{d, constantsOf(d.goType)})
			continue
		}
		if err := all.layOut(d); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// readGroup notes a group's constants, and returns its shared types.
func (all *declarations) readGroup(group *ast.GenDecl) []*declaration {
	var groupDoc *ast.CommentGroup
	if group.Lparen == token.NoPos {
		groupDoc = group.Doc
	}
	var declared []*declaration
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				value, isConstant := all.pkg.Scope().Lookup(name.Name).(*types.Const)
				if isConstant && value.Exported() && !isNamed(value.Type()) {
					all.constants = append(all.constants, constantDeclaration{value, cmp.Or(spec.Doc, groupDoc).Text()})
				}
			}
		case *ast.TypeSpec:
			goType := types.Unalias(all.pkg.Scope().Lookup(spec.Name.Name).Type())
			if !spec.Name.IsExported() || types.IsInterface(goType) || slices.Contains(goOnly, spec.Name.Name) {
				continue
			}
			doc := cmp.Or(spec.Doc, groupDoc)
			d := &declaration{name: spec.Name.Name, doc: doc.Text(), goType: goType, directives: directivesIn(doc)}
			if spec.Assign != token.NoPos {
				d.doc += "Go documents this as " + types.TypeString(goType, (*types.Package).Name) + ".\n"
			}
			declared = append(declared, d)
		}
	}
	return declared
}

// isNamed tells an enum's constant from a plain one.
func isNamed(goType types.Type) bool {
	_, named := types.Unalias(goType).(*types.Named)
	return named
}

func directivesIn(doc *ast.CommentGroup) map[string]string {
	directives := map[string]string{}
	if doc == nil {
		return directives
	}
	for _, comment := range doc.List {
		if line, found := strings.CutPrefix(comment.Text, "//abi:"); found {
			word, rest, _ := strings.Cut(line, " ")
			directives[word] = rest
		}
	}
	return directives
}

func (d *declaration) checkDirectives() error {
	for word, rest := range d.directives {
		switch {
		case !slices.Contains([]string{"aligned", "kernel", "host", "item", "block"}, word):
			return fmt.Errorf("%s has the unknown directive //abi:%s", d.name, word)
		case word != "aligned" && !strings.HasSuffix(d.name, "Args"):
			return fmt.Errorf("%s has //abi:%s, so its name must end in Args", d.name, word)
		case word == "kernel" && rest == "":
			return fmt.Errorf("%s needs a module after //abi:kernel", d.name)
		}
	}
	return nil
}

// constantsOf returns the exported constants of a named type in its own package, by value.
func constantsOf(goType types.Type) []*types.Const {
	named, ok := goType.(*types.Named)
	if !ok {
		return nil
	}
	scope := named.Obj().Pkg().Scope()
	var values []*types.Const
	for _, name := range scope.Names() {
		value, isConstant := scope.Lookup(name).(*types.Const)
		if isConstant && value.Exported() && value.Type() == goType {
			values = append(values, value)
		}
	}
	slices.SortStableFunc(values, func(a, b *types.Const) int {
		return constant.Sign(constant.BinaryOp(a.Val(), token.SUB, b.Val()))
	})
	return values
}

// with returns the structs that have any of some directives.
func (all *declarations) with(directives ...string) []*structure {
	var found []*structure
	for _, s := range all.structs {
		if slices.ContainsFunc(directives, s.has) {
			found = append(found, s)
		}
	}
	return found
}

// kernels and jobs are in the order of their kinds.
func (all *declarations) kernels() []*structure { return all.with("kernel", "host") }
func (all *declarations) jobs() []*structure    { return all.with("block", "item") }
