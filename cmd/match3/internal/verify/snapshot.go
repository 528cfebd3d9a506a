package verify

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/match3-sim/match3/internal/device"
)

// field is a buffer that must be the same, bit for bit, on a device and on the reference.
type field struct {
	name   string
	buffer device.Region
}

// snapshot has the contents of some fields, by their names.
type snapshot map[string][]byte

func takeSnapshot(d device.Device, fields []field) (snapshot, error) {
	s := snapshot{}
	for _, f := range fields {
		data, err := device.Read[byte](d, f.buffer)
		if err != nil {
			return nil, err
		}
		s[f.name] = data
	}
	return s, nil
}

// difference compares the fields in the order of their names.
func (s snapshot) difference(want snapshot, itemBytes int) error {
	for _, name := range slices.Sorted(maps.Keys(want)) {
		if err := difference(name, s[name], want[name], itemBytes); err != nil {
			return err
		}
	}
	return nil
}

// difference names the first item whose bytes differ, if there is one.
func difference(name string, got, want []byte, itemBytes int) error {
	if bytes.Equal(got, want) {
		return nil
	}
	first := 0
	for got[first] == want[first] {
		first++
	}
	item := first / itemBytes
	begin := item * itemBytes
	end := min(begin+itemBytes, len(want))
	return fmt.Errorf("%s differs at number %d: %.40x, but the reference has %.40x", name, item, got[begin:end], want[begin:end])
}
