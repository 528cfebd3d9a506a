package device_test

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

const devicePath = "github.com/match3-sim/match3/internal/device"

// compiled imports a package as the go command has built it.
func compiled() types.Importer {
	return importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		file, err := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path).Output()
		if err != nil {
			return nil, err
		}
		return os.Open(string(bytes.TrimSpace(file)))
	})
}

type bufferField struct {
	path string
	kind types.Type
}

// bufferFields lists the fields of a struct, at any depth, that are buffers or hold some.
func bufferFields(path string, kind types.Type) []bufferField {
	members, isStruct := kind.Underlying().(*types.Struct)
	if !isStruct {
		return nil
	}
	var fields []bufferField
	for member := range members.Fields() {
		field := bufferField{path + "." + member.Name(), member.Type()}
		if isBuffer(field.kind) {
			fields = append(fields, field)
			continue
		}
		inner := bufferFields(field.path, field.kind)
		if len(inner) > 0 {
			fields = append(append(fields, field), inner...)
		}
	}
	return fields
}

func isBuffer(kind types.Type) bool {
	name, _, _ := strings.Cut(strings.TrimPrefix(kind.String(), devicePath+"."), "[")
	return name == "Buffer" || name == "View" || name == "Span"
}

func TestNoOperationHasTwoBuffersOfOneType(t *testing.T) {
	pkg, err := compiled().Import(devicePath)
	if err != nil {
		t.Fatal(err)
	}
	op, _ := pkg.Scope().Lookup("Op").Type().Underlying().(*types.Interface)
	pairs := 0
	for _, name := range pkg.Scope().Names() {
		declared, isType := pkg.Scope().Lookup(name).(*types.TypeName)
		if !isType || !types.Implements(declared.Type(), op) {
			continue
		}
		fields := bufferFields(name, declared.Type())
		for i, first := range fields {
			for _, second := range fields[:i] {
				pairs++
				if types.AssignableTo(first.kind, second.kind) {
					t.Errorf("%s and %s can be swapped", second.path, first.path)
				}
			}
		}
	}
	if pairs < 300 {
		t.Errorf("found only %d pairs of buffers", pairs)
	}
}

func TestASwapOfTwoBuffersDoesNotCompile(t *testing.T) {
	const source = `package caller
import "` + devicePath + `"
func _(adam device.Adam, forward device.Forward, replay device.Transitions) { _ = %s }`
	imports := compiled()
	check := func(expression string) error {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, "caller.go", fmt.Sprintf(source, expression), 0)
		if err != nil {
			t.Fatal(err)
		}
		_, err = (&types.Config{Importer: imports}).Check("caller", files, []*ast.File{file}, nil)
		return err
	}
	for _, c := range []struct{ literal, first, second string }{
		{"device.Adam{Means: %s, Squares: %s}", "adam.Means", "adam.Squares"},
		{"device.SGD{Weights: %s, Target: %s}", "adam.Weights", "adam.Target"},
		{"device.Forward{Input: %s, Output: %s}", "forward.Output.View()", "forward.Output"},
		{"device.Transitions{Before: %s, After: %s}", "replay.Before", "replay.After"},
	} {
		if err := check(fmt.Sprintf(c.literal, c.first, c.second)); err != nil {
			t.Errorf("the right order is refused: %v", err)
		}
		swapped := fmt.Sprintf(c.literal, c.second, c.first)
		refusal, refused := errors.AsType[types.Error](check(swapped))
		if !refused || !strings.Contains(refusal.Msg, "cannot use "+c.second) {
			t.Errorf("%s gave %q", swapped, refusal.Msg)
		}
	}
}
