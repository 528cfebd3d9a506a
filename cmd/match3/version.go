package main

import (
	"runtime"
	"runtime/debug"

	"github.com/match3-sim/match3/internal/device/cpu"
	"github.com/match3-sim/match3/internal/device/gpu/cuda"
	"github.com/match3-sim/match3/internal/version"
)

// printVersion names the release, and what a report of a bug needs to know about the build.
func printVersion(c *console) {
	flavor := "CPU only"
	switch {
	case cuda.Built:
		flavor = "CPU and CUDA"
	case !cpu.HasBitboards:
		flavor = "CPU only, on the reference rules"
	}
	c.printf("match3 %s (%s; %s %s/%s", version.Number, flavor, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				c.printf("; commit %.12s", setting.Value)
			} else if setting.Key == "vcs.modified" && setting.Value == "true" {
				c.printf(" with changes")
			}
		}
	}
	c.printf(")\n")
}
