package devicetest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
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
	m.cols = 3 + m.IntN(min(16, 128/m.rows)-2)
	m.colors = 3 + m.IntN(5)
	// Classic's size and the extremes get more than their share.
	if m.IntN(3) == 0 {
		size := pick(m, [][3]int{{8, 8, 5}, {16, 8, m.colors}, {8, 16, m.colors}, {3, 3, m.colors}})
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

// levelMaker draws the parts of a level of one size.
type levelMaker struct {
	*rand.Rand
	rows, cols, colors int
}

func pick[T any](m levelMaker, choices []T) T { return choices[m.IntN(len(choices))] }

// maybe returns 0 half the time, and otherwise any number up to the limit.
func (m levelMaker) maybe(limit int) int { return m.IntN(2) * m.IntN(limit+1) }

// grid joins cells into the rows of a level file.
func (m levelMaker) grid(cells []string) (rows []string) {
	for row := range m.rows {
		rows = append(rows, strings.Join(cells[row*m.cols:][:m.cols], " "))
	}
	return rows
}

// cells fills a board with plain pieces and, at some rate, extras, in which "." is any color.
func (m levelMaker) cells(extras []string, rate float64) []string {
	cells := make([]string, m.rows*m.cols)
	fixedRate := float64(m.IntN(5)) / 4
	for i := range cells {
		cells[i] = "."
		if m.Float64() < rate {
			cells[i] = pick(m, extras)
		}
		if m.Float64() < fixedRate {
			// Pairs across and stripes down: never a run.
			row, col := i/m.cols, i%m.cols
			color := (col/2 + row) % m.colors
			cells[i] = strings.Replace(cells[i], ".", fmt.Sprint(color), 1)
		}
	}
	return cells
}

// cellFamilies has the words of a board for each feature that a level may have or lack.
var cellFamilies = []string{
	".h .v .w *",
	"#",
	"_",
	"F1 F2 F3 F4 F5",
	"C",
	"S",
	"I",
	".b1 .b4 .b9 .b99",
	"L. L. L.h L.w L* LS LI L.b8",
}

// addFeatures fills in the fields of a level that is not plain.
func (m levelMaker) addFeatures(fields map[string]any) {
	extras := m.extras()
	cells := m.cells(extras, pick(m, []float64{0.05, 0.15, 0.3, 0.6}))
	jelly, hasJelly := m.jelly(cells)
	fields["board"] = m.grid(cells)
	fields["jelly"] = m.grid(jelly)
	fields["specials"] = m.IntN(4) > 0
	fields["scoring"] = pick(m, []string{"points", "points", "pieces"})
	fields["bomb_timer"] = pick(m, []int{1, 3, 7, 99})

	playable := m.playable(cells)
	if len(playable) == 0 {
		return
	}
	for _, key := range []string{"spawners", "exits"} {
		m.Shuffle(len(playable), func(i, j int) { playable[i], playable[j] = playable[j], playable[i] })
		if m.IntN(4) == 0 {
			count := 1 + m.IntN(min(len(playable), 12))
			fields[key] = slices.Clone(playable[:count])
		}
	}
	keep := map[string]int{"ingredients": m.maybe(4), "bombs": m.maybe(3), "swirls": m.maybe(5)}
	fields["keep"] = keep
	fields["goals"] = m.goals(hasJelly, keep["ingredients"] > 0)
	// A few boards are never refilled.
	if m.IntN(16) == 0 {
		fields["spawners"] = []int{}
		fields["goals"] = nil
	}
}

// extras returns some words from about half of the cellFamilies.
func (m levelMaker) extras() []string {
	extras := []string{"."}
	for _, family := range cellFamilies {
		if m.IntN(2) == 0 {
			for range 4 {
				extras = append(extras, pick(m, strings.Fields(family)))
			}
		}
	}
	return extras
}

// jelly returns the number of layers under each cell.
func (m levelMaker) jelly(cells []string) (layers []string, hasJelly bool) {
	percent := m.maybe(50)
	layers = slices.Repeat([]string{"0"}, len(cells))
	for i, cell := range cells {
		if cell != "#" && m.IntN(100) < percent {
			layers[i] = fmt.Sprint(1 + m.IntN(2))
			hasJelly = true
		}
	}
	return layers, hasJelly
}

// playable returns the row and column of every cell that is not a hole.
func (m levelMaker) playable(cells []string) (places [][2]int) {
	for i, cell := range cells {
		if cell != "#" {
			places = append(places, [2]int{i / m.cols, i % m.cols})
		}
	}
	return places
}

func (m levelMaker) goals(hasJelly, hasIngredients bool) map[string]any {
	collect := make([]int, m.maybe(m.colors))
	for color := range collect {
		collect[color] = m.IntN(20)
	}
	jelly := hasJelly && m.IntN(2) == 0
	score := m.maybe(pick(m, []int{60, 9000}))
	ingredients := m.IntN(6)
	if !hasIngredients {
		ingredients = 0
	}
	return map[string]any{"jelly": jelly, "score": score, "ingredients": ingredients, "collect": collect}
}
