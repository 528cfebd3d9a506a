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

// StartUpload queues a copy to the GPU, and does not wait. The source must come from AllocHost, and
// stay as it is until the next wait.
func (c *Context) StartUpload(dst Ptr, src []byte) error {
	return c.do(func() error {
		err := cu.MemcpyHtoDAsync(cu.DevicePtr(dst), unsafe.Pointer(unsafe.SliceData(src)), int64(len(src)), c.stream)
		if err != nil {
			return check("copy to the GPU", err)
		}
		c.traffic.Uploads++
		c.traffic.Bytes += int64(len(src))
		return nil
	})
}

// StartCopy queues a copy within GPU memory, and does not wait. It refuses a wrong address at once.
func (c *Context) StartCopy(dst, src Ptr, bytes int) error {
	return c.do(func() error {
		if err := c.checkCard(dst); err != nil {
			return err
		}
		if err := c.checkCard(src); err != nil {
			return err
		}
		return check("copy within the GPU", cu.MemcpyDtoDAsync(cu.DevicePtr(dst), cu.DevicePtr(src), int64(bytes), c.stream))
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
