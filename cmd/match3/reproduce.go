package main

import (
	"context"
	"strings"

	"github.com/spf13/pflag"

	"github.com/match3-sim/match3/cmd/match3/internal/reproduce"
)

// maxReproducedGames is lower than other counts' limit, because every game's ending is kept.
const maxReproducedGames = 1e6

func defineReproduce(flags *pflag.FlagSet, c *console) func(context.Context) error {
	options := reproduce.Options{Games: 10_000, Log: workLog{c}}
	flags.StringVar(&options.Out, "out", "runs/reproduce",
		"the `folder` for runs, tables and charts; the same command goes on from what is there")
	flags.Var(count{&options.Steps, 1, maxCount}, "steps",
		"paper a's full budget, which scales its short one, and the most for a row of paper b (default: 5.5M, and each row's own)")
	flags.BoolVar(&options.Full, "full", false, "give every learner of paper a the full budget")
	flags.Var(count{&options.Games, 1, maxReproducedGames}, "games", "games for each agent; mcts plays 1,000 at most")
	flags.StringVar(&options.Human, "human", "", "a replay `file` of played games, in place of the papers' human figures")
	flags.StringSliceVar(&options.Only, "only", nil,
		"work on just these `rows` now, and mark others as unfinished unless they are done")
	common := new(shared).defineAllButLevel(flags)
	return func(ctx context.Context) error {
		switch {
		case flags.NArg() > 1:
			return usagef("unexpected argument %q; name one paper, or none for both", flags.Arg(1))
		case options.Out == "":
			return usagef("--out needs a folder's name")
		case flags.Changed("human") && options.Human == "":
			return usagef("--human needs a file's name")
		case flags.Changed("only") && len(options.Only) == 0:
			return usagef("--only needs a row's name, as in --only dqn-shared")
		}
		options.Paper = strings.ToLower(flags.Arg(0))
		for i, name := range options.Only {
			options.Only[i] = strings.ToLower(strings.TrimSpace(name))
		}
		options.Seed = common.seed
		options.Device = string(common.device)
		options.Threads = common.threads
		plan, err := reproduce.NewPlan(options)
		if err != nil {
			return usageError{err}
		}
		var papers []*reproduce.Results
		err = plan.Run(ctx, func(results *reproduce.Results) {
			papers = append(papers, results)
			if !common.json {
				c.printf("%s%s", strings.Repeat("\n", len(papers)-1), results.Markdown())
			}
		})
		// One paper's table is worth having even if the next failed.
		if common.json && len(papers) > 0 {
			c.json(map[string]any{"papers": papers})
		}
		return err
	}
}

// workLog shows a reproduction's progress on standard error.
type workLog struct{ console *console }

func (l workLog) Note(format string, args ...any) { l.console.note(format, args...) }

func (l workLog) Begin(name, unit string, done, total int) (advance func(int), end func()) {
	bar := l.console.progress(unit, done, total)
	return func(done int) { bar.show(done, func() string { return name }) }, bar.close
}
