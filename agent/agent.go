// Package agent names the things that choose moves, and evaluates them on the same games.
package agent

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu"
	"github.com/match3-sim/match3/internal/env/packed"
	"github.com/match3-sim/match3/internal/nn/model"
	"github.com/match3-sim/match3/internal/plan/sampler"
)

var policies = map[string]device.BuiltinAgent{"random": device.Random, "greedy": device.Greedy, "lookahead": device.Lookahead}

// Agent is a built-in policy, a search, a trained model, or a file of games that were already played.
type Agent struct {
	name   string
	policy device.BuiltinAgent
	model  *model.Model
	valued *valued
	tree   *treeSearch
	played []playedGame
}

// Load returns a built-in agent, or else the model in a file or a run folder.
//
//	random      any legal move
//	greedy      the move that removes most colored pieces in its first round
//	lookahead   the move with the highest certain score
//	search      search over sampled refills, with the shipped value on Classic and a built-in one elsewhere
//	search:FILE the same, with the learned value in a file or a run folder
//	mcts        Monte Carlo tree search (UCT) over sampled refills, with the built-in value
//	human:FILE  the games in a replay file
//
// The first three break ties at random. A model plays the legal move that it values most.
func Load(nameOrPath string) (*Agent, error) {
	a, err := &Agent{name: nameOrPath}, error(nil)
	if policy, ok := policies[strings.ToLower(nameOrPath)]; ok {
		a.name, a.policy = strings.ToLower(nameOrPath), policy
	} else if strings.EqualFold(nameOrPath, "mcts") {
		a.name, a.tree = "mcts", &treeSearch{}
	} else if kind, path, ok := strings.Cut(nameOrPath, ":"); ok && strings.EqualFold(kind, "human") {
		a.played, err = loadGames(path)
	} else if strings.EqualFold(kind, "search") {
		a.name = "search" + nameOrPath[len(kind):]
		a.valued, err = loadSearch(path, ok)
	} else if _, err = os.Stat(nameOrPath); errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("the agent %q is not random, greedy, lookahead, search, mcts or human:FILE, and no model file or run folder has that name", nameOrPath)
	} else {
		err = a.loadModel(nameOrPath)
	}
	if err != nil {
		return nil, err
	}
	return a, nil
}

// Name returns the name or path that the agent was loaded by.
func (a *Agent) Name() string { return a.name }

// Check tells why the agent cannot be evaluated on a level, if it cannot.
func (a *Agent) Check(level *game.Level) error {
	if a.played != nil {
		_, _, err := a.finished(level)
		return err
	}
	var err error
	if a.model != nil {
		err = a.model.Architecture.Check(level)
	} else if a.valued != nil {
		_, err = a.valued.on(level)
	}
	if err != nil {
		return fmt.Errorf("the model %s does not fit: %w", a.name, err)
	}
	return nil
}

// Choose returns the agent's move in a game of the level. It is for hints: each call sets up anew,
// on the CPU. It sees only the state, and so nothing of the game's chance.
func (a *Agent) Choose(level *game.Level, state game.State) (action int, err error) {
	if a.played != nil {
		return 0, fmt.Errorf("%s holds games that are over, and cannot choose a move", a.name)
	}
	if err := a.Check(level); err != nil {
		return 0, err
	}
	legal := state.Board.Legal()
	if state.Status != game.Playing || len(legal) == 0 {
		return 0, game.ErrOver
	}
	layout := packed.LayoutOf(level)
	words := make([]uint64, layout.BoardWords())
	if layout.Pack(words, state, legal); a.tree != nil {
		return a.tree.choose(sampler.New(level), words, state.Moves), nil
	}
	d, err := cpu.Opener(cpu.Options{})()
	if err != nil {
		return 0, err
	}
	defer d.Close()
	env := device.NewEnv(d, level, 1)
	err = errors.Join(device.Write(d, env.Boards.Buffer, words...), device.Write(d, env.Progress, device.Progress{Moves: int32(state.Moves)}))
	if err == nil {
		err = device.Run(d, a.chooseOps(d, env, device.Buffer[device.Idle]{})...)
	}
	if err != nil {
		return 0, err
	}
	actions, err := device.Read[int32](d, env.Actions)
	return int(actions[0]), err
}
