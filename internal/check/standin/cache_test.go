//go:build match3_cuda && cgo && amd64

package standin

import (
	"os"
	"strings"
	"sync"
	"testing"
)

func TestCompileBuildsEachSourceOnce(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	build := func(text string) os.FileInfo {
		path, err := compile("object", map[string]string{"main.cc": text}, []string{"-c"})
		if err != nil {
			t.Error(err)
		}
		info, err := os.Stat(path)
		if err != nil {
			t.Error(err)
		}
		return info
	}
	var files [4]os.FileInfo
	var builders sync.WaitGroup
	for i := range files {
		builders.Go(func() { files[i] = build("int a;") })
	}
	builders.Wait()
	for _, file := range files {
		if !os.SameFile(file, build("int a;")) {
			t.Error("the same source was built twice")
		}
	}
	if os.SameFile(files[0], build("int b;")) {
		t.Error("another source was given the cached file")
	}
	for range 2 { // a failure must not be cached as a success
		_, err := compile("object", map[string]string{"main.cc": "#error planted"}, []string{"-c"})
		if err == nil || !strings.Contains(err.Error(), "planted") {
			t.Errorf("a broken source gave %v", err)
		}
	}
}
