package reproduce

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"

	"github.com/match3-sim/match3/agent"
	"github.com/match3-sim/match3/cmd/match3/internal/shard"
	"github.com/match3-sim/match3/internal/format/atomicfile"
	"github.com/match3-sim/match3/internal/nn/model"
	"github.com/match3-sim/match3/internal/version"
)

const keptFolder = "evaluations"

// kept is a slow evaluation on disk. No game depends on how many are played, so its first games
// serve a smaller evaluation, and a larger one adds to it.
type kept struct {
	Key     keptKey        `json:"key"`
	Endings []agent.Ending `json:"endings"`
	path    string
}

// keptKey is all that decides the games. The level and the model are digests of their content.
type keptKey struct {
	Version string `json:"version"`
	Seed    uint64 `json:"seed"`
	Level   string `json:"level"`
	Model   string `json:"model,omitempty"`
	Budget  int    `json:"budget,omitempty"`
}

// modelPath begins with a dot or a slash, so that agent.Load cannot take "human:x/…" for a kind of agent.
func (p *Plan) modelPath(paper *paper, r *row) string {
	path := p.path(paper, r.name, model.FileName)
	if filepath.IsAbs(path) {
		return path
	}
	return "." + string(filepath.Separator) + path
}

// openKept returns a row's evaluation, with no games if the file is missing, damaged or of another key.
func (p *Plan) openKept(paper *paper, r *row) (*kept, error) {
	level, err := json.Marshal(paper.level)
	if err != nil {
		return nil, err
	}
	key := keptKey{Version: version.Number, Seed: p.options.Seed, Level: shard.Digest(level)}
	if r.searches {
		key.Budget = agent.DefaultMCTSBudget
	} else {
		weights, err := os.ReadFile(p.modelPath(paper, r))
		if err != nil {
			return nil, err
		}
		key.Model = shard.Digest(weights)
	}
	path := p.path(paper, keptFolder, r.name+".json")
	empty := &kept{Key: key, path: path}
	data, err := os.ReadFile(path)
	if err != nil {
		return empty, nil
	}
	file := &kept{path: path}
	err = json.Unmarshal(data, file)
	if err != nil || file.Key != key {
		return empty, nil
	}
	return file, nil
}

func (k *kept) save() error {
	return atomicfile.Write(k.path, func(w io.Writer) error { return json.NewEncoder(w).Encode(k) })
}
