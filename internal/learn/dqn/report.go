package dqn

import (
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/learn"
)

// Report implements learn.Learner.
func (l *Learner) Report() (learn.Metrics, error) {
	sum, err := l.sumLosses()
	if err != nil {
		return learn.Metrics{}, err
	}
	if err := device.Clear(l.device, l.lossTallies); err != nil {
		return learn.Metrics{}, err
	}
	m, err := learn.ReportGames(l.games)
	if err != nil {
		return learn.Metrics{}, err
	}
	samples := float64(l.counts.TakeUnreported() * l.settings.Batch)
	m.Loss = sum.Loss / samples
	m.Value = sum.Value / samples
	m.Epsilon = float64(l.exploration.Epsilon(uint64(l.counts.Moves)))
	return m, nil
}

// sumLosses returns the sums since the last Report, or learn.ErrDiverged.
func (l *Learner) sumLosses() (sum device.LossTally, err error) {
	tallies, err := device.Read[device.LossTally](l.device, l.lossTallies)
	if err != nil {
		return sum, err
	}
	for _, tally := range tallies {
		sum.Loss += tally.Loss
		sum.Value += tally.Value
	}
	return sum, learn.CheckLoss(sum.Loss)
}
