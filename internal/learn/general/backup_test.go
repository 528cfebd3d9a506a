package general

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/check/standin"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/abi"
	"github.com/match3-sim/match3/internal/env/packed"
	"github.com/match3-sim/match3/internal/levelgen"
	"github.com/match3-sim/match3/internal/plan/valuefile"
)

func TestMain(m *testing.M) { standin.Main(m) }

// backUp plays some moves of a set with the shipped value, and returns all their examples and actions.
func backUp(t *testing.T, open device.Opener, levels []*game.Level) (examples []device.Example, actions []int32) {
	const boards, moves = 160, 3
	d, value := devicetest.Open(t, open), devicetest.Must(valuefile.General())(t)
	op := device.Backup{
		Env:      device.NewEnvOf(d, devicetest.Must(packed.NewSet(levels, nil, packed.Frame{}))(t).Layout(), boards),
		Budget:   device.Budget{Width: 2, Samples: 1, Depth: 1, Prior: 1},
		Weights:  device.Make[device.ValueWeight](d, len(value.Weights)).View(),
		Examples: device.Make[device.Example](d, 2*boards),
	}
	devicetest.Check(t, device.Write(d, op.Weights, value.Weights...))
	devicetest.Check(t, device.Run(d, device.Reset{Env: op.Env}))
	for range moves {
		devicetest.Check(t, device.Run(d, op, device.Step{Env: op.Env}))
		examples = append(examples, devicetest.Must(device.Read[device.Example](d, op.Examples))(t)...)
		actions = append(actions, devicetest.Must(device.Read[int32](d, op.Actions))(t)...)
	}
	return examples, actions
}

func TestEveryDeviceMakesTheExamplesOfTheReference(t *testing.T) {
	levels := devicetest.Must(Levels(t.Context(), levelgen.Test, 1, MovesForTraining, 25, 1))(t)
	for seed := range 60 {
		basic := rapid.Custom(devicetest.AnyLevel).Example(seed)
		for _, level := range []*game.Level{basic, devicetest.ExtendedLevel(t, uint64(seed))} {
			if level.HasGoals() {
				levels = append(levels, level)
			}
		}
	}
	wantExamples, wantActions := backUp(t, devicetest.Reference, levels)
	names := reflect.TypeFor[abi.ValueInputs]()

	// An input that is always 0 here would not be compared at all.
	for input := range device.ValueInputCount {
		seen := false
		for _, example := range wantExamples {
			seen = seen || example.Inputs[input] != 0
		}
		if !seen {
			t.Errorf("no example has the input %s", names.Field(input).Name)
		}
	}

	devicetest.Each(t, func(t *testing.T, open device.Opener) {
		examples, actions := backUp(t, open, levels)
		for i, want := range wantExamples {
			for input, got := range examples[i].Inputs {
				if got != want.Inputs[input] {
					t.Errorf("example %d has %d for %s; want %d", i, got, names.Field(input).Name, want.Inputs[input])
				}
			}
			if examples[i] != want {
				t.Fatalf("example %d is %v; want %v", i, examples[i], want)
			}
		}
		if !reflect.DeepEqual(actions, wantActions) {
			t.Errorf("the actions are %v; want %v", actions, wantActions)
		}
	})
}
