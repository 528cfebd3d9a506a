//go:build match3_cuda && cgo

package cuda

/*
#include <stdlib.h>
#include <cuda.h>
*/
import "C"

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unsafe"
)

// Module is a set of loaded kernels. It lasts until its Context is closed.
type Module struct {
	context *Context
	module  C.CUmodule
}

// Kernel is a function that runs on the GPU.
type Kernel struct {
	context  *Context
	function C.CUfunction
	name     string
}

// Load loads a fatbin, or PTX text.
func (c *Context) Load(image string) (*Module, error) {
	if truncated(image) {
		return nil, errors.New("cannot load the kernels: their image is cut short; build match3 again")
	}
	m := &Module{context: c}
	err := c.do(func() error {
		// A Go string has no alignment, but a copy from malloc has. The driver loads kernels lazily
		// and does not promise to copy the image, so ours lasts as long as the module, which
		// cu.LoadData's does not.
		aligned := unsafe.Pointer(C.CString(image))
		var handle C.CUmodule
		if err := status(C.cuModuleLoadData(&handle, aligned)); err != nil {
			C.free(aligned)
			return c.explainLoad(err)
		}
		m.module = handle
		c.releases = append(c.releases, func() error {
			defer C.free(aligned)
			return status(C.cuModuleUnload(handle))
		})
		return nil
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

// Machine code serves later cards of its own major version, but not a Tegra, so Jetson Orin compiles
// the PTX. Another build of every kernel for it would add megabytes.
const orinCapability = 87

func (c *Context) explainLoad(err error) error {
	if c.card.capability == orinCapability && errors.Is(err, driverError(C.CUDA_ERROR_UNSUPPORTED_PTX_VERSION)) {
		return fmt.Errorf("%s has no machine code in this build, so it needs a driver for CUDA 12.9 or later; "+
			"update the driver, or use --device cpu", c.card.name)
	}
	return check("load the kernels", err)
}

// truncated reports whether an image is shorter than it claims. The driver is given no length, so
// it would read past the end.
func truncated(image string) bool {
	const fatbinMagic, fatbinHeaderBytes = "\x50\xed\x55\xba", 16
	if len(image) < fatbinHeaderBytes {
		return true
	}
	if !strings.HasPrefix(image, fatbinMagic) {
		return false
	}
	bodyBytes := binary.LittleEndian.Uint64([]byte(image[8:fatbinHeaderBytes]))
	return bodyBytes > uint64(len(image)-fatbinHeaderBytes)
}

// Kernel finds a kernel by its unmangled (extern "C") name.
func (m *Module) Kernel(name string) (Kernel, error) {
	k := Kernel{context: m.context, name: name}
	err := m.context.do(func() error {
		cName := C.CString(name)
		defer C.free(unsafe.Pointer(cName))
		var function C.CUfunction
		err := status(C.cuModuleGetFunction(&function, m.module, cName))
		k.function = function
		return check("find the kernel "+name, err)
	})
	if err != nil {
		return Kernel{}, err
	}
	return k, nil
}
