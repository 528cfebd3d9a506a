// Package nn describes a network as a list of layers, and turns it into device operations.
package nn

import (
	"errors"
	"fmt"
	"slices"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/env/packed"
)

// The limits keep every index within 32 bits.
const (
	maxLayers      = 16
	maxFilterSize  = 15
	maxChannels    = 1 << 14
	maxWeights     = 1 << 27
	maxActivations = 1 << 30
)

// Net says how a network's layers are joined.
type Net string

const (
	// Shared sends each color's plane alone through the Tower. The results, followed by the other
	// planes, go through the dense layers of the Head.
	Shared Net = ""
	// Unshared is Shared with a tower for each color.
	Unshared Net = "unshared"
	// Deep sends all planes together through the Tower. Its Head is one convolution with a filter for
	// each output, averaged over the board.
	Deep Net = "deep"
	// MLP has no Tower.
	MLP Net = "mlp"
	// Local is like Deep, but sees for each of the Neighbors whether it has a cell's color, in place of
	// the colors: that is the dot product of their color planes, so a hole shows as -1 beside a piece.
	// Its Head is one convolution that rates each cell's swap to the right and its swap downward. A
	// third filter, averaged over the board, gives the value.
	Local Net = "local"
)

// Value says whether the last layer also values the board, after the actions.
type Value string

const (
	NoValue Value = ""
	// Critic leaves the value as the last output.
	Critic Value = "critic"
	// Dueling adds it to each action's output, less the mean of those.
	Dueling Value = "dueling"
)

// Layer is a convolution of Size × Size that keeps the board's shape, or, with no Size, dense.
type Layer struct {
	Name string `json:"name"`
	Size int    `json:"size,omitempty"`
	Out  int    `json:"out"`
	ReLU bool   `json:"relu"`
	ELU  bool   `json:"elu,omitempty"`
}

// Architecture is a network. The first Shared of its Planes are the colors, and the next one is the swaps.
type Architecture struct {
	Rows   int     `json:"rows"`
	Cols   int     `json:"cols"`
	Planes int     `json:"planes"`
	Shared int     `json:"shared"`
	Tower  []Layer `json:"tower"`
	Head   []Layer `json:"head"`

	Net   Net   `json:"net,omitempty"`
	Value Value `json:"value,omitempty"`
	// HideSwaps has the network see zeros in place of the plane of legal swaps.
	HideSwaps bool `json:"hide_swaps,omitempty"`
	// Preview has it see the planes of a device.Preview too, after the others.
	Preview bool `json:"preview,omitempty"`
}

// Design is a network apart from its level. Filters and Sizes have an entry for each convolution of
// the tower, and Hidden for each hidden dense layer.
type Design struct {
	Net                    Net
	Value                  Value
	HideSwaps, Preview     bool
	Filters, Sizes, Hidden []int
}

// On returns the network for a level.
func (d Design) On(level *game.Level) Architecture {
	a := Architecture{
		Rows: level.Rows(), Cols: level.Cols(), Planes: packed.LayoutOf(level).Planes(), Shared: level.Colors(),
		Net: d.Net, Value: d.Value, HideSwaps: d.HideSwaps, Preview: d.Preview,
	}
	for i, out := range d.Filters {
		a.Tower = append(a.Tower, Layer{Name: fmt.Sprint("conv", i+1), Size: d.Sizes[i], Out: out, ReLU: d.Net != Deep, ELU: d.Net == Deep})
	}
	for i, out := range d.Hidden {
		a.Head = append(a.Head, Layer{Name: fmt.Sprint("dense", i+1), Out: out, ReLU: true})
	}
	a.Head = append(a.Head, a.lastLayer(len(d.Hidden)+1))
	return a
}

// SharedTower returns the network of Afrougheh and Roayaei Ardakany for a level.
func SharedTower(level *game.Level, filters, sizes, hidden []int) Architecture {
	return Design{Filters: filters, Sizes: sizes, Hidden: hidden}.On(level)
}

func (a Architecture) lastLayer(number int) Layer {
	switch a.Net {
	case Deep:
		return Layer{Name: "head", Size: 3, Out: a.Actions() + a.values()}
	case Local:
		return Layer{Name: "head", Size: 1, Out: 2 + a.values()}
	default:
		return Layer{Name: fmt.Sprint("dense", number), Out: a.Actions() + a.values()}
	}
}

