package verify

import (
	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/device/backend"
	"github.com/match3-sim/match3/internal/device/cpu"
	"github.com/match3-sim/match3/internal/device/cpu/simd"
	"github.com/match3-sim/match3/internal/device/gpu"
)

// Devices lists what a device name covers on this machine: the CPU with each instruction set that
// is allowed, and CUDA. The notes say what cannot be checked here.
func Devices(name string, threads int) (devices []device.Opener, notes []string, err error) {
	choice, err := backend.Parse(name)
	if err != nil {
		return nil, nil, err
	}
	if choice.CPU {
		allowed, err := simd.Allowed()
		if err != nil {
			return nil, nil, err
		}
		for _, kernels := range allowed {
			devices = append(devices, cpu.Opener(cpu.Options{Threads: threads, Kernels: &kernels}))
		}
		if !cpu.HasBitboards {
			notes = append(notes, "this build has no cgo, so its CPU env is the reference itself")
		}
	}
	if choice.CUDA {
		d, err := gpu.Open(choice.Ordinal)
		switch {
		case err == nil:
			devices = append(devices, gpu.Opener(choice.Ordinal))
			return devices, notes, d.Close()
		case choice.CPU:
			notes = append(notes, "CUDA is not checked: "+err.Error())
		default:
			return nil, nil, err
		}
	}
	return devices, notes, nil
}
