//go:build match3_cuda && cgo

package cuda

// #include <cuda.h>
import "C"

import (
	"fmt"
	"unsafe"

	"gorgonia.org/cu"
)

// SyncAll waits for all work in the device's primary context, on any library's streams. The driver
// refuses this while any of them is capturing, and that capture is then lost.
func (c *Context) SyncAll() error {
	return c.do(func() error { return check("wait for the GPU's other work", cu.Synchronize()) })
}

// Copy copies within GPU memory after earlier work. The copy is done on return.
func (c *Context) Copy(dst, src Ptr, bytes int) error {
	return c.do(func() error {
		if err := c.checkCard(dst); err != nil {
			return err
		}
		if err := c.checkCard(src); err != nil {
			return err
		}
		if err := cu.MemcpyDtoDAsync(cu.DevicePtr(dst), cu.DevicePtr(src), int64(bytes), c.stream); err != nil {
			return check("copy within the GPU", err)
		}
		return c.wait()
	})
}

// checkCard refuses another card's memory. The driver would copy it, without waiting for that card.
func (c *Context) checkCard(p Ptr) error {
	var owner C.int
	known := C.cuPointerGetAttribute(unsafe.Pointer(&owner), C.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, C.CUdeviceptr(p)) == C.CUDA_SUCCESS
	if known && int(owner) != c.card.ordinal {
		return fmt.Errorf("the array is on cuda:%d; move it to cuda:%d", owner, c.card.ordinal)
	}
	return nil
}
