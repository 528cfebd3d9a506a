package agent

import (
	"fmt"
	"os"
	"strings"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/format/replayfile"
)

// playedGame is a game from a replay file, with how it ended.
type playedGame struct {
	replay game.Replay
	end    ending
}

func loadGames(path string) (games []playedGame, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	err = replayfile.Read(path, file, func(g replayfile.Game) error {
		if g.Err != nil {
			return fmt.Errorf("%s: %w", path, g.Err)
		}
		end := ending{status: g.Frames[len(g.Frames)-1].Status, moves: len(g.Replay.Moves)}
		for _, frame := range g.Frames {
			end.score += frame.Score
		}
		games = append(games, playedGame{g.Replay, end})
		return nil
	})
	return games, err
}

// finished returns the agent's finished games of a level, and notes on what a reader of their
// score should know.
func (a *Agent) finished(level *game.Level) (games []playedGame, notes []string, err error) {
	otherLevels, hinted := 0, 0
	for _, g := range a.played {
		if !g.replay.Level.SameGame(level) {
			otherLevels++
		} else if g.end.status != game.Playing {
			games = append(games, g)
			if strings.Contains(g.replay.Agent, replayfile.WithHints) {
				hinted++
			}
		}
	}
	others := fmt.Sprintf("%d unfinished and %d of other levels", len(a.played)-otherLevels-len(games), otherLevels)
	if len(games) == 0 {
		return nil, nil, fmt.Errorf("%s has no finished game of level %q, only %s; its first is of level %q", a.name, level.Name(), others, a.played[0].replay.Level.Name())
	}
	if len(games) < len(a.played) {
		notes = append(notes, fmt.Sprintf("%s: games left out: %s", a.name, others))
	}
	if hinted > 0 {
		notes = append(notes, fmt.Sprintf("%s: %d of the %d games were played with hints", a.name, hinted, len(games)))
	}
	return games, notes, nil
}
