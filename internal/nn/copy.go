package nn

import "github.com/match3-sim/match3/internal/device"

// copyStep copies some of a sample's values. They must not depend on any weights, as it carries no
// gradient back.
type copyStep struct {
	from, to place
	count    int
}

func (s copyStep) forward(m memory) []device.Op {
	return []device.Op{m.copyValues(m.values(s.to), m.width(s.to), m.values(s.from), m.width(s.from), s.count)}
}

func (copyStep) backward(memory) []device.Op { return nil }

// copyValues returns the operation that copies the first count values of every sample. The widths are
// the numbers of values that a sample has in the two buffers.
func (p Pass) copyValues(to device.Buffer[device.Activation], toWidth int, from device.Buffer[device.Activation], fromWidth, count int) device.Copy {
	return device.Copy{
		To:         to.Bytes(),
		ToStride:   toWidth * valueBytes,
		From:       from.Bytes().View(),
		FromStride: fromWidth * valueBytes,
		Rows:       p.tiles,
		Width:      count * valueBytes,
	}
}
