package agent

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/backend"
)

// Options say which games to play, and where.
type Options struct {
	// Level is Classic if nil.
	Level *game.Level
	// The games are the first Games of this Seed from the index FirstGame on. Training plays none
	// below 2⁶³.
	Seed      uint64
	Games     int
	FirstGame uint64
	// Budget is the most moves that a search samples for each one that it plays; 0 is DefaultBudget,
	// or for mcts DefaultMCTSBudget.
	Budget int
	// Device is auto (the default), cpu, cuda or cuda:N.
	Device string
	// Threads is the number of CPU threads; 0 is one for each core.
	Threads int
	// OnDevice, if set, is told which device was taken, and why.
	OnDevice func(description string)
	// OnProgress, if set, is told how many games an agent has played.
	OnProgress func(agent string, games int)
	// OnNote, if set, is told of games in a replay file that do not count, or that had hints.
	OnNote func(note string)
	// Record, if set, is given every game of every agent, in order.
	Record func(game.Replay) error
	// OnEnding, if set, is told how every game of every agent ended, in order.
	OnEnding func(agent string, end Ending)
}

// Ending is how a game ended.
type Ending struct {
	Score int  `json:"score"`
	Moves int  `json:"moves"`
	Won   bool `json:"won"`
}

// Result is one agent's record. A figure that does not apply is nil.
type Result struct {
	Agent     string  `json:"agent"`
	Games     int     `json:"games"`
	MeanScore float64 `json:"mean_score"`
	// CI95 is half the width of the 95% interval for MeanScore, by the normal approximation.
	CI95 *float64 `json:"ci95"`
	// VsRandom is the percentage by which MeanScore exceeds that of random play on the Games.
	VsRandom *float64 `json:"vs_random"`
	// WinRate, a fraction, and MeanMovesPerWin apply to levels with goals.
	WinRate         *float64 `json:"win_rate"`
	MeanMovesPerWin *float64 `json:"mean_moves_per_win"`
	Seconds         float64  `json:"seconds"`
}

// Evaluate plays the same games with each agent. Apart from Seconds, the results of built-in agents
// are the same on every device, and those of models with any number of threads. An agent that is a
// replay file is scored on its own finished games of the level.
func Evaluate(ctx context.Context, agents []*Agent, options Options) ([]Result, error) {
	totals, err := Count(ctx, agents, options)
	if err != nil {
		return nil, err
	}
	return totals.Results(), nil
}

// Count is Evaluate for a part of the games: the Totals of the parts add up to those of the whole.
// A replay file's games are all in the part whose FirstGame is 0.
func Count(ctx context.Context, agents []*Agent, options Options) (*Totals, error) {
	options.Level = cmp.Or(options.Level, game.Classic())
	if options.Games < 1 {
		return nil, fmt.Errorf("games is %d; it must be at least 1", options.Games)
	}
	if err := checkBudget(options.Budget); err != nil {
		return nil, err
	}
	for _, a := range agents {
		if err := a.Check(options.Level); err != nil {
			return nil, err
		}
	}
	d, description, err := backend.Open(options.Device, options.Threads)
	if err != nil {
		return nil, err
	}
	defer d.Close()
	if options.OnDevice != nil {
		options.OnDevice(description)
	}

	totals := &Totals{sums{HasGoals: options.Level.HasGoals(), Agents: make([]record, len(agents))}}
	for i, a := range agents {
		if totals.Agents[i], err = a.evaluate(ctx, d, options); err != nil {
			return nil, err
		}
		if a.name == "random" {
			totals.Random = totals.Agents[i]
		}
	}
	if options.Record, options.OnEnding = nil, nil; totals.Random.Agent == "" {
		if totals.Random, err = (&Agent{name: "random", policy: device.Random}).evaluate(ctx, d, options); err != nil {
			return nil, err
		}
	}
	return totals, nil
}

func (a *Agent) evaluate(ctx context.Context, d device.Device, options Options) (record, error) {
	began, total := time.Now(), record{Agent: a.name}
	count := func(end ending, replay game.Replay) error {
		if options.OnEnding != nil {
			options.OnEnding(a.name, Ending{Score: end.score, Moves: end.moves, Won: end.status == game.Won})
		}
		if total.add(end); options.Record == nil {
			return nil
		}
		replay.Agent = cmp.Or(replay.Agent, a.name)
		return options.Record(replay)
	}
	var err error
	if a.played == nil {
		err = a.play(ctx, d, options, count)
	} else if options.FirstGame == 0 {
		err = a.countPlayed(options, count)
	}
	total.Seconds = time.Since(began).Seconds()
	return total, err
}

func (a *Agent) countPlayed(options Options, count func(ending, game.Replay) error) error {
	games, notes, err := a.finished(options.Level)
	for i := 0; i < len(notes) && options.OnNote != nil; i++ {
		options.OnNote(notes[i])
	}
	for i := 0; i < len(games) && err == nil; i++ {
		err = count(games[i].end, games[i].replay)
	}
	return err
}

// play counts the games in order.
func (a *Agent) play(ctx context.Context, d device.Device, options Options, count func(ending, game.Replay) error) error {
	playBatch, err := a.withOptions(options).player(d, options.Level, options.Games, options.Record != nil)
	if err != nil {
		return err
	}
	for played := 0; played < options.Games; {
		endings, err := playBatch(ctx, device.Series{Seed: options.Seed, FirstGame: options.FirstGame + uint64(played)})
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		for _, end := range endings[:min(len(endings), options.Games-played)] {
			if err := count(end, game.Replay{Level: options.Level, Moves: end.actions, Seed: options.Seed, Game: options.FirstGame + uint64(played)}); err != nil {
				return err
			}
			played++
		}
		if options.OnProgress != nil {
			options.OnProgress(a.name, played)
		}
	}
	return nil
}
