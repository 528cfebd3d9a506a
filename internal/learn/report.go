package learn

import (
	"cmp"
	"math"

	"github.com/match3-sim/match3/internal/device"
)

// rewardWindow is the number of rewards in paper A's moving average.
const rewardWindow = 500

// Report holds means over the games that ended since the last Report. One with nothing to average,
// or that does not apply to the level, is NaN.
type Report struct {
	GameScore, GameReward, WinRate, JellyLeft float64
	// RecentReward is the mean of the first batch's last 500 rewards, or of all that it keeps if that is fewer.
	RecentReward float64
}

// ReportOn reads the batches' tallies and clears them.
func ReportOn(batches ...*Games) (r Report, err error) {
	var games float64
	for _, g := range batches {
		plays, playErr := Drain(g.device, g.playTallies)
		goals, goalErr := Drain(g.device, g.goalTallies)
		if err := cmp.Or(playErr, goalErr); err != nil {
			return r, err
		}
		for i, play := range plays {
			games, r.GameScore = games+play.Games, r.GameScore+play.Score
			r.GameReward, r.WinRate, r.JellyLeft = r.GameReward+goals[i].Reward, r.WinRate+goals[i].Wins, r.JellyLeft+goals[i].JellyLeft
		}
	}
	level := batches[0].Env.Boards.Layout.Level
	for sum, applies := range map[*float64]bool{&r.GameScore: true, &r.GameReward: level.HasGoals(), &r.WinRate: level.HasGoals(), &r.JellyLeft: level.Goals().Jelly > 0} {
		if *sum /= games; !applies || games == 0 {
			*sum = math.NaN()
		}
	}
	r.RecentReward, err = batches[0].recentReward()
	return r, err
}

// Drain reads a buffer of tallies, and clears it.
func Drain[T any](d device.Device, tallies device.Buffer[T]) ([]T, error) {
	values, err := device.Read[T](d, tallies)
	return values, cmp.Or(err, device.Clear(d, tallies))
}

func (g *Games) recentReward() (float64, error) {
	counter, err := device.Read[uint64](g.device, g.Moves)
	if err != nil {
		return 0, err
	}
	played, capacity, size := int(counter[0]), g.Kept.Before.Count, device.SizeOf[device.Move]()
	count := min(rewardWindow, capacity, played)
	sum := 0.0
	// The window is one stretch of the ring, or two where it wraps.
	for next := played - count; next < played; {
		length := min(played-next, capacity-next%capacity)
		moves, err := device.Read[device.Move](g.device, g.Kept.Moves.Slice(next%capacity*size, length*size))
		if err != nil {
			return 0, err
		}
		for _, move := range moves {
			sum += float64(move.Reward)
		}
		next += length
	}
	return sum / float64(count), nil
}
