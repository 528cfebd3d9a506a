package verify

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/match3-sim/match3/internal/check/autodiff"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/env/packed"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/plan/search"
)

const (
	// The tolerance is on a tensor's relative error, in the Euclidean norm. float32 gives about 1e-6.
	tolerance = 1e-4
	// Rounding can put a ReLU whose input is this near to 0 on either side.
	kinkWidth = 1e-6
)

// Errors holds the largest relative errors that were seen.
type Errors struct{ Outputs, Gradients, Steps float64 }

func (e Errors) String() string {
	return fmt.Sprintf("relative error: outputs %.0e, gradients %.0e, steps %.0e", e.Outputs, e.Gradients, e.Steps)
}

// twin repeats a network's updates in gorgonia. Each starts from the device's weights, so errors cannot grow.
type twin struct {
	settings learn.Settings
	network  *learn.Network
	online   autodiff.Network
	solver   autodiff.Solver
	// It has followed `done` of the run's updates.
	done, updates int
	errors        Errors
}

func newTwin(s learn.Settings, network *learn.Network, updates int) (*twin, error) {
	start, err := network.Model()
	t := &twin{settings: s, network: network, solver: autodiff.SGD(s.LearningRate), updates: updates}
	if s.Optimizer == "adam" {
		t.solver = autodiff.Adam(s.LearningRate, s.AdamBeta1, s.AdamBeta2, s.AdamEpsilon)
	}
	t.online = autodiff.Network{Architecture: start.Architecture, Weights: autodiff.Widen(start.Weights)}
	return t, err
}

// inputOf returns what the settings' network is given of a packed board, by the reference rules.
func inputOf(s learn.Settings, board []uint64) []float32 {
	layout := packed.LayoutOf(s.Level)
	if !s.Preview {
		return layout.Input(board)
	}
	state, _ := layout.Unpack(board)
	return append(layout.Input(board), search.Preview(s.Level, state)...)
}

// compareOutputs returns gorgonia's.
func (t *twin) compareOutputs(observations []float32, d device.Device, outputs device.Buffer[device.Activation]) ([]float64, error) {
	want, err := t.online.Outputs(observations)
	if err != nil {
		return nil, err
	}
	values, err := device.Read[float32](d, outputs)
	if err != nil {
		return nil, err
	}
	got, width := make([]float64, len(want)), t.online.Architecture.Outputs()
	for i := range got {
		got[i] = float64(values[device.At(i/width, i%width, width)])
	}
	return want, compare(&t.errors.Outputs, got, want, "the output")
}

// compareUpdate checks the gradient that the device found for a loss, and the step that it took.
func (t *twin) compareUpdate(observations []float32, loss autodiff.Loss, d device.Device, found device.Buffer[device.WeightGrad]) error {
	tensors, err := t.online.Architecture.Download(d, found)
	if err != nil {
		return err
	}
	gradient := autodiff.Widen(tensors)
	if err := t.compareGradient(observations, loss, gradient); err != nil {
		return err
	}

	after, err := t.network.Model()
	if err != nil {
		return err
	}
	if t.settings.Anneal {
		t.solver.SetRate(t.settings.LearningRate * float64(t.updates-t.done) / float64(t.updates))
	}
	got := autodiff.Widen(after.Weights)
	want, err := t.solver.Step(t.online.Weights, gradient)
	if err != nil {
		return err
	}
	for i, old := range t.online.Weights {
		if err := record(&t.errors.Steps, stepError(old, got[i], want[i]), "the step of "+tensors[i].Name); err != nil {
			return err
		}
	}
	t.online.Weights, t.done = got, t.done+1
	return nil
}

func (t *twin) compareGradient(observations []float32, loss autodiff.Loss, got autodiff.Values) (err error) {
	gradients := map[float64]autodiff.Values{}
	at := func(threshold float64, i int) []float64 {
		if gradients[threshold] == nil && err == nil {
			network := t.online
			network.Threshold = threshold
			gradients[threshold], err = network.Gradient(observations, loss)
		}
		if err != nil {
			return got[i]
		}
		return gradients[threshold][i]
	}
	for i, tensor := range t.online.Architecture.Tensors() {
		miss, size := floats.Distance(got[i], at(0, i), 2), floats.Norm(at(0, i), 2)
		if miss > tolerance*size {
			// Allow for what the units at a kink can change, either way.
			miss = max(0, miss-floats.Distance(at(kinkWidth, i), at(0, i), 2)-floats.Distance(at(-kinkWidth, i), at(0, i), 2))
		}
		if err != nil {
			return err
		}
		if err := record(&t.errors.Gradients, relative(miss, size), "the gradient of "+tensor.Name); err != nil {
			return err
		}
	}
	return nil
}

// stepError is the relative error of a change in weights, beyond their own rounding to float32.
func stepError(old, got, want []float64) float64 {
	miss := floats.Distance(got, want, 2) - 0x1p-24*floats.Norm(want, 2)
	return relative(max(0, miss), floats.Distance(want, old, 2))
}

func relative(miss, size float64) float64 {
	if miss == 0 {
		return 0
	}
	return miss / size
}

// record keeps the worst error, and fails on one that is too large or NaN.
func record(worst *float64, miss float64, what string) error {
	*worst = max(*worst, miss)
	if miss <= tolerance {
		return nil
	}
	return fmt.Errorf("%s has relative error %.1e; the tolerance is %.0e", what, miss, tolerance)
}

func compare(worst *float64, got, want []float64, what string) error {
	return record(worst, relative(floats.Distance(got, want, 2), floats.Norm(want, 2)), what)
}
