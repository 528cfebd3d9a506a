package verify

import (
	"cmp"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/learn/algorithms"
)

// goalLevel has holes and a goal of each kind, and random play wins some of its games.
const goalLevel = `
colors = 4
moves = 4
goals = { jelly = true, score = 900, ingredients = 1, collect = [4, 0, 7] }
board = """
. . . . .
. . . . .
. I . I .
# # . . .
"""
jelly = """
. . . . .
. . 2 . .
. . 1 . .
. . . 1 .
"""
`

// jobs are small training runs. They are fixed, seed and all, so that they are known to reach what
// they are there for, and to have no near ties. The tests plant a fault in each such thing.
type jobs struct {
	// networks are runs of DQN, and wide has layers whose gradients the CPU finds in Winograd's form.
	networks, wide, ppo, a3c []learn.Settings
	// These last past the end of the first games, and DQN's wraps its replay buffer.
	dqnTraining, ppoTraining learn.Settings
}

func newJobs() (j jobs, err error) {
	plain, plainErr := game.Rectangle(4, 5, 3, 3)
	ragged, raggedErr := game.Rectangle(5, 7, 3, 3)
	goals, goalErr := game.ParseLevel("goals", []byte(goalLevel))
	paper, paperErr := algorithms.Preset(learn.DQN, "paper")
	if err := cmp.Or(plainErr, raggedErr, goalErr, paperErr); err != nil {
		return j, err
	}

	dqn := paper.OnLevel(plain)
	dqn.Boards, dqn.Batch = 5, 7
	unshared, double := sized(dqn, "unshared", []int{3, 2}, []int{3, 3}, 9), sized(dqn, "mlp", nil, nil, 9)
	unshared.HideSwaps = true
	double.Double, double.Dueling, double.Anneal, double.Optimizer, double.LearningRate = true, true, true, "adam", 0.05
	j.networks = []learn.Settings{unshared, double, sized(dqn, "deep", []int{3, 2}, []int{3, 3}), sized(dqn, "local", []int{5}, []int{3})}
	j.wide = []learn.Settings{
		sized(dqn.OnLevel(ragged), "deep", []int{17, 19}, []int{3, 3}),
		sized(dqn.OnLevel(ragged), "local", []int{18, 17}, []int{1, 3}),
	}

	// On the plain level a rollout has two truncations, and the horizon cuts a game. The rate is high
	// enough for ratios to leave the clip's range on both sides.
	ppo := dqn
	ppo.Algorithm, ppo.Boards, ppo.Buffer, ppo.Batch, ppo.Epochs, ppo.Horizon = learn.PPO, 5, 40, 20, 2, 4
	ppo.Discount, ppo.Lambda, ppo.Clip, ppo.ValueWeight, ppo.EntropyWeight = 0.9, 0.8, 0.05, 0.4, 0.1
	ppo.Anneal, ppo.Optimizer, ppo.LearningRate = true, "adam", 0.02
	forGoals := ppo.OnLevel(goals)
	forGoals.Reward, forGoals.WinReward, forGoals.Epochs = "goals", 0.7, 1
	previewing := sized(forGoals, "local", []int{5}, []int{1})
	previewing.Preview = true
	j.ppo = []learn.Settings{sized(ppo, "shared", []int{2}, []int{3}, 9), previewing}

	a3c := ppo
	a3c.Algorithm, a3c.Workers, a3c.Reward, a3c.Optimizer = learn.A3C, 1, "score", "sgd"
	j.a3c = []learn.Settings{sized(a3c, "deep", []int{3}, []int{3})}

	j.dqnTraining = sized(paper, "shared", []int{2}, []int{3}, 16)
	s := &j.dqnTraining
	s.Boards, s.Batch, s.Steps, s.Buffer, s.Warmup, s.TargetEvery = 33, 20, 33*17, 400, 33*12, 4

	j.ppoTraining = sized(forGoals, "mlp", nil, nil, 8)
	s = &j.ppoTraining
	s.Boards, s.Buffer, s.Batch, s.Steps, s.Epochs, s.Optimizer, s.LearningRate = 33, 99, 33, 198, 2, "sgd", 0.1
	return j, nil
}

func sized(s learn.Settings, net string, filters, sizes []int, hidden ...int) learn.Settings {
	s.Net, s.Filters, s.FilterSizes, s.Hidden = net, filters, sizes, hidden
	return s
}
