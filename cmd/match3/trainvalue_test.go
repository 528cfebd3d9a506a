package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/plan/forecast"
	"github.com/match3-sim/match3/internal/plan/valuefile"
)

func TestAGeneralValueIsMadeAgainByItsOwnCommand(t *testing.T) {
	path := filepath.Join(t.TempDir(), "general.safetensors")
	match3(t, "", "train-value --steps 1 --level-count 1 --games 0 --seed 3 --device cpu --threads 1 --out", path).succeeded(t)
	first := devicetest.Must(os.ReadFile(path))(t)

	command := strings.TrimPrefix(devicetest.Must(valuefile.Load(path))(t).Command, "match3 ")
	match3(t, "", command+" --device cpu --threads 3 --out", path).succeeded(t)
	if !bytes.Equal(first, devicetest.Must(os.ReadFile(path))(t)) {
		t.Errorf("%q made another file", command)
	}

	match3(t, "", "eval --level pond --games 2 --budget 4 --agent", path, "--agent", "search:"+path, "--agent", "mcts:"+path).succeeded(t)
	match3(t, "", "eval --agent", path).failedWith(t, 1, "levels with goals")
	match3(t, "", "train --algo afterstate --level pond --out", filepath.Join(t.TempDir(), "run"), "--init", path).failedWith(t, 1, "is a general value")
}

// The scores are those that the program which wrote the file gave with it.
func TestAGeneralValueOfFormatVersion2PlaysTheSameGames(t *testing.T) {
	const path = "testdata/general-v2.safetensors"
	for level, want := range map[string]float64{"level99": 40653.5, "palace": 101948.5} {
		printed := match3(t, "", "eval --games 40 --device cpu --json --level "+level+" --agent", path).succeeded(t)
		report := decode[struct {
			Results []struct {
				MeanScore float64 `json:"mean_score"`
			}
		}](t, printed.out)
		if got := report.Results[0].MeanScore; got != want {
			t.Errorf("on %s the mean score is %v; want %v", level, got, want)
		}
	}
	match3(t, "", "forecast pond --games 1 --device cpu --value", path).succeeded(t)
}

func TestTrainValueReplacesNoOtherValue(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.safetensors")
	devicetest.Check(t, os.WriteFile(path, devicetest.Must(os.ReadFile("../../models/afterstate.safetensors"))(t), 0o666))
	match3(t, "", "train-value --out", path).failedWith(t, 1, "a value from train-value")
	match3(t, "", "train-value").failedWith(t, 2, "needs a file's name")
	match3(t, "", "forecast pond --value", path).failedWith(t, 1, "learned on one level")
}

func TestForecastPrintsAndDrawsItsTenths(t *testing.T) {
	picture := filepath.Join(t.TempDir(), "forecast.svg")
	printed := match3(t, "", "forecast pond --games 2 --device cpu --json --plot", picture).succeeded(t)
	report := decode[struct {
		Games, Wins int
		Tenths      []forecast.Tenth
	}](t, printed.out)
	if report.Games != 2 || report.Wins != 2 || len(report.Tenths) != 10 || report.Tenths[9].Moves < 1 {
		t.Errorf("got %+v; want two easy wins", report)
	}
	if !bytes.Contains(devicetest.Must(os.ReadFile(picture))(t), []byte("results of 2 games")) {
		t.Error("the chart lacks its title")
	}
	match3(t, "", "forecast classic").failedWith(t, 1, "has no goals")
	match3(t, "", "forecast").failedWith(t, 2, "needs levels")
}
