// Package tensorboard encodes TensorBoard's event files: a Header, and then records of Scalars.
package tensorboard

import (
	"encoding/binary"
	"hash/crc32"
	"math/bits"
	"slices"
	"time"

	"github.com/match3-sim/match3/internal/format/proto"
)

// The field numbers of TensorFlow's event.proto and summary.proto.
const (
	eventWallTime    = 1
	eventStep        = 2
	eventFileVersion = 3
	eventSummary     = 5

	summaryValue = 1

	valueTag    = 1
	valueSimple = 2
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
		value := proto.Message{}.Text(valueTag, s.Tag).Float(valueSimple, float32(s.Value))
		summary = summary.Bytes(summaryValue, value)
	}
	return record(event(at).Int(eventStep, step).Bytes(eventSummary, summary))
}

func event(at time.Time) proto.Message {
	return proto.Message{}.Double(eventWallTime, float64(at.UnixMicro())/1e6)
}

// record frames a message as TFRecord does: its length and then itself, each with a checksum.
func record(message []byte) []byte {
	length := binary.LittleEndian.AppendUint64(nil, uint64(len(message)))
	return slices.Concat(length, checksum(length), message, checksum(message))
}

// checksum is TFRecord's masked CRC-32C.
func checksum(data []byte) []byte {
	const mask = 0xa282ead8
	sum := crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))
	return binary.LittleEndian.AppendUint32(nil, bits.RotateLeft32(sum, -15)+mask)
}
