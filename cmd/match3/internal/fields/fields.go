// Package fields compares settings, whose JSON keys are also the names of flags.
package fields

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// FirstDifference returns the name of the first flag in which two settings differ, or "" if there is none.
func FirstDifference[Settings any](a, b Settings) (flag string, err error) {
	var fields [2]map[string]json.RawMessage
	var keys []string
	for i, s := range []Settings{a, b} {
		encoded, err := json.Marshal(s)
		if err != nil {
			return "", err
		}
		if err := json.Unmarshal(encoded, &fields[i]); err != nil {
			return "", err
		}
		// A field that is zero may be left out of either.
		keys = slices.AppendSeq(keys, maps.Keys(fields[i]))
	}
	slices.Sort(keys)
	for _, key := range keys {
		if !slices.Equal(fields[0][key], fields[1][key]) {
			return strings.ReplaceAll(key, "_", "-"), nil
		}
	}
	return "", nil
}
