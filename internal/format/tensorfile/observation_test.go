package tensorfile

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAFileRecordsItsObservationsAndOthersAreRefused(t *testing.T) {
	const key = "observation_version"
	format, path := Format{Name: "match3 model", Version: 1}, filepath.Join(t.TempDir(), "file")
	reload := func(file *File) (*File, error) {
		if err := file.Save(path); err != nil {
			t.Fatal(err)
		}
		return Load(path, format)
	}

	file, err := reload(New(format))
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
