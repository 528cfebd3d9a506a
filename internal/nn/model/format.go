package model

import (
	"strconv"

	"github.com/match3-sim/match3/internal/env/planes"
	"github.com/match3-sim/match3/internal/format/tensorfile"
)

// WeightsFormat returns the format of a file that holds trained weights. Such a file records the
// version of the observations that they were trained on, and is refused if that is unknown.
func WeightsFormat(name string, version int) tensorfile.Format {
	return tensorfile.Format{
		Name:          name,
		Version:       version,
		Metadata:      map[string]string{planes.VersionKey: strconv.Itoa(planes.Version)},
		CheckMetadata: planes.CheckVersion,
	}
}
