//go:build !linux

package cpu

import "time"

// readThreadTimes knows no thread here, so workers never back off.
func readThreadTimes() threadTimes { return threadTimes{wall: time.Now()} }
