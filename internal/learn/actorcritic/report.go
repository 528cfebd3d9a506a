package actorcritic

import (
	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/learn"
)

var columns = []learn.Column{
	{Name: "losses/policy_loss", Field: func(m *learn.Metrics) *float64 { return &m.PolicyLoss }},
	{Name: "losses/value_loss", Field: func(m *learn.Metrics) *float64 { return &m.ValueLoss }},
	{Name: "losses/entropy", Field: func(m *learn.Metrics) *float64 { return &m.Entropy }},
	{Name: "losses/approx_kl", Field: func(m *learn.Metrics) *float64 { return &m.Divergence }},
	{Name: "losses/clipfrac", Field: func(m *learn.Metrics) *float64 { return &m.Clipped }},
}

func display(level *game.Level) learn.Display { return learn.GamesDisplay(level, columns) }

// Report implements learn.Learner.
func (l *Learner) Report() (learn.Metrics, error) {
	sum, err := l.sumLosses()
	if err != nil {
		return learn.Metrics{}, err
	}
	var batches []*learn.Games
	for _, a := range l.actors {
		if err := device.Clear(a.device, a.tallies); err != nil {
			return learn.Metrics{}, err
		}
		batches = append(batches, a.games)
	}
	m, err := learn.ReportGames(batches...)
	if err != nil {
		return learn.Metrics{}, err
	}
	minibatch := l.actors[0].last.Boards.Count
	samples := float64(l.counts.TakeUnreported() * minibatch)
	m.PolicyLoss = sum.Policy / samples
	m.ValueLoss = sum.Value / samples
	m.Entropy = sum.Entropy / samples
	m.Divergence = sum.Divergence / samples
	m.Clipped = sum.Clipped / samples
	return m, nil
}

// sumLosses returns the sums over all actors since the last Report, or learn.ErrDiverged.
func (l *Learner) sumLosses() (sum device.PolicyTally, err error) {
	for _, a := range l.actors {
		tallies, err := device.Read[device.PolicyTally](a.device, a.tallies)
		if err != nil {
			return sum, err
		}
		for _, tally := range tallies {
			sum.Policy += tally.Policy
			sum.Value += tally.Value
			sum.Entropy += tally.Entropy
			sum.Divergence += tally.Divergence
			sum.Clipped += tally.Clipped
		}
	}
	return sum, learn.CheckLoss(sum.Policy + sum.Value)
}
