package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// source is the package abi without its generated file, which may be stale.
type source struct {
	files []*ast.File
	types *types.Package
}

func load(folder string) (source, error) {
	paths, err := filepath.Glob(filepath.Join(folder, "*.go"))
	if err != nil {
		return source{}, err
	}
	positions := token.NewFileSet()
	var files []*ast.File
	for _, path := range paths {
		if filepath.Base(path) == generatedGo || strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(positions, path, nil, parser.ParseComments)
		if err != nil {
			return source{}, err
		}
		files = append(files, file)
	}
	if len(files) == 0 {
		return source{}, fmt.Errorf("%s has no Go files; give the repository's folder with -root", folder)
	}
	config := types.Config{Importer: compiledPackages(positions), IgnoreFuncBodies: true}
	pkg, err := config.Check("abi", positions, files, nil)
	return source{files, pkg}, err
}

// compiledPackages imports packages as the go command builds them.
func compiledPackages(positions *token.FileSet) types.Importer {
	return importer.ForCompiler(positions, "gc", func(path string) (io.ReadCloser, error) {
		list := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path)
		list.Stderr = os.Stderr
		file, err := list.Output()
		if err != nil {
			return nil, err
		}
		return os.Open(string(bytes.TrimSpace(file)))
	})
}
