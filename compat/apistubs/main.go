// Command apistubs writes the exported API of the module in the current folder as a module of stubs.
//
//	go run ./compat/apistubs [-tags TAGS] FOLDER
//
// apidiff compares two such modules. It cannot be given the real ones, since it knows a type of an
// internal package by name alone: it would report a move, and miss a removed field. In the stubs, an
// exported alias of an internal type is declared as a type of its own, with its fields and methods.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	tags := flag.String("tags", "", "build tags")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: apistubs [-tags TAGS] FOLDER")
		os.Exit(2)
	}
	if err := writeStubs(".", *tags, flag.Arg(0)); err != nil {
		fmt.Fprintln(os.Stderr, "apistubs:", err)
		os.Exit(1)
	}
}

// listedPackage is a part of what `go list -json` prints.
type listedPackage struct {
	ImportPath, Name, Export string
	GoFiles, CgoFiles        []string
	Module                   struct{ Path, GoVersion string }
}

func writeStubs(moduleDir, tags, out string) error {
	listed, err := listExported(moduleDir, tags)
	if err != nil {
		return err
	}
	packages, err := load(listed)
	if err != nil {
		return err
	}
	module := listed[0].Module
	goMod := fmt.Sprintf("module %s\n\ngo %s\n", module.Path, module.GoVersion)
	if err := writeFile(filepath.Join(out, "go.mod"), []byte(goMod)); err != nil {
		return err
	}
	aliases := exportedAliases(packages)
	for _, pkg := range packages {
		source, err := stub(pkg, aliases)
		if err != nil {
			return fmt.Errorf("%s: %w", pkg.Path(), err)
		}
		folder := strings.TrimPrefix(pkg.Path(), module.Path)
		if err := writeFile(filepath.Join(out, folder, "api.go"), source); err != nil {
			return err
		}
	}
	return nil
}

// listExported compiles and returns the packages that another module can import.
func listExported(moduleDir, tags string) ([]listedPackage, error) {
	all, err := goList(moduleDir, "-tags="+tags, "./...")
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, pkg := range all {
		onlyTests := len(pkg.GoFiles)+len(pkg.CgoFiles) == 0
		if pkg.Name != "main" && !isInternal(pkg.ImportPath) && !onlyTests {
			paths = append(paths, pkg.ImportPath)
		}
	}
	if len(paths) == 0 {
		return nil, errors.New("the module exports no package")
	}
	return goList(moduleDir, append([]string{"-tags=" + tags, "-export"}, paths...)...)
}

func isInternal(importPath string) bool {
	return slices.Contains(strings.Split(importPath, "/"), "internal")
}

func goList(dir string, arguments ...string) ([]listedPackage, error) {
	command := exec.Command("go", append([]string{"list", "-json"}, arguments...)...)
	command.Dir = dir
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	var listed []listedPackage
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var pkg listedPackage
		if err := decoder.Decode(&pkg); err != nil {
			return nil, err
		}
		listed = append(listed, pkg)
	}
	return listed, nil
}

// load reads the packages' types from what the compiler wrote.
func load(listed []listedPackage) ([]*types.Package, error) {
	exportFiles := map[string]string{}
	for _, pkg := range listed {
		exportFiles[pkg.ImportPath] = pkg.Export
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exportFiles[path])
	})
	var packages []*types.Package
	for _, pkg := range listed {
		loaded, err := compiled.Import(pkg.ImportPath)
		if err != nil {
			return nil, err
		}
		packages = append(packages, loaded)
	}
	return packages, nil
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}
