// Package valuefile reads and writes a learned value of afterstates, which search plays with.
package valuefile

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
// Version 2 adds the tensor of a value with offers, and general values. Version 3 gives those more inputs.
var Format = model.WeightsFormat("match3 value", 3)

const (
	// Algorithm is the learner that writes these files.
	Algorithm = "afterstate"
	// LargestWeight bounds a weight. One beyond it is about to overflow.
	LargestWeight = 1 << 30
	// A file holds weights in units of weightUnit.
	weightUnit = 1 << 20
	offersName = "offers"
)

// Model is a learned value, with the level and the command that it was trained with.
type Model struct {
	Level   *game.Level
	Command string
	Weights []int32

	// A general value has these, and no Level.
	Network     *Network
	Calibration Calibration
}

// Check tells why the value cannot be used on a level, if it cannot.
func (m *Model) Check(level *game.Level) error {
	own := m.Level
	switch {
	case m.Network != nil && !level.HasGoals():
		return fmt.Errorf("it is a general value for levels with goals, and %q has none", level.Name())
	case m.Network != nil:
		return nil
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

func tensorsFor(level *game.Level, hasOffers bool) []nn.Tensor {
	list := func(name string, count int) nn.Tensor {
		return nn.Tensor{Name: name, Shape: []int{count}, Values: make([]float32, count)}
	}
	tensors := []nn.Tensor{list("weights", search.WeightCount(level))}
	if hasOffers {
		tensors = append(tensors, list(offersName, search.OfferWeightCount))
	}
	return tensors
}

// Save writes the model atomically, in half precision if half is set.
func (m *Model) Save(path string, half bool) error {
	if m.Network != nil {
		return m.saveGeneral(path, half)
	}
	level, err := json.Marshal(m.Level)
	if err != nil {
		return err
	}
	// The file gets the earliest version that can hold it, so that earlier releases can read it.
	format, weights := Format, m.Weights
	format.Version = 1
	hasOffers := search.HasOffers(weights)
	if hasOffers {
		format.Version = 2
		weights = weights[1:]
	}
	file := tensorfile.New(format)
	file.Metadata["algorithm"] = Algorithm
	file.Metadata["command"] = m.Command
	file.Metadata["level"] = string(level)
	tensors := tensorsFor(m.Level, hasOffers)
	for _, tensor := range tensors {
		for i := range tensor.Values {
			tensor.Values[i] = float32(weights[i]) / weightUnit
		}
		weights = weights[len(tensor.Values):]
	}
	if err := file.PutTensors("", tensors, half); err != nil {
		return err
	}
	return file.Save(path)
}

// Load reads a model file, or the model in a run folder.
func Load(path string) (*Model, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		path = filepath.Join(path, model.FileName)
	}
	m, err := loadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot load the learned value %s: %w", path, err)
	}
	return m, nil
}

func loadFile(path string) (*Model, error) {
	file, err := tensorfile.Load(path, Format)
	if err != nil {
		return nil, err
	}
	return decode(file)
}

// Classic returns the value that the program ships for Classic. Callers share it.
var Classic = sync.OnceValues(func() (*Model, error) { return parse(models.Afterstate) })

// Default returns the shipped value that fits a level, or nil if only the built-in value does.
func Default(level *game.Level) (*Model, error) {
	if level.HasGoals() {
		return General()
	}
	if !level.Plain() {
		return nil, nil
	}
	shipped, err := Classic()
	if err != nil {
		return nil, err
	}
	if shipped.Check(level) == nil {
		return shipped, nil
	}
	return nil, nil
}

func parse(embedded string) (*Model, error) {
	file, err := tensorfile.Parse([]byte(embedded), Format)
	if err != nil {
		return nil, err
	}
	return decode(file)
}

func decode(file *tensorfile.File) (*Model, error) {
	if file.Metadata["algorithm"] == generalAlgorithm {
		return decodeGeneral(file)
	}
	m := &Model{Command: file.Metadata["command"], Level: new(game.Level)}
	if err := m.Level.UnmarshalJSON([]byte(file.Metadata["level"])); err != nil {
		return nil, fmt.Errorf("its level is damaged: %w", err)
	}
	hasOffers := m.Level.Plain() && file.Has(offersName)
	tensors, err := file.Fill("", tensorsFor(m.Level, hasOffers))
	if err != nil {
		return nil, err
	}
	if hasOffers {
		m.Weights = []int32{search.OffersTag}
	}
	for _, tensor := range tensors {
		for _, value := range tensor.Values {
			weight := math.Round(float64(value) * weightUnit)
			if math.Abs(weight) > LargestWeight {
				return nil, fmt.Errorf("it has the weight %g, and none may be beyond ±%d", value, LargestWeight/weightUnit)
			}
			m.Weights = append(m.Weights, int32(weight))
		}
	}
	return m, nil
}
