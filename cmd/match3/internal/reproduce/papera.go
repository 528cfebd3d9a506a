package reproduce

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/trainer"
)

// The deep network costs about three times as much a move, so it and the ablations get the short budget.
const fullBudget, shortBudget = 5_500_000, 1_500_000

const papersDQN = "dqn-shared"

func paperA(options Options) (*paper, error) {
	above := func(percent float64) *Quote { return &Quote{VsRandom: &percent} }
	learner := func(name, description string, r recipe, quote *Quote) *row {
		return &row{name: name, description: description, recipe: &r, quote: quote}
	}
	untrained := []*row{
		randomRow(),
		{name: "greedy", description: "Most pieces in the first round", quote: above(22.91)},
		lookaheadRow(),
	}
	full := []*row{
		learner(papersDQN, "The paper's DQN", recipe{algorithm: "dqn", preset: "fast"}, above(47.14)),
		learner("ppo-shared", "PPO, the paper's network", recipe{algorithm: "ppo", preset: "fast"}, nil),
		learner("a3c-shared", "A3C, the paper's network", recipe{algorithm: "a3c", preset: "fast"}, nil),
	}
	short := []*row{
		learner("dqn-deep", "Classic DQN, deep network", recipe{algorithm: "dqn", preset: "baseline"}, above(14.91)),
		learner("ppo-deep", "PPO, deep network", recipe{algorithm: "ppo", preset: "baseline"}, above(25.32)),
		learner("a3c-deep", "A3C, deep network", recipe{algorithm: "a3c", preset: "baseline"}, above(28.50)),
		learner("dqn-unshared", "Towers not shared", recipe{algorithm: "dqn", preset: "fast", net: "unshared"}, nil),
		learner("dqn-no-swaps", "No legal-move plane", recipe{algorithm: "dqn", preset: "fast", hideSwaps: true}, nil),
		learner("dqn-unsplit", "Reward not split", recipe{algorithm: "dqn", preset: "fast", reward: "score"}, nil),
	}
	fullSteps := cmp.Or(options.Steps, fullBudget)
	shortSteps := max(1, fullSteps*shortBudget/fullBudget)
	control := papersDQN + "-short"
	if options.Full {
		shortSteps = fullSteps
		control = papersDQN
	}
	for _, r := range short {
		r.against = control
	}
	if !options.Full {
		controlRow := learner(control, "The paper's DQN, short budget", recipe{algorithm: "dqn", preset: "fast"}, nil)
		short = slices.Insert(short, 0, controlRow)
	}
	if err := resolve(full, options.Seed, func(int) int { return fullSteps }); err != nil {
		return nil, err
	}
	if err := resolve(short, options.Seed, func(int) int { return shortSteps }); err != nil {
		return nil, err
	}
	return &paper{
		title:  "Afrougheh and Roayaei Ardakany (2024)",
		level:  game.Classic(),
		rows:   slices.Concat(untrained, full, short),
		human:  above(23.46),
		table:  scoreTable,
		charts: scoreCharts,
		notes: []string{
			"Above random is the ratio of mean scores, less one. Its interval is paired: it compares the agents game by game.",
			fmt.Sprintf("The last column is the row's lead over %s, which has the same budget, "+
				"in points of that percentage. It is paired too.", code(control)),
			"The paper gives no sizes for its deep network, and no learning rates. Those are ours.",
			"The paper's figures are on 1,000 games of its own. It trained both of its DQNs for 5.5 million moves.",
		},
	}, nil
}

func scoreTable(results *Results) [][]string {
	var rows [][]string
	control := ""
	for _, r := range results.Rows {
		paper := ""
		if r.Quote != nil {
			paper = fmt.Sprintf("%+.2f%%", *r.Quote.VsRandom)
		}
		if r.Against != nil {
			control = *r.Against
		}
		rows = append(rows, append(r.firstCells(),
			r.orStatus(plusMinus(r.MeanScore, "%.1f")),
			plusMinus(r.VsRandom, "%+.1f%%"),
			paper,
			plusMinus(r.Lead, "%+.1f"),
		))
	}
	headings := append(firstHeadings(), "Mean score", "Above random", "Paper", "Lead over "+code(control))
	return slices.Insert(rows, 0, headings)
}

func scoreCharts(p *paper, results *Results) []picture {
	// The ablations are the variants of the DQN's own preset, and go with their control.
	var learners, ablations []*row
	for _, r := range p.rows {
		if r.recipe == nil {
			continue
		}
		switch {
		case r.recipe.algorithm != "dqn" || r.recipe.preset != "fast" || r.name == papersDQN:
			learners = append(learners, r)
		case r.against != "" && ablations == nil:
			ablations = []*row{p.row(r.against), r}
		case r.against != "":
			ablations = append(ablations, r)
		}
	}
	reward := metric{label: "Mean of the last 500 rewards", of: func(m trainer.Metrics) float64 { return m.RecentReward }, raw: true}
	score := metric{label: "Mean score, exploration included", of: func(m trainer.Metrics) float64 { return m.GameScore }}
	rewardPanel := reward.curves("Reward of the paper's DQN", p.row(papersDQN))
	scorePanels := []panel{score.curves("Learners", learners...), score.curves("Ablations", ablations...)}
	return []picture{
		{"scores.png", "Scores beside the paper's", [][]panel{{bars(results)}}},
		{"reward.png", "Reward of the paper's DQN in training", [][]panel{{rewardPanel}}},
		{"training.png", "Scores in training", [][]panel{scorePanels}},
	}
}
