package trainer

import (
	"encoding/json"
	"io"

	"github.com/match3-sim/match3/internal/format/atomicfile"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/learn/afterstate"
)

// record is what a checkpoint holds about its run, beside the learner's state and the metrics.
type record struct {
	Algorithm string         `json:"algorithm"`
	Command   string         `json:"command"`
	Settings  learn.Settings `json:"settings,omitzero"`
	// Version 1 of the format has Afterstate in place of Settings for that learner.
	Afterstate *AfterstateSettings `json:"afterstate,omitempty"`
	Seconds    float64             `json:"seconds"`
}

func newRecord(s learn.Settings, command string) record {
	s = s.WithDefaults()
	if s.Algorithm == afterstate.Name {
		return record{Algorithm: s.Algorithm, Command: command, Afterstate: new(afterstatePart(s))}
	}
	return record{Algorithm: s.Algorithm, Command: command, Settings: s}
}

func (r record) settings() learn.Settings {
	if r.Afterstate != nil {
		return r.Afterstate.whole()
	}
	return r.Settings.WithDefaults()
}

// writeSettings writes a copy of the settings for people. Resume reads the checkpoint's.
func (r record) writeSettings(path, deviceName string) error {
	contents := map[string]any{"algorithm": r.Algorithm, "command": r.Command, "device": deviceName, "settings": r.settings()}
	if r.Afterstate != nil {
		contents["settings"] = r.Afterstate
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(contents)
	})
}
