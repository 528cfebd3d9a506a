// Package compat_test checks that what each release wrote still works. See README.md.
package compat_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/match3-sim/match3/game"
)

// A replay names its level, so it is played twice: on today's built-in level, and on the release's file.
func TestReleasedLevelsAndReplaysGiveTheSameSteps(t *testing.T) {
	levelFiles, err := filepath.Glob("testdata/v*/levels/*.toml")
	if err != nil || len(levelFiles) == 0 {
		t.Fatalf("found no released levels: %v", err)
	}
	for _, levelFile := range levelFiles {
		release := filepath.Dir(filepath.Dir(levelFile))
		name := strings.TrimSuffix(filepath.Base(levelFile), ".toml")
		t.Run(filepath.Base(release)+"/"+name, func(t *testing.T) {
			releasedLevel, err := game.LoadLevel(levelFile)
			if err != nil {
				t.Fatal(err)
			}
			replays := readReplays(t, filepath.Join(release, "replays", name+".jsonl"))
			steps := readSteps(t, filepath.Join(release, "replays", name+".steps.gz"))
			if len(replays) == 0 || len(replays) != len(steps) {
				t.Fatalf("%d replays have %d results", len(replays), len(steps))
			}
			for i, replay := range replays {
				if !replay.Level.SameGame(releasedLevel) {
					t.Error("the built-in level differs from the released file")
				}
				checkSteps(t, replay, steps[i])
				replay.Level = releasedLevel
				checkSteps(t, replay, steps[i])
			}
		})
	}
}

// step is an entry of `match3 replay --json`.
type step map[string]any

// checkSteps compares the keys that the release printed, so that a frame may gain others.
func checkSteps(t *testing.T, replay game.Replay, want []step) {
	t.Helper()
	frames, err := replay.Play()
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(frames)
	if err != nil {
		t.Fatal(err)
	}
	var got []step
	if err := json.Unmarshal(text, &got); err != nil {
		t.Fatal(err)
	}
	if len(got) != len(want) {
		t.Fatalf("the game has %d steps, want %d", len(got), len(want))
	}
	for i := range want {
		for key, value := range want[i] {
			if !reflect.DeepEqual(got[i][key], value) {
				t.Fatalf("step %d has the %s %v, want %v", i, key, got[i][key], value)
			}
		}
	}
}

func readReplays(t *testing.T, path string) []game.Replay {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var replays []game.Replay
	for line := range bytes.Lines(text) {
		replay, err := game.ParseReplay(line)
		if err != nil {
			t.Fatal(err)
		}
		replays = append(replays, replay)
	}
	return replays
}

// readSteps returns the steps of each game.
func readSteps(t *testing.T, path string) [][]step {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	var games [][]step
	for decoder := json.NewDecoder(text); decoder.More(); {
		var line struct{ Steps []step }
		if err := decoder.Decode(&line); err != nil {
			t.Fatal(err)
		}
		games = append(games, line.Steps)
	}
	return games
}
