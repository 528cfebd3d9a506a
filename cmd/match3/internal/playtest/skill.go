package playtest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/match3-sim/match3/internal/chance"
	"github.com/match3-sim/match3/internal/device"
)

// way is how one move is chosen.
type way int

const (
	atRandom way = iota
	greedily
	bySearch
	ways
)

// Skill is a simulated player, who chooses each move in one of the ways.
type Skill struct {
	Name string `json:"name"`
	// These are percentages of the moves. The rest are searched.
	Random int `json:"random_percent"`
	Greedy int `json:"greedy_percent"`
	// These are a device.Budget. With no Samples, the search sees only what is certain to follow a move.
	Samples int64 `json:"search_samples"`
	Width   int64 `json:"search_width"`
	Depth   int64 `json:"search_depth"`
}

var skills = []Skill{
	{Name: "careless", Random: 100},
	{Name: "casual", Random: 30, Greedy: 45},
	{Name: "average", Random: 10, Greedy: 25},
	{Name: "skilled", Random: 5, Samples: 1, Width: 3, Depth: 1},
	{Name: "expert", Samples: 4, Width: 6, Depth: 1},
}

// SkillNames lists the skills from the weakest.
func SkillNames() (names []string) {
	for _, skill := range skills {
		names = append(names, skill.Name)
	}
	return names
}

// Skills returns the named skills from the weakest, whatever the order of the names.
func Skills(names []string) ([]Skill, error) {
	wanted := map[string]bool{}
	for _, name := range names {
		known := strings.ToLower(strings.TrimSpace(name))
		if wanted[known] = true; !slices.Contains(SkillNames(), known) {
			return nil, fmt.Errorf("unknown skill %q; use %s", name, strings.Join(SkillNames(), ", "))
		}
	}
	if len(wanted) == 0 {
		return nil, fmt.Errorf("no skill is named; use %s", strings.Join(SkillNames(), ", "))
	}
	return slices.DeleteFunc(slices.Clone(skills), func(s Skill) bool { return !wanted[s.Name] }), nil
}

// wayFor depends on nothing but the game and the move, so no batch or shard changes it.
func (s Skill) wayFor(seed, index uint64, move int) way {
	draws := chance.New(seed, chance.Skill, index, move)
	switch percent := draws.Below(100); {
	case percent < s.Random:
		return atRandom
	case percent < s.Random+s.Greedy:
		return greedily
	default:
		return bySearch
	}
}

func (s Skill) choice(w way, env device.Env) device.Op {
	switch w {
	case atRandom:
		return device.Suggest{Env: env, Agent: device.Random}
	case greedily:
		return device.Suggest{Env: env, Agent: device.Greedy}
	default:
		return device.Search{Env: env, Budget: device.Budget{Samples: s.Samples, Width: s.Width, Depth: s.Depth}}
	}
}
