package agent

import (
	"context"
	"strings"
	"testing"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/plan/agents"
)

// stubborn never chooses, and so plays action 0 whether it is legal or not.
type stubborn struct{ agents.Builtin }

func (s stubborn) NewChooser(device.Device, device.Env, agents.Options) (agents.Chooser, error) {
	return s, nil
}
func (stubborn) Prepare(context.Context, []bool) error { return nil }
func (stubborn) Ops() []device.Op                      { return nil }

func TestAnIllegalMoveEndsTheEvaluation(t *testing.T) {
	faulty := &Agent{name: "stubborn", source: player{"stubborn", stubborn{}}}
	_, err := Evaluate(t.Context(), []*Agent{faulty}, Options{Games: 10, Device: "cpu"})
	if err == nil || !strings.Contains(err.Error(), "illegal move") {
		t.Errorf("got %v", err)
	}
}
