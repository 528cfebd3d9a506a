package devicetest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"

	"pgregory.net/rapid"

	"github.com/match3-sim/match3/game"
)

// Level returns a level with the given fields, in JSON. Unless they say otherwise it is plain.
func Level(t Fataler, fields string) *game.Level {
	t.Helper()
	all := map[string]any{"specials": false, "scoring": "pieces"}
	Check(t, json.Unmarshal([]byte("{"+fields+"}"), &all))
	return Must(game.ParseLevel("test", Must(json.Marshal(all))(t)))(t)
}

// AnyLevel draws a level of any allowed size and color count. Three in four are not plain, and have
// each feature or not, sparse or crowded.
func AnyLevel(t *rapid.T) *game.Level {
	// rapid favors small numbers, so the details come from a seed that it draws.
	m := levelMaker{Rand: rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "level"), 0))}
	m.rows = 3 + m.IntN(14)
	m.cols, m.colors = 3+m.IntN(min(16, 128/m.rows)-2), 3+m.IntN(5)
	if sizes := [][3]int{{8, 8, 5}, {16, 8, m.colors}, {8, 16, m.colors}, {3, 3, m.colors}}; m.IntN(3) == 0 {
		size := sizes[m.IntN(len(sizes))]
		m.rows, m.cols, m.colors = size[0], size[1], size[2]
	}
	fields := map[string]any{"colors": m.colors, "moves": 1 + m.IntN(12), "specials": false, "scoring": "pieces"}
	if m.IntN(4) == 0 {
		fields["board"] = m.grid(m.cells(nil, 0))
	} else {
		m.addFeatures(fields)
	}
	text := Must(json.Marshal(fields))(t)
	t.Log(string(text))
	return Must(game.ParseLevel("any", text))(t)
}

type levelMaker struct {
	*rand.Rand
	rows, cols, colors int
}

func (m levelMaker) maybe(limit int) int { return m.IntN(2) * m.IntN(limit+1) }

func (m levelMaker) grid(cells []string) (rows []string) {
	for row := range m.rows {
		rows = append(rows, strings.Join(cells[row*m.cols:][:m.cols], " "))
	}
	return rows
}

// cells fills a board with plain pieces and, at some rate, extras, in which "." is any color.
func (m levelMaker) cells(extras []string, rate float64) []string {
	cells, fixedRate := make([]string, m.rows*m.cols), float64(m.IntN(5))/4
	for i := range cells {
		if cells[i] = "."; m.Float64() < rate {
			cells[i] = extras[m.IntN(len(extras))]
		}
		if m.Float64() < fixedRate {
			// Pairs across and stripes down: never a run.
			cells[i] = strings.Replace(cells[i], ".", fmt.Sprint((i%m.cols/2+i/m.cols)%m.colors), 1)
		}
	}
	return cells
}

func (m levelMaker) addFeatures(fields map[string]any) {
	extras := []string{"."}
	for _, family := range []string{".h .v .w *", "#", "_", "F1 F2 F3 F4 F5", "C", "S", "I", ".b1 .b4 .b9 .b99", "L. L. L.h L.w L* LS LI L.b8"} {
		if words := strings.Fields(family); m.IntN(2) == 0 {
			for range 4 {
				extras = append(extras, words[m.IntN(len(words))])
			}
		}
	}
	cells := m.cells(extras, []float64{0.05, 0.15, 0.3, 0.6}[m.IntN(4)])
	jelly, jellyRate, hasJelly := make([]string, len(cells)), m.maybe(50), false
	var playable [][2]int
	for i, cell := range cells {
		if jelly[i] = "0"; cell != "#" {
			playable = append(playable, [2]int{i / m.cols, i % m.cols})
			if m.IntN(100) < jellyRate {
				jelly[i], hasJelly = fmt.Sprint(1+m.IntN(2)), true
			}
		}
	}
	fields["board"], fields["jelly"] = m.grid(cells), m.grid(jelly)
	fields["specials"], fields["scoring"] = m.IntN(4) > 0, []string{"points", "points", "pieces"}[m.IntN(3)]
	fields["bomb_timer"] = []int{1, 3, 7, 99}[m.IntN(4)]
	if len(playable) == 0 {
		return
	}
	for _, key := range []string{"spawners", "exits"} {
		if m.Shuffle(len(playable), func(i, j int) { playable[i], playable[j] = playable[j], playable[i] }); m.IntN(4) == 0 {
			fields[key] = append([][2]int{}, playable[:1+m.IntN(min(len(playable), 12))]...)
		}
	}
	keep := map[string]int{"ingredients": m.maybe(4), "bombs": m.maybe(3), "swirls": m.maybe(5)}
	collect := make([]int, m.maybe(m.colors))
	for color := range collect {
		collect[color] = m.IntN(20)
	}
	fields["keep"], fields["goals"] = keep, map[string]any{
		"jelly": hasJelly && m.IntN(2) == 0, "score": m.maybe([]int{60, 9000}[m.IntN(2)]),
		"ingredients": min(keep["ingredients"], 1) * m.IntN(6), "collect": collect,
	}
	if m.IntN(16) == 0 {
		fields["spawners"], fields["goals"] = []int{}, nil
	}
}
