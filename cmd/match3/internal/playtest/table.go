package playtest

import (
	"cmp"
	"context"
	"slices"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
)

// attempt is one game. Actions that it has beyond its moves are played before any is chosen.
type attempt struct {
	status                 game.Status
	moves, score, shuffles int
	actions                []int
	// last is the packed board at the end.
	last []uint64
}

func (a attempt) playing() bool { return a.status == game.Playing }

// noMove is illegal, so a step leaves the board as it is.
const noMove = -1

// table plays batches of one level's games on a device.
type table struct {
	device device.Device
	env    device.Env
	// view is env with only the boards that wait for one way of choosing. The others are blank there,
	// and so cost no search.
	view     device.Env
	boards   []uint64
	visible  []uint64
	programs map[device.Op]device.Program
}

func newTable(d device.Device, level *game.Level, count int) *table {
	env := device.NewEnv(d, level, count)
	view := env
	view.Boards = device.NewBoards(d, level, count)
	words := count * env.Boards.Layout.BoardWords()
	return &table{d, env, view, make([]uint64, words), make([]uint64, words), map[device.Op]device.Program{}}
}

func (t *table) run(op device.Op) error {
	if t.programs[op] == nil {
		program, err := t.device.Compile(op)
		if err != nil {
			return err
		}
		t.programs[op] = program
	}
	return t.programs[op]()
}

func (t *table) board(boards []uint64, i int) []uint64 {
	words := t.env.Boards.Layout.BoardWords()
	return boards[i*words:][:words]
}

// play deals the series, and plays those of its games that are not over to their ends.
func (t *table) play(ctx context.Context, skill Skill, series device.Series, games []attempt) error {
	err := cmp.Or(device.Write(t.device, t.env.Series, series), t.run(device.Reset{Env: t.env}))
	for err == nil && slices.ContainsFunc(games, attempt.playing) {
		if err = cmp.Or(ctx.Err(), t.choose(skill, series, games)); err == nil {
			err = t.step(games)
		}
	}
	return err
}

// choose gives every game in play an action for its next move.
func (t *table) choose(skill Skill, series device.Series, games []attempt) error {
	var waiting [ways][]int
	for i, g := range games {
		if g.playing() && len(g.actions) == g.moves {
			w := skill.wayFor(series.Seed, series.FirstGame+uint64(i), g.moves+1)
			waiting[w] = append(waiting[w], i)
		}
	}
	if err := t.device.Download(device.Cast[byte](t.boards), t.env.Boards.Buffer.Span); err != nil {
		return err
	}
	for w := range ways {
		if len(waiting[w]) == 0 {
			continue
		}
		clear(t.visible)
		for _, i := range waiting[w] {
			copy(t.board(t.visible, i), t.board(t.boards, i))
		}
		if err := cmp.Or(device.Write(t.device, t.view.Boards.Buffer, t.visible...), t.run(skill.choice(w, t.view))); err != nil {
			return err
		}
		chosen, err := device.Read[int32](t.device, t.view.Actions)
		if err != nil {
			return err
		}
		for _, i := range waiting[w] {
			games[i].actions = append(games[i].actions, int(chosen[i]))
		}
	}
	return nil
}

func (t *table) step(games []attempt) error {
	actions := slices.Repeat([]int32{noMove}, t.env.Boards.Count)
	for i, g := range games {
		if g.playing() {
			actions[i] = int32(g.actions[g.moves])
		}
	}
	err := cmp.Or(device.Write(t.device, t.env.Actions, actions...), t.run(device.Step{Env: t.env}),
		t.device.Download(device.Cast[byte](t.boards), t.env.After.Buffer.Span))
	if err != nil {
		return err
	}
	outcomes, err := device.Read[device.Outcome](t.device, t.env.Outcomes)
	for i := 0; i < len(games) && err == nil; i++ {
		g, outcome := &games[i], outcomes[i]
		if !g.playing() {
			continue
		}
		if outcome.Flags&device.Illegal != 0 {
			panic("playtest: an illegal move was chosen") // The game would never end.
		}
		if outcome.Flags&device.Shuffled != 0 {
			g.shuffles++
		}
		g.status, g.moves, g.score = outcome.Status, int(outcome.GameMoves), int(outcome.GameScore)
		if !g.playing() {
			// A game that is stuck from the start takes a step, but no move.
			g.actions, g.last = g.actions[:g.moves], slices.Clone(t.board(t.boards, i))
		}
	}
	return err
}
