package reproduce

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/match3-sim/match3/agent"
	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/format/replayfile"
	"github.com/match3-sim/match3/trainer"
)

// testLog keeps the notes, and may interrupt a task as it advances.
type testLog struct {
	notes     strings.Builder
	stopAt    string
	interrupt func()
}

func (l *testLog) Note(format string, args ...any) { fmt.Fprintf(&l.notes, format+"\n", args...) }

func (l *testLog) Begin(name, unit string, _, _ int) (func(int), func()) {
	return func(int) {
		if l.stopAt == name+" "+unit {
			l.interrupt()
		}
	}, func() {}
}

// trial is a reproduction with tiny networks.
type trial struct {
	Options
	// stopAt is a row's name, and then "moves" or "games".
	stopAt string
	charts bool
}

func newTrial(t *testing.T, paper string, only ...string) trial {
	return trial{Options: Options{Paper: paper, Out: t.TempDir(), Steps: 1000, Games: 20, Seed: 3, Only: only, Device: "cpu", Threads: 1}}
}

func (tr trial) try(t *testing.T) (results *Results, notes string, err error) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	log := &testLog{stopAt: tr.stopAt, interrupt: cancel}
	tr.Log = log
	plan := devicetest.Must(NewPlan(tr.Options))(t)
	for _, p := range plan.papers {
		for _, r := range p.rows {
			if r.recipe != nil {
				s := r.recipe.settings.WithNet("mlp")
				s.Hidden, s.Buffer, s.ReportEvery = []int{8}, 1024, 256
				r.recipe.settings = s
			}
		}
		if !tr.charts {
			p.charts = func(*paper, *Results) []picture { return nil }
		}
	}
	err = plan.Run(ctx, func(r *Results) { results = r })
	return results, log.notes.String(), err
}

func (tr trial) run(t *testing.T) (results *Results, notes string) {
	t.Helper()
	results, notes, err := tr.try(t)
	devicetest.Check(t, err)
	return results, notes
}

func (tr trial) fails(t *testing.T, want string) {
	t.Helper()
	if _, _, err := tr.try(t); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v; want an error with %q", err, want)
	}
}

func (tr trial) read(t *testing.T, name string) []byte {
	t.Helper()
	return devicetest.Must(os.ReadFile(filepath.Join(tr.Out, tr.Paper, name)))(t)
}

func TestBudgets(t *testing.T) {
	for _, c := range []struct {
		options Options
		want    map[string]int
	}{
		{Options{}, map[string]int{"a3c-shared": 5_500_000, "dqn-shared-short": 1_500_000, "ppo-deep": 1_500_000, "ppo-paper": 100_000}},
		{Options{Steps: 110_000}, map[string]int{"dqn-shared": 110_000, "dqn-unsplit": 30_000, "ppo-paper": 100_000, "ppo-tuned": 110_000}},
		{Options{Steps: 1}, map[string]int{"dqn-deep": 1, "ppo-paper": 1}},
		{Options{Full: true}, map[string]int{"dqn-deep": 5_500_000, "dqn-shared-short": 0, "ppo-paper": 100_000}},
	} {
		got := map[string]int{}
		for _, paper := range devicetest.Must(NewPlan(c.options))(t).papers {
			for _, r := range paper.rows {
				if r.recipe != nil {
					got[r.name] = r.recipe.settings.Steps
				}
				if r.against != "" && got[r.against] != got[r.name] {
					t.Errorf("%+v: %s and its control have different budgets", c.options, r.name)
				}
			}
		}
		for name, want := range c.want {
			if got[name] != want {
				t.Errorf("%+v: %s has %d moves; want %d", c.options, name, got[name], want)
			}
		}
	}
}

