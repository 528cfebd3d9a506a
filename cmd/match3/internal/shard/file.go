package shard

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/match3-sim/match3/internal/format/text"
)

const (
	format  = "match3 shard"
	version = 1
)

var errOtherFormat = errors.New("it is not a shard; eval and playtest write those with --shard")

// Settings are all that decides a command's games, by name. Shards merge only if theirs are equal.
type Settings map[string]string

// File is what one process played.
type File struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Command string `json:"command"`
	Part
	Settings Settings `json:"settings"`
	// Checksum is the Digest of Tallies, whose form is the command's own.
	Checksum string          `json:"checksum"`
	Tallies  json.RawMessage `json:"tallies"`

	// Path is where the file was read.
	Path string `json:"-"`
}

// New returns a shard, to be written as JSON.
func New(command string, part Part, settings Settings, tallies any) (File, error) {
	data, err := json.Marshal(tallies)
	return File{Format: format, Version: version, Command: command, Part: part, Settings: settings, Checksum: Digest(data), Tallies: data}, err
}

// Digest stands in settings for something too long to show.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:8])
}

// Read reads shard files, and those in folders. In a folder, other JSON is passed over.
func Read(paths []string) (files []File, err error) {
	for _, path := range paths {
		found, err := readPath(path)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	return files, nil
}

func readPath(path string) (files []File, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		file, err := readFile(path)
		return []File{file}, err
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		if file, err := readFile(filepath.Join(path, entry.Name())); err == nil {
			files = append(files, file)
		} else if !errors.Is(err, errOtherFormat) {
			return nil, err
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("the folder %s holds no shard", path)
	}
	return files, nil
}

func readFile(path string) (File, error) {
	source, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer source.Close()
	file, err := decode(text.NewReader(source))
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	file.Path = path
	return file, nil
}

func decode(r io.Reader) (file File, err error) {
	values := json.NewDecoder(r)
	err = values.Decode(&file)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	var tallies bytes.Buffer
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return File{}, errors.New("the file is empty or cut short; run that shard again")
	case err != nil && !mistyped:
		return File{}, fmt.Errorf("not a shard: %w", err)
	case file.Format != format:
		return File{}, errOtherFormat
	case file.Version > version:
		return File{}, fmt.Errorf("the shard's format is version %d, and this match3 reads up to %d; use the one that wrote it", file.Version, version)
	case values.More():
		return File{}, errors.New("more follows the shard; give each shard a file of its own")
	case err != nil, file.Number < 1, file.Number > file.Count, file.Count > maxCount,
		json.Compact(&tallies, file.Tallies) != nil, Digest(tallies.Bytes()) != file.Checksum:
		return File{}, errors.New("the shard is damaged; run it again")
	}
	return file, nil
}
