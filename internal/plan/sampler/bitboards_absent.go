//go:build !cgo

package sampler

import "github.com/match3-sim/match3/internal/env/packed"

func fastest(layout packed.Layout) rules { return newReference(layout) }
