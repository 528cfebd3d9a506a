package afterstate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/plan/search"
)

// Settings decide what a run learns. Each JSON key is also the name of a flag, with - for _.
// Start from the defaults: fields may be added.
type Settings struct {
	Level *game.Level `json:"level"`
	Seed  uint64      `json:"seed"`
	// Steps is the number of moves to play. It is rounded up to a multiple of Boards.
	Steps int `json:"steps"`
	// After each move on all of the Boards comes one update, from the mean of their errors.
	Boards int `json:"boards"`
	// LearningRate falls in a straight line to 0 over the Steps.
	LearningRate float64 `json:"learning_rate"`
	Discount     float64 `json:"discount"`
	// ReportEvery is the number of moves between rows of metrics.
	ReportEvery int `json:"report_every"`
}

// Defaults returns the settings for a level. With goals nothing is discounted, so that the value is
// the chance of winning.
func Defaults(level *game.Level) Settings {
	s := Settings{Level: level, Steps: 8_000_000, Boards: 128, LearningRate: 0.01, Discount: 0.9, ReportEvery: 100_000}
	if level.HasGoals() {
		s.Discount = 1
	}
	return s
}

// Check returns the first thing that is wrong with the settings, by the name of its flag.
func (s Settings) Check() error {
	if s.Level == nil {
		return errors.New("the settings have no level")
	}
	const maxSteps, maxReports = 1e12, 1e6
	return cmp.Or(
		within("steps", s.Steps, 1, maxSteps),
		within("boards", s.Boards, 1, 1<<16),
		within("learning-rate", s.LearningRate, 1e-4, 1),
		within("discount", s.Discount, 0, 1),
		within("report-every", s.ReportEvery, int(math.Ceil(float64(s.Steps)/maxReports)), maxSteps),
	)
}

func within[T int | float64](name string, value, low, high T) error {
	if low <= value && value <= high {
		return nil
	}
	return fmt.Errorf("%s is %v; it must be from %v to %v", name, value, low, high)
}

func (s Settings) schedule() device.TDSchedule {
	schedule := device.TDSchedule{Rate: int64(s.LearningRate * (1 << 30) / float64(s.Boards)), Span: int64(s.Steps), Discount: int64(s.Discount * (1 << 16))}
	if symmetric(s.Level) {
		schedule.Mirror = 1
	}
	return schedule
}

// symmetric tells whether a level looks the same in a mirror. A plain one does once it is in play.
func symmetric(level *game.Level) bool {
	cols := level.Cols()
	mirrored := func(cells []int) bool {
		return !slices.ContainsFunc(cells, func(cell int) bool { return !slices.Contains(cells, cell+cols-1-2*(cell%cols)) })
	}
	return level.Plain() || reflect.DeepEqual(level.Board(), search.Mirror(level.Board())) && mirrored(level.Spawners()) && mirrored(level.Exits())
}
