package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/match3-sim/match3/internal/check/devicetest"
)

func withoutSeconds(text string) string {
	return regexp.MustCompile(`"seconds":[^,}]+`).ReplaceAllString(text, "")
}

func TestShardsOfEvalMergeToTheWhole(t *testing.T) {
	model := devicetest.Must(filepath.Abs("../../models/dqn.safetensors"))(t)
	t.Chdir(t.TempDir())
	match3(t, "", "eval --agent greedy --games 5 --record played.jsonl").succeeded(t)
	for dir, agents := range map[string][]string{
		"classic": {"--agent", model, "--agent", "human:played.jsonl", "--agent", "random"},
		"level99": {"--agent", "lookahead", "--agent", "greedy", "--level", "level99"},
	} {
		const line = "eval --games 41 --seed 7 --device cpu --json"
		for number := range 3 {
			match3(t, "", fmt.Sprintf("%s --shard %d/3 --threads %d --out %s", line, number, number+1, dir), agents...).succeeded(t)
		}
		merged, whole := match3(t, "", "merge --json", dir).succeeded(t).out, match3(t, "", line, agents...).succeeded(t).out
		if withoutSeconds(merged) != withoutSeconds(whole) {
			t.Errorf("merged: %swhole:  %s", merged, whole)
		}
	}
}

func TestShardsRecordTheirOwnGames(t *testing.T) {
	t.Chdir(t.TempDir())
	record := func(name, more string) string {
		match3(t, "", "eval --agent greedy --games 5 --record "+name+more).succeeded(t)
		return string(devicetest.Must(os.ReadFile(name))(t))
	}
	if record("first", " --shard 1/2")+record("second", " --shard 2/2") != record("whole", "") {
		t.Error("the shards' games are not those of the whole")
	}
}

func TestASlurmArrayChangesNothingUnasked(t *testing.T) {
	for name, value := range map[string]string{"ID": "2", "MIN": "1", "MAX": "4", "COUNT": "4"} {
		t.Setenv("SLURM_ARRAY_TASK_"+name, value)
	}
	const line = "eval --agent random --games 40 --json"
	if games := decode[results](t, match3(t, "", line).succeeded(t).out).Results[0]["games"]; games != 40.0 {
		t.Errorf("a plain eval played %v of 40 games", games)
	}
	if out := match3(t, "", line+" --shard slurm").succeeded(t).out; !strings.Contains(out, `"shard":2,"shards":4`) {
		t.Errorf("task 2 of 4 gave %s", out)
	}
}

func TestMergeNamesWhatIsWrong(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(name, text string) { devicetest.Check(t, os.WriteFile(name, []byte(text), 0o666)) }
	play := func(name, flags string) {
		write(name, match3(t, "", "eval --games 9 --level mine.toml --agent human:played.jsonl "+flags).succeeded(t).out)
	}
	record := func(games string) {
		devicetest.Check(t, os.RemoveAll("played.jsonl"))
		match3(t, "", "eval --agent random --level mine.toml --record played.jsonl --games "+games).succeeded(t)
	}
	const level = "moves = 3\nboard = ['. . . .', '. . . .', '. . . .', '. . . .']\n"
	write("mine.toml", level)
	record("2")
	play("1", "--shard 1/2")
	play("2", "--shard 2/2")
	play("seeded", "--shard 2/2 --seed 1")
	record("3")
	play("replayed", "--shard 2/2")
	write("mine.toml", level+"name = 'other'")
	record("2")
	play("edited", "--shard 2/2")

	match3(t, "", "merge 2 1").succeeded(t)
	for files, want := range map[string]string{
		"1":          "shard 2 of 2 is missing",
		"1 2 2":      "shard 2/2 is doubled",
		"1 seeded":   "seeded is from other settings than 1: --seed is 1, not 0",
		"1 replayed": "agent 1 is human:played.jsonl (content",
		"1 edited":   "edited is from other settings",
		"1 absent":   "absent: no such file",
		"mine.toml":  "not a shard",
		".":          "holds no shard",
	} {
		match3(t, "", "merge "+files).failedWith(t, 1, want)
	}
	match3(t, "", "merge").failedWith(t, 2, "needs shard files")
	match3(t, "", "eval --agent random --shard 3/2").failedWith(t, 2, "no shard 3 of 2")
	match3(t, "", "eval --agent random --shard 1/5 --games 4").failedWith(t, 2, "cannot fill 5 shards")
	match3(t, "", "eval --agent random --out here").failedWith(t, 2, "add --shard")
	match3(t, "", "eval --agent random --shard 1/2 --out mine.toml/shards").failedWith(t, 1, "cannot write mine.toml/shards")
}
