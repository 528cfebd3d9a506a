package cpu

import (
	"fmt"
	"testing"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/nn"
	"github.com/match3-sim/match3/internal/nn/model"
)

// BenchmarkLayers times each product of the shipped network on one thread, for a batch of 256. The
// rate counts every multiplication of the plain definition, however few the method makes.
func BenchmarkLayers(b *testing.B) {
	const samples = 256
	trained, err := model.Load("../../../models/dqn.safetensors")
	if err != nil {
		b.Fatal(err)
	}
	d, a := New(Options{Threads: 1}), trained.Architecture
	env := device.NewEnv(d, game.Classic(), samples)
	pass, weights := nn.NewPass(d, a, samples, true), device.Make[device.Weight](d, a.Size())
	copy(view[float32](d, weights), a.Pack(trained.Weights))
	ops := append(pass.Forward(weights, env.Boards), pass.Backward(d, weights, device.As[device.ActivationGrad](pass.Output()), device.Make[device.WeightGrad](d, a.Size()))...)
	if err := device.Run(d, append([]device.Op{device.Reset{Env: env}}, ops...)...); err != nil {
		b.Fatal(err)
	}
	for _, op := range ops {
		var l device.Layer
		switch op := op.(type) {
		case device.Forward:
			l = op.Layer
		case device.InputGradient:
			l = op.Layer
		case device.WeightGradient:
			l = op.Layer
		default:
			continue
		}
		b.Run(fmt.Sprintf("%T/%dto%d", op, l.FanIn(), l.Out), func(b *testing.B) {
			run, err := d.Compile(op)
			for err == nil && b.Loop() {
				err = run()
			}
			if err != nil {
				b.Fatal(err)
			}
			operations := 2 * samples * l.Images * l.Rows * l.Cols * l.FanIn() * l.Out
			b.ReportMetric(float64(operations*b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
		})
	}
}
