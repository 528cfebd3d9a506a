package agents

import (
	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
)

// Builtin is an agent that is built into the env's kernels. Unlike the others, it can also play whole
// games in one operation, device.Play.
type Builtin device.BuiltinAgent

// Check accepts every level.
func (Builtin) Check(*game.Level) error { return nil }

// BatchSize fills the device.
func (Builtin) BatchSize(games, most int, _ Options) int { return min(games, most) }

// NewChooser allocates nothing.
func (b Builtin) NewChooser(_ device.Device, env device.Env, _ Options) (Chooser, error) {
	return deviceChooser{device.Suggest{Env: env, Agent: device.BuiltinAgent(b)}}, nil
}
