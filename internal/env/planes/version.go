package planes

import (
	"fmt"
	"strconv"
)

// Version names the meaning of an observation. It must rise with any change to what an existing level
// shows. Planes that only new kinds of level have are no such change.
const Version = 1

// VersionKey is where models, checkpoints and ONNX files record the Version in their metadata.
const VersionKey = "observation_version"

// CheckVersion refuses a file whose weights expect observations that this program cannot make.
// A file that records no version has version 1.
func CheckVersion(metadata map[string]string) error {
	version, recorded := metadata[VersionKey]
	if !recorded {
		version = "1"
	}
	if version != strconv.Itoa(Version) {
		return fmt.Errorf("it was trained on observations of version %.10q, and this program makes version %d; upgrade match3", version, Version)
	}
	return nil
}
