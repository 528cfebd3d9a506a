// Package manual checks that the links, paths, Make targets and tests that the manual names exist.
package manual

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var pagePatterns = []string{"*.md", "docs/*.md", "kernels/*.md", "compat/*.md"}

// outputFolders are at the top of a checkout only after a build or a run.
var outputFolders = []string{"bin", "build", "dist", "runs", ".tools"}

// placeholders look like paths, but stand for what the reader fills in.
var placeholders = []string{"slurm/n", "testdata/vVERSION"}

var (
	codeBlock   = regexp.MustCompile("(?s)```.*?```")
	anyCode     = regexp.MustCompile("(?s)```.*?```|`[^`]+`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
	pathWord    = regexp.MustCompile(`[\w.*-]+/[\w.*/-]*`)
	makeCommand = regexp.MustCompile("(?m)(?:^|`)make((?: [a-z][a-z0-9-]*)+)")
	makeRule    = regexp.MustCompile(`(?m)^([a-z][a-z0-9 -]*):(?:[^=]|$)`)
	testName    = regexp.MustCompile(`\bTest[A-Z]\w+`)
)

// repository is a checkout, with the names that its pages may use.
type repository struct {
	files          fs.FS
	targets, tests []string
}

func read(t *testing.T, files fs.FS, name string) string {
	t.Helper()
	text, err := fs.ReadFile(files, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func open(t *testing.T, files fs.FS) repository {
	t.Helper()
	r := repository{files: files}
	for _, rule := range makeRule.FindAllStringSubmatch(read(t, files, "Makefile"), -1) {
		r.targets = append(r.targets, strings.Fields(rule[1])...)
	}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && (name == ".git" || slices.Contains(outputFolders, name)) {
			return fs.SkipDir
		}
		if strings.HasSuffix(name, "_test.go") {
			r.tests = append(r.tests, testName.FindAllString(read(t, files, name), -1)...)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (r repository) has(pattern string) bool {
	matches, err := fs.Glob(r.files, pattern)
	return err == nil && len(matches) > 0
}

// anchors lists the names that GitHub gives to a page's headings.
func anchors(text string) []string {
	var names []string
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(text, ""), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

func (r repository) linkWorks(page, target string) bool {
	if strings.Contains(target, "://") {
		return true
	}
	file, anchor, hasAnchor := strings.Cut(target, "#")
	name := page
	if file != "" {
		name = path.Join(path.Dir(page), file)
	}
	if !hasAnchor {
		return r.has(name)
	}
	text, err := fs.ReadFile(r.files, name)
	return err == nil && slices.Contains(anchors(string(text)), anchor)
}

// pathIsMissing takes a word for a path if it starts with a folder at the top or beside the page.
func (r repository) pathIsMissing(page, word string) bool {
	word = path.Clean(strings.TrimSuffix(word, "..."))
	first, _, _ := strings.Cut(word, "/")
	if slices.Contains(outputFolders, first) || slices.Contains(placeholders, word) || !fs.ValidPath(word) {
		return false
	}
	for _, base := range []string{".", path.Dir(page)} {
		if r.has(path.Join(base, first)) {
			return !r.has(path.Join(base, word))
		}
	}
	return false
}

// missing lists all that a page names and the repository lacks.
func (r repository) missing(page, text string) []string {
	var names []string
	for _, match := range link.FindAllStringSubmatch(anyCode.ReplaceAllString(text, ""), -1) {
		if !r.linkWorks(page, match[1]) {
			names = append(names, match[1])
		}
	}

	code := strings.Join(anyCode.FindAllString(text, -1), "\n")
	for _, word := range pathWord.FindAllString(code, -1) {
		if r.pathIsMissing(page, word) {
			names = append(names, word)
		}
	}
	for _, command := range makeCommand.FindAllStringSubmatch(code, -1) {
		for _, target := range strings.Fields(command[1]) {
			if !slices.Contains(r.targets, target) {
				names = append(names, "make "+target)
			}
		}
	}
	for _, test := range testName.FindAllString(code, -1) {
		if !slices.Contains(r.tests, test) {
			names = append(names, test)
		}
	}
	return names
}

func TestAllThatTheManualNamesExists(t *testing.T) {
	r := open(t, os.DirFS("../../.."))
	for _, pattern := range pagePatterns {
		pages, err := fs.Glob(r.files, pattern)
		if err != nil || len(pages) == 0 {
			t.Fatalf("no page matches %s: %v", pattern, err)
		}
		for _, page := range pages {
			for _, name := range r.missing(page, read(t, r.files, page)) {
				t.Errorf("%s names %s, which does not exist", page, name)
			}
		}
	}
}

func TestMissingNamesAreFound(t *testing.T) {
	r := open(t, fstest.MapFS{
		"Makefile":          {Data: []byte("flags := -x\nbuild lint: x\n")},
		"docs/rules.md":     {Data: []byte("# End of a move†\n```sh\n# comment\n```\n")},
		"game/game_test.go": {Data: []byte("func TestKept(t *testing.T) {}\n")},
	})
	right := "[a](rules.md#end-of-a-move) `./game/...` `game/*.go` `bin/match3` `make build lint` `TestKept`\n"
	wrong := "[b](gone.md) [c](rules.md#comment) `game/gone.go` `TestGone`\n```sh\nmake flags\n```\n"
	want := []string{"gone.md", "rules.md#comment", "game/gone.go", "make flags", "TestGone"}
	got := r.missing("docs/page.md", right+wrong)
	if !slices.Equal(got, want) {
		t.Errorf("found %q, want %q", got, want)
	}
}
