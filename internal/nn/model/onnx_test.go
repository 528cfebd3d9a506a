package model

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu"
	"github.com/match3-sim/match3/internal/nn"
)

const boards = 1000

// answers is what testdata/compare.py checks other programs against.
type answers struct {
	Planes   []int8    `json:"planes"`
	Masks    []uint64  `json:"masks"`
	Values   []float32 `json:"values"`
	Actions  []int32   `json:"actions"`
	Scales   []float32 `json:"scales"`
	Previews []float32 `json:"previews"`
}

// answer runs the model as an agent does, on boards a few moves into their games.
func answer(t *testing.T, m *Model) (a answers) {
	d, network := devicetest.Open(t, cpu.Opener(cpu.Options{})), m.Architecture
	env, pass := device.NewEnv(d, m.Level, boards), nn.NewPass(d, network, boards, false)
	weights, seen, legal := device.Make[device.Weight](d, network.Size()), device.NewObserve(d, env.Boards), device.NewMask(d, env.Boards)
	devicetest.Check(t, device.Write(d, weights, network.Pack(m.Weights)...))
	ops := []device.Op{device.Reset{Env: env}}
	for range 4 {
		ops = append(ops, device.Suggest{Env: env, Agent: device.Greedy}, device.Step{Env: env})
	}
	values, width := pass.CopyActions(d), 2*device.PreviewCounts*env.Boards.Layout.Area()
	previews := device.Preview{Boards: env.Boards, Planes: device.Make[device.Activation](d, device.Tiles(boards)*width*device.Lanes), Stride: width * device.Lanes}
	ops = append(append(ops, pass.Forward(weights, env.Boards)...), seen, legal, values, previews,
		device.Act{Mask: legal, Exploration: device.Exploration{Span: 1}, Moves: device.Make[device.MoveCount](d, 1).View(), Values: device.As[device.Activation](values.To).View(), Actions: env.Actions})
	devicetest.Check(t, device.Run(d, ops...))

	bySample := func(buffer device.Region, width int) (plain []float32) {
		tiled := devicetest.Must(device.Read[float32](d, buffer))(t)
		for i := range boards * width {
			plain = append(plain, tiled[device.At(i/width, i%width, width)])
		}
		return plain
	}
	if a.Values = bySample(values.To, network.Actions()); network.Preview {
		a.Previews = bySample(previews.Planes, width)
	}
	a.Planes, a.Masks = devicetest.Must(device.Read[int8](d, seen.Planes))(t), devicetest.Must(device.Read[uint64](d, legal.Masks))(t)
	a.Actions, a.Scales = devicetest.Must(device.Read[int32](d, env.Actions))(t), env.Boards.Layout.Scales()
	return a
}

func TestPyTorchAndONNXRuntimeAgreeWithUs(t *testing.T) {
	python := os.Getenv("MATCH3_PYTHON")
	if python == "" {
		t.Skip("this needs PyTorch and onnxruntime; run `make pytorch`, or name a Python in MATCH3_PYTHON")
	}
	dir := t.TempDir()
	paths := []string{"../../../models/dqn.safetensors", "../../../models/ppo-level99.safetensors"}
	untrained := func(level *game.Level, design nn.Design) {
		network, path := design.On(level), filepath.Join(dir, fmt.Sprint(len(paths), "-", design.Net, ".safetensors"))
		devicetest.Check(t, (&Model{Architecture: network, Level: level, Weights: network.Random(1)}).Save(path, false))
		paths = append(paths, path)
	}
	small, filters, sizes := devicetest.Must(game.Rectangle(3, 7, 4, 9))(t), []int{4, 3}, []int{3, 3}
	untrained(small, nn.Design{Filters: []int{2}, Sizes: []int{1}})
	untrained(small, nn.Design{Net: nn.Unshared, Value: nn.Critic, Filters: filters, Sizes: sizes, Hidden: []int{9}})
	untrained(small, nn.Design{Net: nn.Deep, Value: nn.Dueling, HideSwaps: true, Filters: filters, Sizes: sizes})
	untrained(small, nn.Design{Net: nn.MLP, Preview: true, Hidden: []int{9}})
	untrained(small, nn.Design{Net: nn.Local, Value: nn.Dueling, Filters: []int{16, 16}, Sizes: sizes})
	untrained(devicetest.Must(game.LoadLevel("level99"))(t), nn.Design{Filters: []int{4, 3, 2}, Sizes: []int{3, 5, 3}, Hidden: []int{40, 33}})
	untrained(devicetest.Must(game.LoadLevel("gauntlet"))(t), nn.Design{Filters: []int{3}, Sizes: []int{3}, Hidden: []int{16}})

	args := []string{"-B", "testdata/compare.py"}
	for i, path := range paths {
		m, stem := devicetest.Must(Load(path))(t), filepath.Join(dir, fmt.Sprint(i))
		devicetest.Check(t, os.WriteFile(stem+".onnx", devicetest.Must(m.ONNX())(t), 0o666))
		devicetest.Check(t, os.WriteFile(stem+".json", devicetest.Must(json.Marshal(answer(t, m)))(t), 0o666))
		args = append(args, path, stem)
	}
	command := exec.Command(python, args...)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), "PYTHONPATH=../../../bench"), t.Output(), t.Output()
	devicetest.Check(t, command.Run())
}
