//go:build match3_cuda && cgo

package cuda

// #include <cuda.h>
import "C"

import (
	"os"
	"runtime"
	"runtime/cgo"
	"unsafe"
)

// AllocHost returns zeroed host memory that is page-locked until Close, so that the GPU copies it
// directly. It is Go's own memory, and so stays valid after that. Where the system refuses to lock
// it, copies are only slower.
func (c *Context) AllocHost(bytes int) []byte {
	// Whole pages of its own cannot overlap another locked range.
	page := os.Getpagesize()
	size := (bytes/page + 1) * page
	memory := make([]byte, size+page)
	memory = memory[-uintptr(unsafe.Pointer(&memory[0]))%uintptr(page):]
	start := unsafe.Pointer(&memory[0])

	pinner := new(runtime.Pinner)
	pinner.Pin(start)
	if c.do(func() error { return status(C.cuMemHostRegister(start, C.size_t(size), 0)) }) != nil {
		pinner.Unpin()
	} else {
		// The handle keeps the pages while the driver knows them, even if this Context is dropped unclosed.
		handle := cgo.NewHandle(pinner)
		c.releases = append(c.releases, func() error {
			defer handle.Delete()
			defer pinner.Unpin()
			return status(C.cuMemHostUnregister(start))
		})
	}
	return memory[:bytes:bytes]
}
