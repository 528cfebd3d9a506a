package learn

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/format/tensorfile"
	"github.com/match3-sim/match3/internal/nn"
)

// goalTalliesName is the one record that a checkpoint may lack. Its tallies then start from 0.
const goalTalliesName = "tally.goals"

// Counts is the host's own record of what the device's counters hold.
type Counts struct {
	Moves   int `json:"moves"`
	Updates int `json:"updates"`
	// ReportedUpdates is the value of Updates when the tallies were last cleared.
	ReportedUpdates int `json:"reported_updates"`
}

// Save puts the counts in a checkpoint.
func (c *Counts) Save(file *tensorfile.File) error {
	encoded, err := json.Marshal(c)
	file.Metadata["counts"] = string(encoded)
	return err
}

// Restore takes the counts from a checkpoint.
func (c *Counts) Restore(file *tensorfile.File) error {
	if err := json.Unmarshal([]byte(file.Metadata["counts"]), c); err != nil || min(c.Moves, c.Updates) < 0 {
		return fmt.Errorf("its counts are damaged: %.60q", file.Metadata["counts"])
	}
	return nil
}

// copies lists the buffers that are laid out as weights, by their prefix in a checkpoint.
func (n *Network) copies(target device.Buffer[device.TargetWeight]) map[string]device.Span {
	buffers := map[string]device.Span{"online.": n.Weights.Span}
	if target.Size > 0 {
		buffers["target."] = target.Span
	}
	if n.settings.Optimizer == "adam" {
		buffers["adam.mean."], buffers["adam.square."] = n.means.Span, n.squares.Span
	}
	return buffers
}

// SaveWeights puts the network in a checkpoint, with a target network unless that is empty. It
// refuses one that has diverged.
func (n *Network) SaveWeights(file *tensorfile.File, target device.Buffer[device.TargetWeight]) error {
	for prefix, buffer := range n.copies(target) {
		tensors, err := n.Architecture.Download(n.device, buffer)
		if err != nil {
			return err
		}
		if !nn.Finite(tensors) {
			return ErrDiverged
		}
		if err := file.PutTensors(prefix, tensors, false); err != nil {
			return err
		}
	}
	return nil
}

// RestoreWeights takes what SaveWeights wrote after some updates.
func (n *Network) RestoreWeights(file *tensorfile.File, target device.Buffer[device.TargetWeight], updates int) error {
	for prefix, buffer := range n.copies(target) {
		tensors, err := file.Fill(prefix, n.Architecture.Tensors())
		if err != nil {
			return err
		}
		if err := device.Write(n.device, buffer, n.Architecture.Pack(tensors)...); err != nil {
			return err
		}
	}
	return device.Write(n.device, n.Updates, uint64(updates))
}

// Records are buffers that a checkpoint holds as they are, by name.
type Records struct {
	Device  device.Device
	Buffers map[string]device.Span
}

// SaveRecords joins the buffers of one name, which are of one size, in the order of the parts.
func SaveRecords(file *tensorfile.File, parts ...Records) error {
	for name := range parts[0].Buffers {
		joined := make([]byte, len(parts)*parts[0].Buffers[name].Size)
		for i, part := range parts {
			size := len(joined) / len(parts)
			if err := part.Device.Download(joined[i*size:][:size], part.Buffers[name]); err != nil {
				return err
			}
		}
		file.PutBytes(name, joined)
	}
	return nil
}

// RestoreRecords shares out what SaveRecords wrote, among any number of parts.
func RestoreRecords(file *tensorfile.File, parts ...Records) error {
	for name, first := range parts[0].Buffers {
		joined, err := file.Bytes(name)
		switch {
		case err != nil && name == goalTalliesName:
			continue
		case err != nil:
			return err
		case len(joined) != len(parts)*first.Size:
			return fmt.Errorf("tensor %q has %d bytes, but the settings need %d", name, len(joined), len(parts)*first.Size)
		}
		for i, data := range slices.Collect(slices.Chunk(joined, max(first.Size, 1))) {
			if err := parts[i].Device.Upload(parts[i].Buffers[name], data); err != nil {
				return err
			}
		}
	}
	return nil
}
