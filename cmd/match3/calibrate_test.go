package main

import (
	"math"
	"strings"
	"testing"

	"github.com/match3-sim/match3/cmd/match3/internal/playtest"
)

// saveFit calibrates three levels with an export of analytics, and leaves a fourth with no players.
func saveFit(t *testing.T) playtest.Report {
	t.Helper()
	t.Chdir(t.TempDir())
	withMoves := func(moves string) string { return strings.Replace(quickDraft, "moves = 4", "moves = "+moves, 1) }
	putFiles(t, map[string]string{
		"live/101.toml": withMoves("4"),
		"live/102.toml": withMoves("6"),
		"live/103.toml": withMoves("8"),
		"live/104.toml": withMoves("5"),
		"players.csv":   "Level,Attempts,Wins\nLevel 101,600,200\nLevel 101,400,100\nLevel 102,1000,580\nLevel 103,1000,800\n",
	})
	line := "playtest live --skill careless,casual --games 2000 --follow-up-games 0 --json --calibrate players.csv --save-fit live/fit.json"
	return decode[playtest.Report](t, match3(t, "", line).succeeded(t).out)
}

func TestASavedFitPredictsAsItsCalibrationDid(t *testing.T) {
	calibrated := saveFit(t)
	const line = "playtest live --games 2000 --follow-up-games 0 --json --fit live/fit.json --skill "
	saved := decode[playtest.Report](t, match3(t, "", line+"careless,casual").succeeded(t).out)
	if len(saved.Levels) != 4 || *saved.Levels[0].Fitted.Players != 0.3 || saved.Levels[3].Fitted.Players != nil {
		t.Fatalf("%+v", saved.Levels)
	}
	for i, level := range saved.Levels {
		if want := calibrated.Levels[i].Fitted; math.Abs(level.Fitted.Expected-want.Expected) > 1e-9 || level.Fitted.Mix != want.Mix {
			t.Errorf("%s has %+v; want %+v", level.Name, level.Fitted, want)
		}
	}
	match3(t, "", line+"careless").failedWith(t, 1, "the fit needs the skills careless and casual")

	putFiles(t, map[string]string{"cut.json": textOf(t, "live/fit.json")[:200], "later.json": `{"format": "match3 fit", "version": 2}`})
	match3(t, "", "tune live --out tuned --fit cut.json").failedWith(t, 1, "not a whole one")
	match3(t, "", "tune live --out tuned --fit later.json").failedWith(t, 1, "version 2")
	match3(t, "", "tune live --out tuned --fit players.csv").failedWith(t, 1, "--save-fit")
}

func TestLevelsThatAreTunedForAFitPassItsCheck(t *testing.T) {
	saveFit(t)
	report := decode[tuneReport](t, match3(t, "", "tune live --out tuned --fit live/fit.json --json").succeeded(t).out)
	// The target is 60% ± 8, and the players win 30%, 58% and 80%.
	for i, want := range []string{"tuned", "unchanged", "tuned"} {
		if report.Levels[i].Outcome != want {
			t.Errorf("%+v; want %s", report.Levels[i], want)
		}
	}
	// A tuned level may be near the edge of its band, so the check needs many games.
	const line = "playtest tuned --check --fit live/fit.json --games 10000 --follow-up-games 0 --json"
	check := decode[playtest.Report](t, match3(t, "", line).succeeded(t).out)
	if len(check.Skills) != 2 {
		t.Errorf("the check played %v; want only the fit's two skills", check.Skills)
	}
	if o := match3(t, "", "compare live/101.toml tuned/101.toml --fit live/fit.json").succeeded(t); !strings.Contains(o.out, "is easier") {
		t.Errorf("%+v", o)
	}
}
