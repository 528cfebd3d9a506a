package learn

import (
	"encoding/json"
	"fmt"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/format/tensorfile"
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

// TakeUnreported returns the number of updates since it was last called.
func (c *Counts) TakeUnreported() int {
	updates := c.Updates - c.ReportedUpdates
	c.ReportedUpdates = c.Updates
	return updates
}

// Save puts the counts in a checkpoint.
func (c *Counts) Save(file *tensorfile.File) error {
	encoded, err := json.Marshal(c)
	if err != nil {
		return err
	}
	file.Metadata["counts"] = string(encoded)
	return nil
}

// Restore takes the counts from a checkpoint.
func (c *Counts) Restore(file *tensorfile.File) error {
	err := json.Unmarshal([]byte(file.Metadata["counts"]), c)
	if err != nil || min(c.Moves, c.Updates) < 0 {
		return fmt.Errorf("its counts are damaged: %.60q", file.Metadata["counts"])
	}
	return nil
}

// weightBuffers lists the buffers that are laid out as weights, by their prefix in a checkpoint.
func (n *Network) weightBuffers(target device.Buffer[device.TargetWeight]) map[string]device.Span {
	buffers := map[string]device.Span{"online.": n.Weights.Span}
	if target.Size > 0 {
		buffers["target."] = target.Span
	}
	if n.settings.Optimizer == "adam" {
		buffers["adam.mean."] = n.means.Span
		buffers["adam.square."] = n.squares.Span
	}
	return buffers
}

// SaveWeights puts the network in a checkpoint, with a target network unless that is empty. It
// refuses one that has diverged.
func (n *Network) SaveWeights(file *tensorfile.File, target device.Buffer[device.TargetWeight]) error {
	for prefix, buffer := range n.weightBuffers(target) {
		tensors, err := n.download(buffer)
		if err != nil {
			return err
		}
		if err := file.PutTensors(prefix, tensors, false); err != nil {
			return err
		}
	}
	return nil
}

// RestoreWeights takes what SaveWeights wrote after some updates.
func (n *Network) RestoreWeights(file *tensorfile.File, target device.Buffer[device.TargetWeight], updates int) error {
	for prefix, buffer := range n.weightBuffers(target) {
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
	for name, first := range parts[0].Buffers {
		size := first.Size
		joined := make([]byte, len(parts)*size)
		for i, part := range parts {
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
		if name == goalTalliesName && lacks(file, name) {
			continue
		}
		size := first.Size
		joined, err := file.SizedBytes(name, len(parts)*size)
		if err != nil {
			return err
		}
		for i, part := range parts {
			if err := part.Device.Upload(part.Buffers[name], joined[i*size:][:size]); err != nil {
				return err
			}
		}
	}
	return nil
}

func lacks(file *tensorfile.File, name string) bool {
	_, err := file.Bytes(name)
	return err != nil
}
