//go:build linux

package cpu

import (
	"strings"
	"testing"

	"github.com/match3-sim/match3/game"
	"github.com/match3-sim/match3/internal/device"
)

func TestTooMuchMemoryIsAnErrorNotACrash(t *testing.T) {
	d := New(Options{})
	d.Alloc(1 << 50)
	_, err := d.Compile(device.Reset{Env: device.NewEnv(d, game.Classic(), 1)})
	if err == nil || !strings.Contains(err.Error(), "at least 1073741824 MiB of memory") {
		t.Errorf("got %v", err)
	}
}

func TestSingleDevicesShareTheLimitOnMemory(t *testing.T) {
	d := New(Options{})
	d.allocated.Store(int64(memoryLimit() - 100))
	first, second := d.Single(), d.Single()
	first.Alloc(60)
	if second.Alloc(60); first.Wait() != nil || second.Wait() == nil {
		t.Errorf("the first gave %v, and the second %v", first.Wait(), second.Wait())
	}
}
