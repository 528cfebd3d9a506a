package source

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/go/packages"
)

// cmp.Or(prepare(), move()) reads as if it stopped at the first failure, but all its arguments run.
func TestCmpOrIsNotUsedOnErrors(t *testing.T) {
	for _, fault := range cmpOrFaults(t, moduleRoot) {
		t.Errorf("%s: %s", fault.at, fault.reason)
	}
}

func TestTheCheckOfCmpOrFindsPlantedFaults(t *testing.T) {
	var got []string
	for _, fault := range cmpOrFaults(t, "testdata/planted") {
		got = append(got, filepath.Base(fault.at.Filename)+": "+fault.reason)
	}
	want := []string{"errors.go: " + onErrors, "renamed_test.go: " + onErrors, "withcgo.go: " + unknownType}
	if !slices.Equal(got, want) {
		t.Errorf("got %q; want %q", got, want)
	}
}

const (
	onErrors    = "cmp.Or runs all its arguments; check each error with an if"
	unknownType = "the type of this cmp.Or is unknown in a build without cgo; use an if"
)

type fault struct {
	at     token.Position
	reason string
}

// cmpOrFaults returns the uses of cmp.Or under a folder that are not known to be on something other than errors.
func cmpOrFaults(t *testing.T, folder string) []fault {
	positions := token.NewFileSet()
	files := parseAll(t, positions, folder)
	var uses []token.Position
	for _, path := range slices.Sorted(maps.Keys(files)) {
		for _, use := range cmpOrUses(files[path]) {
			uses = append(uses, positions.Position(use.Pos()))
		}
	}

	results := resultTypes(t, uses)
	errorType := types.Universe.Lookup("error").Type().Underlying().(*types.Interface)
	var faults []fault
	for _, use := range uses {
		result, known := results[use]
		if !known {
			faults = append(faults, fault{use, unknownType})
		} else if types.Implements(result, errorType) {
			faults = append(faults, fault{use, onErrors})
		}
	}
	return faults
}

// cmpOrUses finds the name Or wherever it follows the name under which a file imports cmp. It leaves out
// calls with a literal argument, which choose a default whatever the build.
func cmpOrUses(file *ast.File) (uses []*ast.Ident) {
	index := slices.IndexFunc(file.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == "cmp" })
	if index < 0 {
		return nil
	}
	packageName := "cmp"
	if renamed := file.Imports[index].Name; renamed != nil {
		packageName = renamed.Name
	}
	isLiteral := func(argument ast.Expr) bool {
		_, ok := argument.(*ast.BasicLit)
		return ok
	}
	// A call is visited before the function that it calls.
	calledWithLiteral := map[ast.Expr]bool{}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.CallExpr:
			calledWithLiteral[node.Fun] = slices.ContainsFunc(node.Args, isLiteral)
		case *ast.SelectorExpr:
			isOr := node.Sel.Name == "Or" && types.ExprString(node.X) == packageName
			if isOr && !calledWithLiteral[node] {
				uses = append(uses, node.Sel)
			}
		}
	}
	return uses
}

// resultTypes type-checks the packages of some uses of cmp.Or, and returns what each use returns. To
// be quick it reads source, without cgo, and so compiles nothing.
func resultTypes(t *testing.T, uses []token.Position) map[token.Position]types.Type {
	var folders []string
	for _, use := range uses {
		folders = append(folders, filepath.Dir(use.Filename))
	}
	config := &packages.Config{
		Mode:      packages.LoadAllSyntax,
		Env:       append(os.Environ(), "CGO_ENABLED=0"),
		Tests:     true,
		ParseFile: parseForCmpOr,
	}
	loaded, err := packages.Load(config, slices.Compact(folders)...)
	if err != nil {
		t.Fatal(err)
	}
	results := map[token.Position]types.Type{}
	for _, pkg := range loaded {
		for _, file := range pkg.Syntax {
			for _, use := range cmpOrUses(file) {
				signature, ok := pkg.TypesInfo.Instances[use].Type.(*types.Signature)
				if ok {
					results[pkg.Fset.Position(use.Pos())] = signature.Results().At(0).Type()
				}
			}
		}
	}
	return results
}

// parseForCmpOr drops the functions' bodies from a file that does not use cmp.Or, as checking them
// would take most of the time.
func parseForCmpOr(positions *token.FileSet, path string, text []byte) (*ast.File, error) {
	file, err := parser.ParseFile(positions, path, text, parser.SkipObjectResolution)
	if err != nil || len(cmpOrUses(file)) > 0 {
		return file, err
	}
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			function.Body = nil
		}
	}
	return file, nil
}
