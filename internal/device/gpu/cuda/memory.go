//go:build match3_cuda && cgo

package cuda

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"

	"gorgonia.org/cu"
)

// Alloc reserves GPU memory, aligned to 256 bytes and not cleared, until Close. Zero bytes give a
// zero Ptr.
func (c *Context) Alloc(bytes int) (Ptr, error) {
	if bytes < 0 {
		return 0, fmt.Errorf("cannot allocate %d bytes of GPU memory", bytes)
	}
	var p cu.DevicePtr
	err := c.do(func() (err error) {
		if bytes == 0 {
			return nil
		}
		p, err = cu.MemAlloc(int64(bytes))
		if err != nil {
			return c.explainAlloc(bytes, err)
		}
		c.releases = append(c.releases, func() error { return cu.MemFree(p) })
		return nil
	})
	if err != nil {
		return 0, err
	}
	return Ptr(p), nil
}

func (c *Context) explainAlloc(bytes int, err error) error {
	if errors.Is(err, cu.OutOfMemory) {
		if free, total, err := cu.MemInfo(); err == nil {
			return fmt.Errorf("too little GPU memory: asked for %s, but %s of %s is free on %s; "+
				"use fewer boards or a smaller replay buffer, or stop other programs that use the GPU",
				formatBytes(int64(bytes)), formatBytes(free), formatBytes(total), c.card.name)
		}
	}
	return check("allocate "+formatBytes(int64(bytes))+" of GPU memory", err)
}

func formatBytes(n int64) string {
	switch {
	case n >= 1<<30:
		return fmt.Sprintf("%.2f GiB", float64(n)/(1<<30))
	case n >= 1<<20:
		return fmt.Sprintf("%.1f MiB", float64(n)/(1<<20))
	default:
		return fmt.Sprintf("%d bytes", n)
	}
}

// Zero clears GPU memory after earlier work and before later work. It does not wait.
func (c *Context) Zero(p Ptr, bytes int) error {
	if bytes < 0 {
		return fmt.Errorf("cannot clear %d bytes of GPU memory", bytes)
	}
	return c.do(func() error {
		if bytes == 0 {
			return nil
		}
		return check("clear GPU memory", cu.MemsetD8Async(cu.DevicePtr(p), 0, int64(bytes), c.stream))
	})
}

// Upload copies src to the GPU after earlier work. The copy is done on return.
func (c *Context) Upload(dst Ptr, src []byte) error {
	return c.transfer(src, &c.traffic.Uploads, func(host unsafe.Pointer, n int64) error {
		return check("copy to the GPU", cu.MemcpyHtoDAsync(cu.DevicePtr(dst), host, n, c.stream))
	})
}

// Download fills dst from the GPU after earlier work. The copy is done on return.
func (c *Context) Download(dst []byte, src Ptr) error {
	return c.transfer(dst, &c.traffic.Downloads, func(host unsafe.Pointer, n int64) error {
		return check("copy from the GPU", cu.MemcpyDtoHAsync(host, cu.DevicePtr(src), n, c.stream))
	})
}

// transfer queues a copy on the stream, waits for it and counts it. An empty one only waits.
func (c *Context) transfer(host []byte, count *int64, enqueue func(unsafe.Pointer, int64) error) error {
	return c.do(func() error {
		if len(host) == 0 {
			return c.wait()
		}
		// The driver may use pageable memory after the call that named it has returned.
		var pinner runtime.Pinner
		pinner.Pin(&host[0])
		defer pinner.Unpin()
		if err := enqueue(unsafe.Pointer(&host[0]), int64(len(host))); err != nil {
			return err
		}
		*count++
		c.traffic.Bytes += int64(len(host))
		return c.wait()
	})
}
