package model

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/match3-sim/match3/internal/format/tensorfile"
)

func TestAFileRecordsItsObservationsAndOthersAreRefused(t *testing.T) {
	const key = "observation_version"
	path := filepath.Join(t.TempDir(), "file")
	reload := func(file *tensorfile.File) (*tensorfile.File, error) {
		if err := file.Save(path); err != nil {
			t.Fatal(err)
		}
		return tensorfile.Load(path, format)
	}

	file, err := reload(tensorfile.New(format))
	if err != nil || file.Metadata[key] != "1" {
		t.Fatalf("a new file: %v, %v", file, err)
	}
	delete(file.Metadata, key)
	if _, err := reload(file); err != nil {
		t.Errorf("a file that records no version: %v", err)
	}
	for _, unknown := range []string{"2", "0", "", "one"} {
		file.Metadata[key] = unknown
		_, err := reload(file)
		if want := `observations of version "` + unknown + `"`; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %s", err, want)
		}
	}
}
