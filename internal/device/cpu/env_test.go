package cpu

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu/simd"
)

// transcript plays with some actions replaced by any number, and returns all that the env wrote.
func transcript(t *testing.T, options Options, boards int) (all []byte) {
	d, r := New(options), rand.New(rand.NewPCG(1, 2))
	env := device.NewEnv(d, game.Classic(), boards)
	mask := device.NewMask(d, env.Boards)
	run := func(ops ...device.Op) {
		if err := device.Run(d, ops...); err != nil {
			t.Fatal(err)
		}
		for _, buffer := range []device.Region{env.Boards.Buffer, env.After.Buffer, env.Progress, env.Actions, env.Outcomes, mask.Masks} {
			all = append(all, d.Memory(buffer.Untyped())...)
		}
	}
	view[device.Series](d, env.Series)[0] = device.Series{Seed: r.Uint64(), FirstGame: 1<<64 - 300}
	run(device.Reset{Env: env})
	for range 40 {
		run(device.Suggest{Env: env})
		actions := view[int32](d, env.Actions)
		for range 1 + boards/8 {
			actions[r.IntN(boards)] = []int32{r.Int32N(112), 112 + r.Int32N(80), int32(r.Uint32())}[r.IntN(3)]
		}
		run(device.Step{Env: env}, mask)
	}
	for _, policy := range []device.BuiltinAgent{device.Random, device.Greedy, device.Lookahead} {
		run(device.Play{Layout: env.Boards.Layout, Count: boards, Agent: policy, Series: env.Series.View(), Outcomes: env.Outcomes})
	}
	return all
}

// The sizes fall on both sides of a register, a vector, a chunk and a task.
func TestVectorsPlayAsTheScalarRulesDo(t *testing.T) {
	for _, kernels := range simd.Available() {
		t.Run(kernels.Name, func(t *testing.T) {
			for _, boards := range []int{1, 3, 4, 5, 7, 8, 9, 15, 16, 17, 255, 256, 257, 513, 1500} {
				vectors := transcript(t, Options{Threads: 3, Kernels: &kernels}, boards)
				if !bytes.Equal(vectors, transcript(t, Options{Threads: 1, Scalar: true}, boards)) {
					t.Errorf("%d boards differ", boards)
				}
			}
		})
	}
}

// BenchmarkEnv times each operation of a step on one thread, with and without vectors.
func BenchmarkEnv(b *testing.B) {
	const boards = 4096
	for _, name := range []string{"classic", "level99"} {
		level, err := game.LoadLevel(name)
		if err != nil {
			b.Fatal(err)
		}
		for _, scalar := range []bool{true, false} {
			d := New(Options{Threads: 1, Scalar: scalar})
			env := device.NewEnv(d, level, boards)
			if err := device.Run(d, device.Reset{Env: env}); err != nil {
				b.Fatal(err)
			}
			play := device.Play{Layout: env.Boards.Layout, Count: boards, Series: env.Series.View(), Outcomes: env.Outcomes}
			for _, ops := range [][]device.Op{{device.Suggest{Env: env}, device.Step{Env: env}}, {device.Suggest{Env: env}}, {device.NewMask(d, env.Boards)}, {play}} {
				b.Run(fmt.Sprintf("%s/scalar=%t/%T", name, scalar, ops[len(ops)-1]), func(b *testing.B) {
					run, err := d.Compile(ops...)
					for err == nil && b.Loop() {
						err = run()
					}
					if err != nil {
						b.Fatal(err)
					}
					b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*boards), "ns/board")
				})
			}
		}
	}
}
