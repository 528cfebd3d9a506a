package device

import "github.com/match3-sim/match3/game"

// Reward is Scale · (certain score + ChanceWeight · chance score), plus a weight for each unit by
// which a move comes nearer to a goal, plus Win if it wins. It mirrors the struct in kernels/learn/dqn.cuh.
type Reward struct {
	Scale, ChanceWeight            float32
	Win, Jelly, Score, Ingredients float32
	Collect                        [8]float32
}

// GoalReward returns the reward that gives each of a level's goals an equal share of 1, and more for a win.
func GoalReward(goals game.Goals, win float32) Reward {
	r := Reward{Win: win}
	sizes := map[*float32]int{&r.Jelly: goals.Jelly, &r.Score: goals.Score, &r.Ingredients: goals.Ingredients}
	for color, count := range goals.Collect {
		sizes[&r.Collect[color]] = count
	}
	for weight, size := range sizes {
		if size == 0 {
			delete(sizes, weight)
		}
	}
	for weight, size := range sizes {
		*weight = 1 / float32(size*len(sizes))
	}
	return r
}

// Of returns the reward for an outcome, given what was left to do before and after it. The
// conversions forbid fused multiply-adds, whose last bit would differ between machines.
func (r Reward) Of(outcome Outcome, before, after game.Goals) float32 {
	reward := float32(r.Scale * (float32(outcome.Certain) + float32(r.ChanceWeight*float32(outcome.Score-outcome.Certain))))
	reward += float32(r.Jelly * float32(before.Jelly-after.Jelly))
	reward += float32(r.Score * float32(before.Score-after.Score))
	reward += float32(r.Ingredients * float32(before.Ingredients-after.Ingredients))
	for color, count := range before.Collect {
		reward += float32(r.Collect[color] * float32(count-after.Collect[color]))
	}
	if outcome.Status == game.Won {
		reward += r.Win
	}
	return reward
}
