// Package backend opens the device that a user names.
package backend

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/cpu"
	"github.com/match3-sim/match3/internal/device/gpu"
)

// Choice is a parsed device name.
type Choice struct {
	// CPU and CUDA tell which devices are allowed; auto allows both.
	CPU, CUDA bool
	Ordinal   int
}

// Parse reads auto, cpu, cuda or cuda:N. The empty name is auto.
func Parse(name string) (Choice, error) {
	switch lower := strings.ToLower(name); lower {
	case "", "auto":
		return Choice{CPU: true, CUDA: true}, nil
	case "cpu":
		return Choice{CPU: true}, nil
	case "cuda":
		return Choice{CUDA: true}, nil
	default:
		number, isCUDA := strings.CutPrefix(lower, "cuda:")
		ordinal, err := strconv.ParseUint(number, 10, 16)
		if !isCUDA || err != nil {
			return Choice{}, fmt.Errorf("unknown device %q; use auto, cpu, cuda or cuda:N", name)
		}
		return Choice{CUDA: true, Ordinal: int(ordinal)}, nil
	}
}

// Open opens the named device, and describes it and why it was taken. Only auto falls back on the
// CPU, and it never takes the stand-in driver for a GPU.
func Open(name string, threads int) (d device.Device, description string, err error) {
	choice, err := Parse(name)
	if err != nil {
		return nil, "", err
	}
	reason := ""
	if choice.CUDA {
		d, err = gpu.Opener(choice.Ordinal)()
		switch {
		case !choice.CPU && err != nil:
			return nil, "", err
		case !choice.CPU:
			return d, d.Name(), nil
		case err != nil:
			reason = ", because " + err.Error()
		case d.Kind() == device.GPU:
			return d, d.Name() + ", the first GPU found", nil
		default:
			reason = ", because the CUDA driver is the stand-in, not a GPU"
			_ = d.Close() // Nothing has run on it.
		}
	}
	d, err = cpu.Opener(cpu.Options{Threads: threads})()
	if err != nil {
		return nil, "", err
	}
	return d, d.Name() + reason, nil
}
