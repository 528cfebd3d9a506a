package source

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

const moduleRoot = "../../.."

// parseAll parses the Go files under a folder, whatever their build tags, and returns them by their
// absolute paths. It leaves out the folders that the go command does.
func parseAll(t *testing.T, positions *token.FileSet, folder string) map[string]*ast.File {
	t.Helper()
	root, err := filepath.Abs(folder)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]*ast.File{}
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := entry.Name()
		ignored := name == "testdata" || strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
		if entry.IsDir() && ignored && path != root {
			return filepath.SkipDir
		}
		if entry.IsDir() || ignored || filepath.Ext(name) != ".go" {
			return nil
		}
		files[path], err = parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(files) == 0 {
		t.Fatalf("%s has no Go files", root)
	}
	return files
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // The parser has checked it.
	return path
}