func TestEachAblationDiffersFromItsControlInOneThing(t *testing.T) {
	a := devicetest.Must(NewPlan(Options{Paper: "a", Seed: 7}))(t).papers[0]
	for name, c := range map[string]struct {
		flags  string
		change func(*trainer.Settings)
	}{
		"dqn-unshared": {"--net unshared", func(s *trainer.Settings) { s.Net = "unshared" }},
		"dqn-no-swaps": {"--hide-swaps", func(s *trainer.Settings) { s.HideSwaps = true }},
		"dqn-unsplit":  {"--reward score", func(s *trainer.Settings) { s.Reward = "score" }},
	} {
		got, want := a.row(name).recipe, a.row("dqn-shared-short").recipe.settings
		c.change(&want)
		if !reflect.DeepEqual(got.settings, want) || got.command != "match3 train --algo dqn --preset fast "+c.flags+" --steps 1500000 --seed 7" {
			t.Errorf("%s is %+v", name, got)
		}
	}
}

func TestRowsAgreeWithEvalAndHaveCharts(t *testing.T) {
	tr := newTrial(t, "a", "dqn-shared", "dqn-unsplit")
	tr.charts, tr.Steps = true, 4000
	results, _ := tr.run(t)
	for row, name := range map[string]string{"greedy": "greedy", "dqn-shared": filepath.Join(tr.Out, "a", "dqn-shared")} {
		agents := []*agent.Agent{devicetest.Must(agent.Load(name))(t)}
		want := devicetest.Must(agent.Evaluate(t.Context(), agents, agent.Options{Seed: tr.Seed, Games: tr.Games, Device: "cpu", Threads: 1}))(t)[0]
		checkLine(t, results, code(row), fmt.Sprintf("| %.1f ± ", want.MeanScore), fmt.Sprintf("| %+.1f%% ± ", *want.VsRandom))
	}
	checkLine(t, results, "`dqn-shared`", "| 4,096 ")
	if training := rowOf(t, results, "dqn-shared").Training; !(*training.Seconds > 0) || !strings.HasPrefix(*training.Device, "cpu") {
		t.Errorf("trained for %v s on %s", *training.Seconds, *training.Device)
	}
	if r := rowOf(t, results, "dqn-unsplit"); r.VsRandom == nil || r.Lead != nil {
		t.Errorf("with its control unfinished, the ablation is %+v", r)
	}
	if r := rowOf(t, results, "dqn-deep"); r.Status != Unfinished || r.MeanScore != nil || r.Training.Moves != nil {
		t.Errorf("a row that was not trained is %+v", r)
	}
	for _, name := range []string{"scores.png", "reward.png", "training.png"} {
		devicetest.Must(png.DecodeConfig(bytes.NewReader(tr.read(t, name))))(t)
	}

	devicetest.Check(t, os.RemoveAll(filepath.Join(tr.Out, "a", "dqn-shared")))
	tr.Only = []string{"random"}
	tr.run(t)
	if page := string(tr.read(t, markdownFile)); holds(filepath.Join(tr.Out, "a"), "reward.png") || strings.Contains(page, "reward.png") || !strings.Contains(page, "(scores.png)") {
		t.Errorf("the chart of a deleted run is left, or another is not: %s", page)
	}
}

func TestAnInterruptedReproductionGivesTheSameTable(t *testing.T) {
	whole, broken := newTrial(t, "a", "dqn-shared"), newTrial(t, "a", "dqn-shared")
	whole.Games, broken.Games = 300, 300
	whole.run(t)
	for _, c := range [][2]string{{"dqn-shared moves", "at move 256; run the same command"}, {"dqn-shared games", "run the same command"}} {
		broken.stopAt = c[0]
		broken.fails(t, c[1])
	}
	broken.stopAt = ""
	if _, notes := broken.run(t); strings.Contains(notes, "training") || !strings.Contains(notes, "from game 256 of 300") {
		t.Errorf("it did not go on from where it was: %s", notes)
	}
	if got, want := broken.read(t, markdownFile), whole.read(t, markdownFile); !bytes.Equal(got, want) {
		t.Errorf("got %s\nwant %s", got, want)
	}
	before := broken.read(t, jsonFile)
	if _, notes := broken.run(t); strings.Contains(notes, "dqn-shared") || !bytes.Equal(broken.read(t, jsonFile), before) {
		t.Errorf("a finished reproduction changed or did work: %s", notes)
	}
}

