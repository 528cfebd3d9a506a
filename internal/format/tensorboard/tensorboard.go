// Package tensorboard encodes TensorBoard's event files: a Header, and then records of Scalars.
package tensorboard

import (
	"encoding/binary"
	"hash/crc32"
	"math/bits"
	"time"

	"github.com/match3-sim/match3/internal/format/proto"
)

// The field numbers of TensorFlow's event.proto and summary.proto.
const (
	eventWallTime, eventStep, eventFileVersion, eventSummary = 1, 2, 3, 5
	summaryValue, valueTag, valueSimple                      = 1, 1, 2
)

// Scalar is one point of a chart.
type Scalar struct {
	Tag   string
	Value float64
}

// Header returns a file's first record.
func Header(at time.Time) []byte { return record(event(at).Text(eventFileVersion, "brain.Event:2")) }

// Scalars returns the record of one step. Its size depends on the step and the tags alone.
func Scalars(at time.Time, step int, scalars []Scalar) []byte {
	var summary proto.Message
	for _, s := range scalars {
		summary = summary.Bytes(summaryValue, proto.Message{}.Text(valueTag, s.Tag).Float(valueSimple, float32(s.Value)))
	}
	return record(event(at).Int(eventStep, step).Bytes(eventSummary, summary))
}

func event(at time.Time) proto.Message {
	return proto.Message{}.Double(eventWallTime, float64(at.UnixMicro())/1e6)
}

// record frames a message as TFRecord does: its length and then itself, each with a checksum.
func record(message []byte) (framed []byte) {
	const checksumMask = 0xa282ead8
	for _, part := range [][]byte{binary.LittleEndian.AppendUint64(nil, uint64(len(message))), message} {
		sum := crc32.Checksum(part, crc32.MakeTable(crc32.Castagnoli))
		framed = binary.LittleEndian.AppendUint32(append(framed, part...), bits.RotateLeft32(sum, -15)+checksumMask)
	}
	return framed
}
