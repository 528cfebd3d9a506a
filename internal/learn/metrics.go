package learn

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/match3-sim/match3/game"
)

// Metrics is a row of metrics.csv. Means cover the time since the row before; one with nothing to
// average, or that does not apply to the run, is NaN.
type Metrics struct {
	Moves int
	// Seconds is the time spent in training, over all resumes.
	Seconds, MovesPerSecond float64
	// RecentReward is the mean of the last 500 rewards.
	RecentReward float64
	// GameScore is the mean score of the games that ended, exploration included. Learning
	// afterstates on a level with goals, it is the share of them that were won.
	GameScore float64
	Epsilon   float64
	// Loss is the mean squared TD error, and Value the mean value of the sampled actions.
	Loss, Value float64
	// These are the terms of PPO's and A3C's loss, the KL divergence of the policy from the one that
	// played, and the share of samples whose ratio was clipped.
	PolicyLoss, ValueLoss, Entropy, Divergence, Clipped float64
	// On a level with goals, these are a game's reward, the share of games won, and the layers of
	// jelly at a game's end.
	GameReward, WinRate, JellyLeft float64
}

// BlankMetrics returns a row in which nothing applies.
func BlankMetrics() Metrics {
	var m Metrics
	for _, field := range reflect.ValueOf(&m).Elem().Fields() {
		if field.CanFloat() {
			field.SetFloat(math.NaN())
		}
	}
	return m
}

// Column is one metric in metrics.csv and in TensorBoard. Its name is CleanRL's, where that has one.
type Column struct {
	Name  string
	Field func(*Metrics) *float64
}

var (
	// CommonColumns come first in every run.
	CommonColumns = []Column{
		{"charts/seconds", func(m *Metrics) *float64 { return &m.Seconds }},
		{"charts/SPS", func(m *Metrics) *float64 { return &m.MovesPerSecond }},
		{"charts/recent_reward", func(m *Metrics) *float64 { return &m.RecentReward }},
		{"charts/episodic_return", func(m *Metrics) *float64 { return &m.GameScore }},
	}
	// TDColumns are those of a learner of values.
	TDColumns = []Column{
		{"charts/epsilon", func(m *Metrics) *float64 { return &m.Epsilon }},
		{"losses/td_loss", func(m *Metrics) *float64 { return &m.Loss }},
		{"losses/q_values", func(m *Metrics) *float64 { return &m.Value }},
	}
	goalColumns = []Column{
		{"charts/episodic_reward", func(m *Metrics) *float64 { return &m.GameReward }},
		{"charts/win_rate", func(m *Metrics) *float64 { return &m.WinRate }},
		{"charts/jelly_left", func(m *Metrics) *float64 { return &m.JellyLeft }},
	}
)

// Display says how a run shows its metrics.
type Display struct {
	// Columns are those of metrics.csv, after the number of moves.
	Columns []Column
	// Curve is what reward.png draws.
	Curve Curve
	// Status sums up a row in a few words, beside the progress bar.
	Status func(Metrics) string
}

// Curve is a metric to draw, with the label of its axis.
type Curve struct {
	Label string
	Value func(Metrics) float64
}

// GamesDisplay returns the Display of a learner that plays Games and has these columns of its own.
func GamesDisplay(level *game.Level, own []Column) Display {
	display := Display{
		Columns: slices.Concat(CommonColumns, own),
		Curve:   Curve{fmt.Sprintf("Mean of the last %d rewards", rewardWindow), func(m Metrics) float64 { return m.RecentReward }},
		Status:  func(m Metrics) string { return fmt.Sprintf("score %.1f", m.GameScore) },
	}
	if level.HasGoals() {
		display.Columns = append(display.Columns, goalColumns...)
		display.Status = func(m Metrics) string { return fmt.Sprintf("wins %.1f%%, reward %.2f", 100*m.WinRate, m.GameReward) }
	}
	return display
}