func TestARunWithOtherSettingsIsRefusedBeforeAnyTraining(t *testing.T) {
	tr := newTrial(t, "a", "dqn-unsplit")
	tr.run(t)
	checkpoint := tr.read(t, "dqn-unsplit/checkpoint.safetensors")
	seeded, full := tr, tr
	seeded.Seed, seeded.Only, full.Full = 4, []string{"dqn-shared"}, true
	seeded.fails(t, `dqn-unsplit holds a run whose setting "seed" differs`)
	full.fails(t, `"steps" differs`)
	if !bytes.Equal(tr.read(t, "dqn-unsplit/checkpoint.safetensors"), checkpoint) || holds(filepath.Join(tr.Out, "a"), "dqn-shared") {
		t.Error("a refused command changed the folder")
	}
}

func TestKeptGamesCountOnlyIfNothingHasChanged(t *testing.T) {
	tr := newTrial(t, "a", "dqn-shared")
	score := func() float64 {
		results, _ := tr.run(t)
		return *rowOf(t, results, "dqn-shared").MeanScore.Value
	}
	want, saved := score(), tr.read(t, "evaluations/dqn-shared.json")
	for name, change := range map[string]func(*kept){
		"nothing":      func(*kept) {},
		"the model":    func(k *kept) { k.Key.Model = "" },
		"the seed":     func(k *kept) { k.Key.Seed = 0 },
		"the level":    func(k *kept) { k.Key.Level = "" },
		"a first game": func(k *kept) { k.Endings[1].Moves++ },
	} {
		file := &kept{path: filepath.Join(tr.Out, "a", "evaluations", "dqn-shared.json")}
		devicetest.Check(t, json.Unmarshal(saved, file))
		// The false score shows whether the file is used.
		file.Endings[tr.Games-1].Score += 1000
		change(file)
		devicetest.Check(t, file.save())
		if used := score() != want; used != (name == "nothing") {
			t.Errorf("with %s changed, the use of the file is %v", name, used)
		}
	}
}

func TestASearchPlaysOnlyIfItIsNamedAndIsThenKept(t *testing.T) {
	tr := newTrial(t, "b")
	tr.Games = 1
	for i, only := range []string{"random", "mcts", "random"} {
		tr.Only = []string{only}
		if results, _ := tr.run(t); (rowOf(t, results, "mcts").Status == Measured) != (i > 0) {
			t.Errorf("run %d gave %s", i, results.Markdown())
		}
	}
}

func TestPlayedGamesMakeTheHumanRowOfTheirLevel(t *testing.T) {
	tr := newTrial(t, "a", "random")
	tr.Human = filepath.Join(t.TempDir(), "*my* games.jsonl")
	options := agent.Options{Seed: tr.Seed, Games: tr.Games, Device: "cpu", Threads: 1}
	options.Record = func(replay game.Replay) error {
		replay.Agent = "Ada " + replayfile.WithHints
		return replayfile.Append(tr.Human, replay)
	}
	devicetest.Must(agent.Evaluate(t.Context(), []*agent.Agent{devicetest.Must(agent.Load("greedy"))(t)}, options))(t)

	results, _ := tr.run(t)
	human, greedy := rowOf(t, results, "human"), rowOf(t, results, "greedy")
	if human.Status != Measured || *human.Games != tr.Games || *human.MeanScore.Value != *greedy.MeanScore.Value {
		t.Errorf("got %s", results.Markdown())
	}
	if page := results.Markdown(); !strings.Contains(page, "`"+tr.Human+"`") || strings.Count(page, "*my*") != 1 ||
		!slices.Contains(results.Notes, "In that file, 20 of the 20 games were played with hints.") {
		t.Errorf("got %s", page)
	}
	tr.Paper = ""
	if b, _ := tr.run(t); rowOf(t, b, "human").Status != Quoted || !strings.Contains(b.Markdown(), "has no finished game of this level") {
		t.Errorf("got %s", b.Markdown())
	}
	tr.Paper = "b"
	tr.fails(t, `has no finished game of level "level99"`)
}
