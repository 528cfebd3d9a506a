package dqn

import (
	"cmp"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/learn"
)

// Report holds means over the time since the last Report. One with nothing to average is NaN.
type Report struct {
	learn.Report
	Loss, Value, Epsilon float64
}

// Report reads the device's tallies and clears them.
func (l *Learner) Report() (Report, error) {
	loss, err := total(learn.Drain(l.device, l.lossTallies))
	if err != nil {
		return Report{}, err
	}
	games, err := learn.ReportOn(l.games)
	samples := float64((l.count.Updates - l.count.ReportedUpdates) * l.settings.Batch)
	l.count.ReportedUpdates = l.count.Updates
	return Report{games, loss.Loss / samples, loss.Value / samples, float64(l.exploration.Epsilon(uint64(l.count.Moves)))}, err
}

func total(tallies []device.LossTally, err error) (device.LossTally, error) {
	var sum device.LossTally
	for _, tally := range tallies {
		sum.Loss += tally.Loss
		sum.Value += tally.Value
	}
	return sum, cmp.Or(err, learn.CheckLoss(sum.Loss))
}
