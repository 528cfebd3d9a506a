//go:build match3_cuda && cgo

package cuda

/*
// --as-needed keeps a real libcuda.so, if the linker finds one first, from becoming a dependency.
#cgo LDFLAGS: -Wl,--as-needed -L${SRCDIR} -ldl
#include <cuda.h>
const char* match3_load_driver(int* is_stand_in);
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"sync"

	"gorgonia.org/cu"
)

// Built reports whether this build has CUDA support.
const Built = true

const (
	oldestDriver     = 12000 // 1000 × major + 10 × minor
	oldestCapability = 75    // 10 × major + minor
)

// startDriver loads and initializes the driver once, and reports whether it is the stand-in.
var startDriver = sync.OnceValues(func() (standIn bool, err error) {
	// The loader's message belongs to the thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	var isStandIn C.int
	why := C.match3_load_driver(&isStandIn)
	if why != nil {
		return false, fmt.Errorf("no NVIDIA driver found (%s); install one, or use --device cpu", C.GoString(why))
	}
	// The version comes first: it needs no cuInit, and an old driver may not know the card.
	if v := cu.Version(); v >= 0 && v < oldestDriver {
		return false, fmt.Errorf("the NVIDIA driver supports only CUDA %d.%d, and 12.0 is needed; "+
			"update it to version 525 or later, or use --device cpu", v/1000, v%1000/10)
	}
	return isStandIn != 0, explainInit(C.cuInit(0))
})

var errNoDevice = errors.New("the NVIDIA driver finds no GPU; " +
	"check nvidia-smi and CUDA_VISIBLE_DEVICES, or use --device cpu")

func explainInit(code C.CUresult) error {
	switch code {
	case C.CUDA_SUCCESS:
		return nil
	case C.CUDA_ERROR_NO_DEVICE:
		return errNoDevice
	case C.CUDA_ERROR_STUB_LIBRARY:
		return errors.New("libcuda.so.1 is the CUDA toolkit's stub, not a driver; " +
			"take the stubs folder out of LD_LIBRARY_PATH, or use --device cpu")
	case C.CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
		return errors.New("the NVIDIA driver's library and kernel module differ in version; " +
			"reboot or reinstall the driver, or use --device cpu")
	default:
		return fmt.Errorf("%w; check nvidia-smi, or use --device cpu", check("start the NVIDIA driver", status(code)))
	}
}

// card is a GPU that is new enough for the kernels.
type card struct {
	device          cu.Device
	ordinal         int
	name            string
	capability      int
	multiprocessors int
}

func findCard(ordinal int) (card, error) {
	count, err := cu.NumDevices()
	switch {
	case err != nil:
		return card{}, check("count the GPUs", err)
	case count == 0:
		return card{}, errNoDevice
	case count == 1 && ordinal != 0:
		return card{}, fmt.Errorf("there is no GPU %d: this machine has one; use --device cuda:0", ordinal)
	case ordinal < 0 || ordinal >= count:
		return card{}, fmt.Errorf("there is no GPU %d: this machine has %d; use --device cuda:0 to cuda:%d",
			ordinal, count, count-1)
	}

	var c card
	c.device, err = cu.GetDevice(ordinal)
	if err != nil {
		return card{}, check("find the GPU", err)
	}
	c.name, err = c.device.Name()
	if err != nil {
		return card{}, check("read the GPU's name", err)
	}
	values, err := c.device.Attributes(cu.ComputeCapabilityMajor, cu.ComputeCapabilityMinor, cu.MultiprocessorCount)
	if err != nil {
		return card{}, check("read the GPU's attributes", err)
	}
	if major, minor := values[0], values[1]; 10*major+minor < oldestCapability {
		return card{}, fmt.Errorf("GPU %d, %s, has compute capability %d.%d, and 7.5 is needed; "+
			"use a Turing or newer card, or --device cpu", ordinal, c.name, major, minor)
	}
	c.capability, c.multiprocessors = 10*values[0]+values[1], values[2]
	return c, nil
}
