// Package replayfile reads and adds to replay files, which have a game on each line.
package replayfile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/format/atomicfile"
	"github.com/match3-sim/match3/internal/format/text"
)

const maxLineBytes = 16 << 20

// WithHints, in a game's Agent, marks that the player had help.
const WithHints = "with hints"

// Game is one line of a file, played through. If the line is bad, it has only Line and Err.
type Game struct {
	Line   int
	Replay game.Replay
	Frames []game.Frame
	// Err names the line.
	Err error
}

// Read calls visit for each line that is not blank, until visit returns an error. A file with no
// games is an error too. The name is for messages.
func Read(name string, input io.Reader, visit func(Game) error) error {
	lines := bufio.NewScanner(text.NewReader(input))
	lines.Buffer(nil, maxLineBytes)
	number, games := 0, 0
	for lines.Scan() {
		number++
		// Files that were joined end to end can have a byte order mark on any line.
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if len(line) == 0 {
			continue
		}
		games++
		if err := visit(play(number, line)); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("%s: line %d is longer than %d MiB; a replay file has one game on each line", name, number+1, maxLineBytes>>20)
	}
	if lines.Err() == nil && games == 0 {
		return fmt.Errorf("%s holds no games", name)
	}
	return lines.Err()
}

func play(number int, line []byte) Game {
	replay, err := game.ParseReplay(line)
	var frames []game.Frame
	if err == nil {
		frames, err = replay.Play()
	}
	if err != nil {
		return Game{Line: number, Err: fmt.Errorf("line %d: %w", number, err)}
	}
	return Game{Line: number, Replay: replay, Frames: frames}
}

// Append adds a game to a file, which it creates if need be. If that fails, the file is as it was.
func Append(path string, replay game.Replay) error {
	line, err := json.Marshal(replay)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o666)
	if err == nil {
		err = cmp.Or(appendLine(file, line), file.Close())
	}
	return atomicfile.Explain(path, err)
}

func appendLine(file *os.File, line []byte) error {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	// An editor may have left the last line open.
	last := []byte{'\n'}
	if _, err := file.ReadAt(last, max(size-1, 0)); size > 0 && err == nil && last[0] != '\n' {
		line = append([]byte{'\n'}, line...)
	}
	if _, err = file.Write(append(line, '\n')); err != nil {
		_ = file.Truncate(size) // The first failure is the one to report.
	}
	return err
}
