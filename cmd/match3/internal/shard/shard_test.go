package shard

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPartsShareOutEveryGameOnce(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {10, 3}, {7, 7}, {1000, 64}, {1e12, maxCount}} {
		total, parts, next := size[0], size[1], 0
		for number := 1; number <= parts; number++ {
			first, count := Part{number, parts}.Games(total)
			if first != next || count < total/parts || count > total/parts+1 {
				t.Fatalf("%d/%d of %d games is %d from %d", number, parts, total, count, first)
			}
			next += count
		}
		if next != total {
			t.Errorf("%d parts have %d of %d games", parts, next, total)
		}
	}
}

func TestParse(t *testing.T) {
	for _, c := range []struct{ text, array, want string }{
		{"3/8", "", "3/8"},
		{"0/8", "", "8/8"},
		{"3/8", "5 1 6 6", "3/8"},
		{"slurm", "3 1 8 8", "3/8"},
		{"SLURM", "0 0 7 8", "8/8"},
		{"slurm", "7 0 7 8", "7/8"},
		{"slurm/8", "3 3 3 1", "3/8"},
		{"slurm", "3 3 3 1", "as in slurm/8"},
		{"slurm", "1 1 7 4", "as in slurm/8"},
		{"slurm/2", "3 3 3 1", "no shard 3 of 2"},
		{"slurm", "", "SLURM_ARRAY_TASK_ID is not set"},
		{"9/8", "", "no shard 9 of 8"},
		{"-1/8", "", "no shard -1 of 8"},
		{"0/0", "", "must be from 1"},
		{"3", "", "expected i/n"},
		{"1/2/3", "", "expected i/n"},
	} {
		env := map[string]string{}
		for i, value := range strings.Fields(c.array) {
			env["SLURM_ARRAY_TASK_"+[]string{"ID", "MIN", "MAX", "COUNT"}[i]] = value
		}
		part, err := Parse(c.text, func(name string) string { return env[name] })
		if err == nil && part.String() != c.want || err != nil && (len(c.want) < 4 || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s in the array %q gave %v, %v; want %s", c.text, c.array, part, err, c.want)
		}
	}
}

func sample(t *testing.T, path string, number int, seed string) File {
	file, err := New("eval", Part{number, 6}, Settings{"seed": seed}, []int{number})
	if err != nil {
		t.Fatal(err)
	}
	file.Path = path
	return file
}

func TestOrderNamesEveryFault(t *testing.T) {
	fewer, other := sample(t, "e", 1, "1"), sample(t, "f", 1, "1")
	fewer.Count, other.Command = 2, "playtest"
	_, err := Order([]File{sample(t, "a", 3, "2"), sample(t, "b", 2, "1"), sample(t, "c", 2, "1"), sample(t, "d", 6, "1"), fewer, other})
	want := "cannot merge: a is from other settings than b: seed is 2, not 1; " +
		"e is from other settings than b: it is one of 2 shards, not of 6; " +
		"f is from other settings than b: it is of playtest, not eval; " +
		"shard 2/6 is doubled, in b and c; shards 1,3-5 of 6 are missing"
	if fmt.Sprint(err) != want {
		t.Errorf("got  %v\nwant %s", err, want)
	}
}

func TestAFolderGivesItsShardsInOrder(t *testing.T) {
	dir := t.TempDir()
	files := map[string][]byte{".shard-1-of-6.json123": []byte(`{"form`), "report.json": []byte(`{"version": "x"}`), "notes.txt": nil}
	for number := 1; number <= 6; number++ {
		files[fmt.Sprint(9-number, ".json")], _ = json.MarshalIndent(sample(t, "", number, "1"), "", " ")
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	read, err := Read([]string{dir})
	if err == nil {
		read, err = Order(read)
	}
	if err != nil || len(read) != 6 || read[0].Number != 1 || read[5].Number != 6 {
		t.Errorf("got %v, %v", read, err)
	}
}

func TestABadFileIsRefused(t *testing.T) {
	data, _ := json.Marshal(sample(t, "", 3, "1"))
	good := string(data)
	for text, want := range map[string]string{
		"":                "cut short",
		good[:40]:         "cut short",
		good + good:       "a file of its own",
		"device: cpu":     "not a shard",
		`{"results": []}`: "not a shard",
		strings.Replace(good, `"version":1`, `"version":2`, 1): "version 2",
		strings.Replace(good, `[3]`, `[4]`, 1):                 "damaged",
		strings.Replace(good, `"shard":3`, `"shard":7`, 1):     "damaged",
	} {
		if _, err := decode(strings.NewReader(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}
