//go:build cgo

package arrayenv

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/check/standin"
	"github.com/match3-sim/match3/internal/plan/agents"
)

func TestMain(m *testing.M) { standin.Main(m) }

func TestEveryNamedAgentSuggestsTheSameLegalMoveOnBothDevices(t *testing.T) {
	standin.Require(t)
	// The level is small, because the stand-in is slow at a search's default budget.
	level := devicetest.Must(game.Rectangle(4, 4, 4, 1))(t)
	suggest := func(deviceName, agent string) int {
		env := devicetest.Must(New(Config{Level: level, Device: deviceName, Boards: 1, MaxIllegal: 1}))(t)
		defer env.Close()
		action := new(int32(-1))
		devicetest.Check(t, env.Suggest(agent, Actions{Host: unsafe.Pointer(action), Bytes: 4}))
		return int(*action)
	}
	for _, agent := range agents.Names() {
		onCPU, onGPU := suggest("cpu", agent), suggest("cuda", agent)
		if onCPU != onGPU || !slices.Contains(game.New(level, 0, 0).Legal(), onCPU) {
			t.Errorf("%s suggests %d on the CPU and %d on the GPU", agent, onCPU, onGPU)
		}
	}
}
