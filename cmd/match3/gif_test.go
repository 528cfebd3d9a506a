package main

import (
	"bytes"
	"image/gif"
	"os"
	"testing"

	"github.com/match3-sim/match3/internal/check/devicetest"
)

const (
	// oneMoveLevel has one legal move, action 8: the top right cell with the one below it.
	oneMoveLevel = `{"colors": 7, "moves": 2, "board": ["0 0 1", "2 3 0", "4 5 6"]}`
	twoGames     = "\n" + `{"level": ` + oneMoveLevel + `, "seed": 0, "moves": []}` + "\nnonsense\n" + `{"level": ` + oneMoveLevel + `, "seed": 0, "moves": [8]}` + "\n"
)

func TestGIFDrawsTheChosenGame(t *testing.T) {
	t.Chdir(t.TempDir())
	frames := func(flags string) int {
		match3(t, twoGames, "replay - --gif out.gif "+flags).succeeded(t)
		return len(devicetest.Must(gif.DecodeAll(bytes.NewReader(devicetest.Must(os.ReadFile("out.gif"))(t))))(t).Image)
	}
	if first, second, fourth := frames(""), frames("--line 2"), frames("--line 4"); first != second || fourth < first+8 {
		t.Errorf("the games have %d, %d and %d frames", first, second, fourth)
	}
}

func TestGIFRefusalsLeaveEveryFileAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	devicetest.Check(t, os.WriteFile("games.jsonl", []byte(twoGames), 0o666))
	devicetest.Check(t, os.Symlink("games.jsonl", "link.gif"))
	for flags, want := range map[string]string{
		"--gif=":                 "needs a file's name",
		"--gif out.gif --json":   "not both",
		"--line 2":               "needs that flag",
		"--gif out.gif --line 0": "from 1 to",
	} {
		match3(t, "", "replay games.jsonl "+flags).failedWith(t, 2, want)
	}
	for flags, want := range map[string]string{
		"--gif games.jsonl":      "is not a GIF",
		"--gif link.gif":         "is not a GIF",
		"--gif .":                "is not a GIF",
		"--gif nowhere/out.gif":  "cannot write nowhere/out.gif",
		"--gif out.gif --line 1": "the next is on line 2",
		"--gif out.gif --line 3": "line 3: not JSON",
		"--gif out.gif --line 5": "its last is on line 4",
	} {
		match3(t, "", "replay games.jsonl "+flags).failedWith(t, 1, want)
	}
	entries := devicetest.Must(os.ReadDir("."))(t)
	if after := string(devicetest.Must(os.ReadFile("link.gif"))(t)); after != twoGames || len(entries) != 2 {
		t.Errorf("the folder has %v, and the replay %q", entries, after)
	}
}

func TestTheGameInTheREADMEIsStillAWin(t *testing.T) {
	steps := decode[struct{ Steps []struct{ Status string } }](t, match3(t, "", "replay --json ../../docs/level99.jsonl").succeeded(t).out).Steps
	if end := steps[len(steps)-1].Status; end != "won" {
		t.Errorf("it ends as %s", end)
	}
}
