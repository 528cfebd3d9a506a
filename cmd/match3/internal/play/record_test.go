package play

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/check/devicetest"
)

func TestCheckRecordFindsTheNextGameAndChangesNothing(t *testing.T) {
	const first = `{"level": "classic", "seed": 3, "game": 0, "moves": []}` + "\n"
	for _, c := range []struct {
		content string
		next    uint64
		refusal string
	}{
		{content: ""},
		{content: "\ufeff\r\n"},
		{content: first, next: 1},
		{content: `{"level": "classic", "seed": 3, "game": 4, "moves": []}` + "\n" + first +
			`{"level": "classic", "seed": 2, "game": 8, "moves": []}` + "\n" + `{"level": "level99", "seed": 3, "game": 9, "moves": []}`, next: 5},
		{content: "shopping list\n", refusal: "line 1: not JSON"},
		{content: first + `{"level": "cla`, refusal: "line 2"},
		{content: "\xff\xfe" + strings.Join(strings.Split(first, ""), "\x00") + "\x00", refusal: "UTF-16"},
	} {
		path := filepath.Join(t.TempDir(), "games.jsonl")
		devicetest.Check(t, os.WriteFile(path, []byte(c.content), 0o666))
		next, err := CheckRecord(t.Context(), path, game.Classic(), 3)
		if c.refusal == "" && (err != nil || next != c.next) || c.refusal != "" && (err == nil || !strings.Contains(err.Error(), c.refusal)) {
			t.Errorf("%q gave %d, %v", c.content, next, err)
		}
		if after := string(devicetest.Must(os.ReadFile(path))(t)); after != c.content {
			t.Errorf("%q became %q", c.content, after)
		}
	}
}
