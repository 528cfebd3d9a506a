package verify

import (
	"strings"
	"testing"

	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/device/cpu/simd"
)

func TestAForcedVariantIsTheOnlyOneChecked(t *testing.T) {
	for variant, want := range map[string]int{"auto": len(simd.Available()), simd.Portable: 1} {
		t.Setenv(simd.Variable, variant)
		devices, _, err := Devices("cpu", 1)
		devicetest.Check(t, err)
		if len(devices) != want || !strings.Contains(devicetest.Open(t, devices[want-1]).Name(), simd.Portable) {
			t.Errorf("%s gave %d devices", variant, len(devices))
		}
	}
}
