package main

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/match3-sim/match3/cmd/match3/internal/verify"
	"github.com/match3-sim/match3/game"
)

func defineVerify(flags *pflag.FlagSet, c *console) func(context.Context) error {
	plan := verify.Plan{Steps: 100_000}
	flags.Var(count{&plan.Steps, 1, maxCount}, "steps", "env steps to compare on the level, at least")
	common := defineShared(flags)
	return func(ctx context.Context) error {
		level, err := game.LoadLevel(common.level)
		if err != nil {
			return err
		}
		plan.Level = level
		plan.Seed = common.seed
		plan.Threads = common.threads
		devices, notes, err := verify.Devices(string(common.device), common.threads)
		if err != nil {
			return err
		}
		for _, note := range notes {
			c.note("%s", note)
		}
		var checks []verify.Check
		failed := 0
		err = verify.Run(ctx, plan, devices, func(check verify.Check) {
			checks = append(checks, check)
			verdict := "ok"
			if !check.Passed {
				verdict = "FAIL"
				failed++
			}
			if !common.json {
				c.printf("%-4s  %-20s  %-29s  %s\n", verdict, printable(check.Name), check.Device, printable(check.Detail))
			}
		})
		if err != nil {
			return err
		}
		if common.json {
			c.json(map[string]any{"passed": failed == 0, "checks": checks})
		}
		if failed > 0 {
			return fmt.Errorf("%d of %d checks failed; do not trust results from those devices", failed, len(checks))
		}
		return nil
	}
}
