package trainer

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/match3-sim/match3/internal/format/atomicfile"
	"github.com/match3-sim/match3/internal/format/tensorfile"
	"github.com/match3-sim/match3/internal/learn"
	"github.com/match3-sim/match3/internal/nn/model"
)

var checkpointFormat = model.WeightsFormat("match3 checkpoint", 1)

// record is what a checkpoint holds about its run, beside the learner's state and the metrics.
type record struct {
	Algorithm string   `json:"algorithm"`
	Command   string   `json:"command"`
	Settings  Settings `json:"settings,omitzero"`
	// Afterstate is set in a run of that algorithm, in place of Settings.
	Afterstate *AfterstateSettings `json:"afterstate,omitempty"`
	Seconds    float64             `json:"seconds"`
}

func (r *Run) checkpoint() error {
	file := tensorfile.New(checkpointFormat)
	if err := r.learner.Save(file); err != nil {
		return err
	}
	encoded, err := json.Marshal(r.record)
	if err != nil {
		return err
	}
	file.Metadata["run"] = string(encoded)
	file.PutBytes("metrics", r.record.columns().encode(r.history))
	file.Seal()
	if err := file.Save(r.folder.path(checkpointFile)); err != nil {
		return err
	}
	r.saved = r.Moves()
	return nil
}

func (r *Run) restore() error {
	path := r.folder.path(checkpointFile)
	file, err := r.readCheckpoint(path)
	if err == nil {
		if err := r.openLearner(); err != nil {
			return err
		}
		err = r.learner.Restore(file)
	}
	if err != nil {
		return fmt.Errorf("cannot resume from %s: %w", path, err)
	}
	r.saved = r.Moves()
	return nil
}

func (r *Run) readCheckpoint(path string) (*tensorfile.File, error) {
	file, err := tensorfile.Load(path, checkpointFormat)
	if err != nil {
		return nil, err
	}
	if !file.Intact() {
		return nil, errors.New("the file is damaged: its checksum does not match")
	}
	if err := json.Unmarshal([]byte(file.Metadata["run"]), &r.record); err != nil {
		return nil, err
	}
	if r.record.Afterstate == nil {
		r.record.Settings = learn.Spelled(r.record.Settings)
	}
	metrics, err := file.Bytes("metrics")
	if err != nil {
		return nil, err
	}
	r.history, err = decodeMetrics(metrics)
	return file, err
}

// writeSettings writes a copy of the settings for people. Resume reads the checkpoint's.
func (r *Run) writeSettings() error {
	var settings any = r.record.Settings
	if r.record.Afterstate != nil {
		settings = r.record.Afterstate
	}
	return atomicfile.Write(r.folder.path(settingsFile), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(map[string]any{
			"algorithm": r.record.Algorithm, "command": r.record.Command, "device": r.device.Name(), "settings": settings,
		})
	})
}
