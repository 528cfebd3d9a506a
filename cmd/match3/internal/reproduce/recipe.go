package reproduce

import (
	"fmt"
	"strings"

	"github.com/match3-sim/match3/trainer"
)

// recipe is how a row is trained: a preset, and what differs from it.
type recipe struct {
	algorithm, preset string
	net, reward       string
	hideSwaps         bool

	// settings and command are filled in by resolve.
	settings trainer.Settings
	command  string
}

// resolve works out the settings, and the train command that gives the same ones. budget turns the
// preset's moves into the row's.
func (r *recipe) resolve(seed uint64, budget func(preset int) int) error {
	s, err := trainer.PresetFor(r.algorithm, r.preset)
	if err != nil {
		return err
	}
	words := []string{"match3 train --algo", r.algorithm, "--preset", r.preset}
	if r.net != "" {
		s = s.WithNet(r.net)
		words = append(words, "--net", r.net)
	}
	if r.reward != "" {
		s.Reward = r.reward
		words = append(words, "--reward", r.reward)
	}
	if r.hideSwaps {
		s.HideSwaps = true
		words = append(words, "--hide-swaps")
	}
	s.Steps = budget(s.Steps)
	s.Seed = seed
	r.settings = s
	r.command = fmt.Sprintf("%s --steps %d --seed %d", strings.Join(words, " "), s.Steps, s.Seed)
	return s.Check()
}

func resolve(learners []*row, seed uint64, budget func(preset int) int) error {
	for _, r := range learners {
		if err := r.recipe.resolve(seed, budget); err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
	}
	return nil
}
