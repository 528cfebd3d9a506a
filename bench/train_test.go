package bench

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu"
)

// The file "owner" stands for a card in exclusive-process mode. It holds the number of the process
// that has a context, which ends with that process.
const takeCard = `if [ -f owner ] && kill -0 "$(cat owner)" 2>/dev/null; then echo "the card is busy" >&2; exit 1; fi
echo "$owner" >owner
`

// fakePyTorch takes the card and answers as pytorch_dqn.py does. With graphs it fails at $FAIL_AT.
const fakePyTorch = `#!/bin/sh
owner=$$
` + takeCard + `
shift 3
fail() { if [ "$FAIL_AT" = "$1" ] && [ "$2" = --graphs ]; then echo "the capture broke" >&2; exit 1; fi; }
fail start "$1"
echo '{"device": "cuda:0 (fake)"}'
while read -r _; do
  fail slice "$1"
  echo '{"moves": 100, "seconds": 0.001}'
done
`

type exclusiveDevice struct{ device.Device }

func (d exclusiveDevice) Close() error { return errors.Join(os.Remove("owner"), d.Device.Close()) }

func openExclusively() (device.Device, error) {
	output, err := exec.Command("sh", "-c", "owner=$PPID\n"+takeCard).CombinedOutput()
	if err != nil {
		return nil, errors.New(string(output))
	}
	return exclusiveDevice{cpu.New(cpu.Options{Threads: 1})}, nil
}

func besideFakePyTorch(t *testing.T, failAt string) []Result {
	t.Chdir(t.TempDir())
	t.Setenv("FAIL_AT", failAt)
	devicetest.Check(t, os.WriteFile("python", []byte(fakePyTorch), 0o777))
	r, results := small(t, cpu.Opener(cpu.Options{}), Options{Python: "./python"})
	devicetest.Check(t, r.besidePyTorch(hardware{name: "cuda:0", open: openExclusively}))
	return *results
}

func TestPyTorchAndTheTrainerNeverHoldACardAtOnce(t *testing.T) {
	results := besideFakePyTorch(t, "")
	want := []string{"pytorch", "pytorch graphs, over 0", "train, over 0"}
	if !slices.Equal(ratios(results), want) || !strings.HasSuffix(results[2].Note, "× pytorch graphs") {
		t.Errorf("got %q from %+v", ratios(results), results)
	}
}

func TestAFailureWithGraphsCostsOnlyItsRow(t *testing.T) {
	for _, failAt := range []string{"start", "slice"} {
		results := besideFakePyTorch(t, failAt)
		want := []string{"pytorch", "pytorch graphs", "train, over 0"}
		if !slices.Equal(ratios(results), want) || results[1].PerSecond != nil || !strings.Contains(results[1].Note, "the capture broke") {
			t.Errorf("failing at the %s gave %q from %+v", failAt, ratios(results), results)
		}
	}
}

func TestTheBaselinesGraphPlaysAsItsEagerStepAndNeverWaits(t *testing.T) {
	command := exec.Command(python(t), "-B", "testdata/resident.py")
	command.Env = append(os.Environ(), "PYTHONPATH=.")
	output, err := command.CombinedOutput()
	if err != nil {
		t.Errorf("%v: %s", err, output)
	}
}
