//go:build !linux

package cpu

import "math"

func memoryLimit() int { return math.MaxInt }

func preferHugePages([]byte) {}
