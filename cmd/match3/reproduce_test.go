package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/match3-sim/match3/cmd/match3/internal/reproduce"
	"github.com/match3-sim/match3/internal/check/devicetest"
)

func TestReproduceRefusesBadInputAndLeavesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, want := range map[string]string{
		"c":                   `unknown paper "c"`,
		"a b":                 `unexpected argument "b"`,
		"--level pond":        "unknown flag: --level",
		"a --only ppo-paper":  `no row "ppo-paper" to work on; use random, greedy`,
		"--only=":             "--only needs",
		"--out=":              "--out needs",
		"--human=":            "--human needs",
		"--steps 0":           "from 1 to",
		"--steps 1e12":        "report-every",
		"--games 2M":          "from 1 to 1000000",
		"--only mcts,,random": `no row ""`,
	} {
		match3(t, "", "reproduce "+line).failedWith(t, 2, want)
	}
	match3(t, "", "reproduce --human missing.jsonl").failedWith(t, 1, "no such file")
	if entries := devicetest.Must(os.ReadDir("."))(t); len(entries) > 0 {
		t.Errorf("a refused command left %v", entries)
	}
	devicetest.Check(t, os.WriteFile("file", nil, 0o666))
	match3(t, "", "reproduce --out file").failedWith(t, 1, "cannot write file/a")
}

func TestReproduceTakesInARunThatItsRowsCommandTrained(t *testing.T) {
	t.Chdir(t.TempDir())
	const line = "reproduce --steps 256 --games 5 --seed 2 --threads 1 "
	papers := decode[struct{ Papers []reproduce.Results }](t, match3(t, "", line+"B --only random --json").succeeded(t).out).Papers
	row := papers[0].Rows[slices.IndexFunc(papers[0].Rows, func(r reproduce.Row) bool { return r.Name == "ppo-paper" })]
	if len(papers) != 1 || row.Status != reproduce.Unfinished {
		t.Fatalf("got %+v", papers)
	}
	match3(t, "", strings.TrimPrefix(row.Training.Command, "match3")+" --games 0 --threads 1 --out runs/reproduce/b/ppo-paper").succeeded(t)

	o := match3(t, "", line+"--only PPO-paper").succeeded(t)
	page := string(devicetest.Must(os.ReadFile("runs/reproduce/b/results.md"))(t))
	if strings.Contains(o.log, "training") || !strings.Contains(o.out, "| 256 ") || !strings.HasPrefix(page, o.out) || !strings.Contains(page, "(training.png)") {
		t.Errorf("got %+v and the page %s", o, page)
	}
}
