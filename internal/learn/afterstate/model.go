package afterstate

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"sync"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/format/tensorfile"
	"github.com/match3-sim/match3/internal/nn"
	"github.com/match3-sim/match3/internal/nn/model"
	"github.com/match3-sim/match3/internal/plan/search"
	"github.com/match3-sim/match3/models"
)

// Format is that of a Model's file. The features and the built-in value are part of its meaning.
var Format = model.WeightsFormat("match3 value", 1)

// A file holds weights in units of weightUnit. Those past largestWeight are about to overflow.
const weightUnit, largestWeight = 1 << 20, 1 << 30

// Model is a learned value, with the level and the command that it was trained with.
type Model struct {
	Level   *game.Level
	Command string
	Weights []int32
}

// Check tells why the value cannot be used on a level, if it cannot.
func (m *Model) Check(level *game.Level) error {
	own := m.Level
	switch {
	case !own.Plain() && !own.SameGame(level):
		return fmt.Errorf("it has learned the layout and goals of %q as they were in training, and %q differs", own.Name(), level.Name())
	case own.Plain() && !level.Plain():
		return fmt.Errorf("it was trained on a plain level, and %q is not plain", level.Name())
	case own.Rows() != level.Rows() || own.Cols() != level.Cols() || own.Colors() != level.Colors():
		return fmt.Errorf("it was trained on %d×%d with %d colors, and %q is %d×%d with %d",
			own.Rows(), own.Cols(), own.Colors(), level.Name(), level.Rows(), level.Cols(), level.Colors())
	}
	return nil
}

func tensorsFor(level *game.Level) []nn.Tensor {
	count := search.WeightCount(level)
	return []nn.Tensor{{Name: "weights", Shape: []int{count}, Values: make([]float32, count)}}
}

// Save writes the model atomically, in half precision if half is set.
func (m *Model) Save(path string, half bool) error {
	level, err := json.Marshal(m.Level)
	if err != nil {
		return err
	}
	file, tensors := tensorfile.New(Format), tensorsFor(m.Level)
	file.Metadata["algorithm"], file.Metadata["command"], file.Metadata["level"] = Algorithm, m.Command, string(level)
	for i, weight := range m.Weights {
		tensors[0].Values[i] = float32(weight) / weightUnit
	}
	if err := file.PutTensors("", tensors, half); err != nil {
		return err
	}
	return file.Save(path)
}

// Load reads a model file, or the model in a run folder.
func Load(path string) (m *Model, err error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, model.FileName)
	}
	if m, err = decode(tensorfile.Load(path, Format)); err != nil {
		return nil, fmt.Errorf("cannot load the learned value %s: %w", path, err)
	}
	return m, nil
}

// Classic returns the value that the program ships. Callers share it.
var Classic = sync.OnceValues(func() (*Model, error) { return decode(tensorfile.Parse([]byte(models.Afterstate), Format)) })

func decode(file *tensorfile.File, err error) (*Model, error) {
	if err != nil {
		return nil, err
	}
	m := &Model{Command: file.Metadata["command"], Level: new(game.Level)}
	if err := m.Level.UnmarshalJSON([]byte(file.Metadata["level"])); err != nil {
		return nil, fmt.Errorf("its level is damaged: %w", err)
	}
	tensors, err := file.Fill("", tensorsFor(m.Level))
	if err != nil {
		return nil, err
	}
	for _, value := range tensors[0].Values {
		weight := math.Round(float64(value) * weightUnit)
		if math.Abs(weight) > largestWeight {
			return nil, fmt.Errorf("it has the weight %g, and none may be beyond ±%d", value, largestWeight/weightUnit)
		}
		m.Weights = append(m.Weights, int32(weight))
	}
	return m, nil
}
