package agents

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu"
)

// deal returns an env on the CPU with the first games of seed 0.
func deal(t *testing.T, level *game.Level, boards int) (device.Device, device.Env) {
	t.Helper()
	d := devicetest.Must(cpu.Opener(cpu.Options{})())(t)
	t.Cleanup(func() { devicetest.Check(t, d.Close()) })
	env := device.NewEnv(d, level, boards)
	devicetest.Check(t, device.Run(d, device.Reset{Env: env}))
	return d, env
}

// unready is the random agent, with a host's part that returns what `failure` points to.
type unready struct {
	Builtin
	deviceChooser
	failure *error
}

func (u unready) Prepare(context.Context, []bool) error { return *u.failure }

func (u unready) NewChooser(_ device.Device, env device.Env, _ Options) (Chooser, error) {
	u.deviceChooser = deviceChooser{device.Suggest{Env: env, Agent: device.Random}}
	return u, nil
}

func TestNoMoveIsPlayedAfterPreparingItHasFailed(t *testing.T) {
	d, env := deal(t, game.Classic(), 1)
	failure := errors.New("not ready")
	move := devicetest.Must(Compile(unready{failure: &failure}, d, env, Options{}, device.Step{Env: env}))(t)
	movesPlayed := func() int32 { return devicetest.Must(device.Read[device.Progress](d, env.Progress))(t)[0].Moves }

	err := move(t.Context(), nil)
	if !errors.Is(err, failure) || movesPlayed() != 0 {
		t.Fatalf("got %v, and %d moves were played", err, movesPlayed())
	}
	failure = nil
	devicetest.Check(t, move(t.Context(), nil))
	if movesPlayed() != 1 {
		t.Errorf("once ready, it played %d moves", movesPlayed())
	}
}

func TestEveryAgentInTheTableChoosesLegalMoves(t *testing.T) {
	for _, levelName := range []string{"classic", "level99"} {
		level := devicetest.Must(game.LoadLevel(levelName))(t)
		for _, entry := range table {
			d, env := deal(t, level, 3)
			devicetest.Check(t, entry.Agent.Check(level))
			choose := devicetest.Must(Compile(entry.Agent, d, env, Options{Budget: 16}))(t)
			devicetest.Check(t, choose(t.Context(), []bool{false, true, false}))
			actions := devicetest.Must(device.Read[int32](d, env.Actions))(t)
			for _, board := range []uint64{0, 2} {
				if !slices.Contains(game.New(level, 0, board).Legal(), int(actions[board])) {
					t.Errorf("%s chose the illegal action %d on board %d of %s", entry.Name, actions[board], board, levelName)
				}
			}
		}
	}
}

func TestEveryNameLoadsInAnyCaseAndIsListedOnce(t *testing.T) {
	for i, want := range Names() {
		_, name, err := Load(strings.ToUpper(want))
		if err != nil || name != strings.ToLower(want) || slices.Index(Names(), want) != i {
			t.Errorf("line %d, %q, loaded as %q with the error %v", i+1, want, name, err)
		}
	}
	if _, _, err := Load("greedy:model"); !errors.Is(err, ErrUnknown) {
		t.Errorf("a model for an agent that takes none gave %v", err)
	}
}
