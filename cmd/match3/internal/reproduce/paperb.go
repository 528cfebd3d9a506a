package reproduce

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/stats"
	"github.com/match3-sim/match3/trainer"
)

// papersWins is the number of won games behind paper B's figures.
const papersWins = 49

func paperB(options Options) (*paper, error) {
	level, err := game.LoadLevel("level99")
	if err != nil {
		return nil, err
	}
	moves := func(least int, mean float64, most int) *Quote {
		return &Quote{FirstWins: &Moves{Min: least, Mean: &stats.Estimate{Value: &mean}, Max: most}}
	}
	learners := []*row{
		{name: "ppo-paper", description: "PPO, the paper's settings", recipe: &recipe{algorithm: "ppo", preset: "paper"}, quote: moves(7, 11.0, 18)},
		{name: "ppo-unaided", description: "PPO, our best on the observation alone", recipe: &recipe{algorithm: "ppo", preset: "unaided"}},
		{name: "ppo-tuned", description: "PPO, our best, with previews", recipe: &recipe{algorithm: "ppo", preset: "tuned"}},
	}
	mcts := &row{name: "mcts", description: "Tree search over sampled refills", searches: true}
	capSteps := func(preset int) int { return min(preset, cmp.Or(options.Steps, preset)) }
	if err := resolve(learners, options.Seed, capSteps); err != nil {
		return nil, err
	}
	return &paper{
		title:  "Park and Lee (2021)",
		level:  level,
		rows:   slices.Concat([]*row{randomRow(), lookaheadRow()}, learners, []*row{mcts}),
		human:  moves(10, 15.9, 20),
		table:  winTable,
		charts: winCharts,
		notes: []string{
			"`level99` is a reconstruction from the paper's description, not its exact level.",
			"`ppo-tuned` is shown what each legal swap is certain to do, which `lookahead` and `mcts` also know. The paper's agent is not.",
			"The paper does not give its reward. Ours is the share of the jelly that a move clears, plus 1 for a win.",
			"Moves are min / mean / max. Read them with the win rate, since weak agents win only short games. The paper gives no win rate.",
			"Win rates have Wilson's interval.",
		},
	}, nil
}

func winTable(results *Results) [][]string {
	first := fmt.Sprintf("Moves, first %d wins", papersWins)
	table := [][]string{append(firstHeadings(), "Wins", "Win rate", first, "Moves, all wins", fmt.Sprintf("Paper, %d wins", papersWins))}
	for _, r := range results.Rows {
		var wins, paper string
		firstWins := r.FirstWins.cell()
		if r.Wins != nil {
			wins = grouped(*r.Wins) + " of " + grouped(*r.Games)
			firstWins = cmp.Or(firstWins, fmt.Sprintf("fewer than %d wins", papersWins))
		}
		if r.Quote != nil {
			paper = r.Quote.FirstWins.cell()
		}
		table = append(table, append(r.firstCells(), r.orStatus(wins), percentRange(r.WinRate), firstWins, r.AllWins.cell(), paper))
	}
	return table
}

// winCharts gives each learner a line of panels, since their budgets are too far apart for one axis.
func winCharts(p *paper, _ *Results) []picture {
	metrics := []metric{
		{label: "Reward of a game", of: func(m trainer.Metrics) float64 { return m.GameReward }},
		{label: "Wins per 100 games", of: func(m trainer.Metrics) float64 { return 100 * m.WinRate }, fromZero: true},
		{label: "Jelly layers left", of: func(m trainer.Metrics) float64 { return m.JellyLeft }, fromZero: true},
	}
	var panels [][]panel
	for _, r := range p.rows {
		var line []panel
		for _, m := range metrics {
			line = append(line, m.curves(r.name, r))
		}
		panels = append(panels, line)
	}
	return []picture{{"training.png", "Reward, wins and jelly left in training", panels}}
}