func (a Architecture) board() game.Board { return game.Board{Rows: a.Rows, Cols: a.Cols} }
func (a Architecture) cells() int        { return a.Rows * a.Cols }

// Inputs returns the number of planes that the network sees.
func (a Architecture) Inputs() int {
	if a.Preview {
		return a.Planes + 2*device.PreviewCounts
	}
	return a.Planes
}

// Actions returns the number of actions, whose outputs come first.
func (a Architecture) Actions() int { return a.board().Actions() }

func (a Architecture) values() int { return min(len(a.Value), 1) }

// Outputs returns the number of values that the network gives for a sample.
func (a Architecture) Outputs() int {
	if a.Value == Critic {
		return a.Actions() + 1
	}
	return a.Actions()
}

// Size returns the number of floats in the packed weights.
func (a Architecture) Size() int {
	size := 0
	for _, s := range a.plan().layers() {
		size += s.shape.Weights()
	}
	return size
}

// MaxSamples returns the largest batch that the network can take.
func (a Architecture) MaxSamples() int {
	return maxActivations / (slices.Max(a.plan().widths) * device.Lanes) * device.Lanes
}

// Check tells whether the network is well formed and fits a level.
func (a Architecture) Check(level *game.Level) error {
	planes := packed.LayoutOf(level).Planes()
	if a.Rows != level.Rows() || a.Cols != level.Cols() || a.Shared != level.Colors() {
		return fmt.Errorf("the network takes %d×%d boards with %d colors, but level %q is %d×%d with %d",
			a.Rows, a.Cols, a.Shared, level.Name(), level.Rows(), level.Cols(), level.Colors())
	}
	if a.Planes != planes {
		return fmt.Errorf("the network takes %d planes, but level %q has %d: a plain level shows only colors and swaps, and any other also specials, obstacles and goals",
			a.Planes, level.Name(), planes)
	}
	if err := a.checkForm(); err != nil {
		return err
	}
	names := map[string]bool{}
	for i, layer := range slices.Concat(a.Tower, a.Head) {
		inTower := i < len(a.Tower)
		switch {
		case names[layer.Name]:
			return fmt.Errorf("two layers are named %q", layer.Name)
		case layer.Out < 1 || layer.Out > maxChannels:
			return fmt.Errorf("layer %q has %d outputs; it must have 1 to %d", layer.Name, layer.Out, maxChannels)
		case inTower && (layer.Size%2 != 1 || layer.Size > maxFilterSize):
			return fmt.Errorf("layer %q has filter size %d; it must be odd, from 1 to %d", layer.Name, layer.Size, maxFilterSize)
		case layer.ELU != (inTower && a.Net == Deep) || layer.ELU && layer.ReLU:
			return fmt.Errorf("layer %q has the wrong activation; the deep network's tower has ELU, and nothing else does", layer.Name)
		}
		names[layer.Name] = true
	}
	if last, want := a.Head[len(a.Head)-1], a.lastLayer(0); last.Out != want.Out || last.Size != want.Size || last.ReLU {
		return errors.New("the network's last layer must be linear, with an output for each action")
	}
	if a.Size() > maxWeights {
		return fmt.Errorf("the network has %d weights, and the limit is %d", a.Size(), maxWeights)
	}
	return nil
}

func (a Architecture) checkForm() error {
	switch {
	case !slices.Contains([]Net{Shared, Unshared, Deep, MLP, Local}, a.Net) || !slices.Contains([]Value{NoValue, Critic, Dueling}, a.Value):
		return fmt.Errorf("this release has no network %.40q with the value %.40q; a later one may", a.Net, a.Value)
	case a.Net == MLP && len(a.Tower) > 0:
		return errors.New("the mlp network has no convolutions, and so no filters")
	case (a.Net == Deep || a.Net == Local) && len(a.Head) > 1:
		return fmt.Errorf("the %s network has no hidden dense layers", a.Net)
	case a.Net != MLP && len(a.Tower) < 1 || len(a.Head) < 1 || max(len(a.Tower), len(a.Head)) > maxLayers:
		return fmt.Errorf("a network needs 1 to %d convolutions, and 1 to %[1]d dense layers", maxLayers)
	}
	return nil
}
