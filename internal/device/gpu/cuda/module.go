//go:build match3_cuda && cgo

package cuda

/*
#include <stdlib.h>
#include <cuda.h>
#if CUDA_VERSION < 12040
CUresult cuFuncGetParamInfo(CUfunction, size_t index, size_t* offset, size_t* size);
#endif
*/
import "C"

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"gorgonia.org/cu"
)

// Module is a set of loaded kernels. It lasts until its Context is closed.
type Module struct {
	context *Context
	module  cu.Module
}

// Kernel is a function that runs on the GPU.
type Kernel struct {
	context  *Context
	function cu.Function
	name     string
	// parameters is -1 where the driver, being older than CUDA 12.4, cannot count them.
	parameters int
}

// Load loads a fatbin, or PTX text.
func (c *Context) Load(image string) (*Module, error) {
	if truncated(image) {
		return nil, errors.New("cannot load the kernels: their image is cut short; build match3 again")
	}
	m := &Module{context: c}
	err := c.doExclusively(func() error {
		// A Go string has no alignment, but a copy from malloc has. The driver loads kernels lazily
		// and does not promise to copy the image, so ours lasts as long as the module, which
		// cu.LoadData's does not.
		aligned := unsafe.Pointer(C.CString(image))
		var handle C.CUmodule
		if err := status(C.cuModuleLoadData(&handle, aligned)); err != nil {
			C.free(aligned)
			return check("load the kernels", err)
		}
		m.module = *(*cu.Module)(unsafe.Pointer(&handle)) // a cu.Module holds only the handle
		c.releases = append(c.releases, func() error {
			defer C.free(aligned)
			return m.module.Unload()
		})
		return nil
	})
	if err != nil {
		return nil, err
	}
	return m, nil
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
	err := m.context.doExclusively(func() (err error) {
		if k.function, err = m.module.Function(name); err != nil {
			return check("find the kernel "+name, err)
		}
		k.parameters, err = k.countParameters()
		return err
	})
	if err != nil {
		return Kernel{}, err
	}
	return k, nil
}

// countParameters lets Capture refuse a wrong number of arguments, which the driver cannot notice.
func (k *Kernel) countParameters() (int, error) {
	handle := *(*C.CUfunction)(unsafe.Pointer(&k.function)) // a cu.Function holds only the handle
	for i := 0; ; i++ {
		var offset, size C.size_t
		switch code := C.cuFuncGetParamInfo(handle, C.size_t(i), &offset, &size); {
		case code == C.CUDA_ERROR_INVALID_VALUE: // past the last
			return i, nil
		case code != C.CUDA_SUCCESS:
			return -1, nil
		case size != 8:
			return 0, fmt.Errorf("parameter %d of the kernel %s has %d bytes; each must have 8", i, k.name, size)
		}
	}
}
