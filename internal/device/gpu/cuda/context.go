//go:build match3_cuda && cgo

package cuda

// #include <cuda.h>
import "C"

import (
	"errors"
	"runtime"
	"slices"

	"gorgonia.org/cu"
)

var errClosed = errors.New("the GPU context is closed")

// Context is an open GPU with one stream, on which all work runs in the order it was asked for.
type Context struct {
	card    card
	standIn bool
	primary cu.CUContext
	// stream is non-blocking, so nothing orders it against the legacy stream: every copy and
	// memset must name it.
	stream   cu.Stream
	releases []func() error
	traffic  Traffic
	closed   bool
}

// Open loads the driver and opens the GPU with the given number, counted from 0. It needs a driver
// for CUDA 12.0 or later and a card of compute capability 7.5 or later.
func Open(ordinal int) (*Context, error) {
	standIn, err := startDriver()
	if err != nil {
		return nil, err
	}
	c := &Context{standIn: standIn}
	c.card, err = findCard(ordinal)
	if err != nil {
		return nil, err
	}
	c.card.ordinal = ordinal
	c.primary, err = c.card.device.RetainPrimaryCtx()
	if err != nil {
		return nil, check("open "+c.card.name, err)
	}
	err = c.do(func() (err error) {
		c.stream, err = cu.MakeStream(cu.NonBlocking)
		return check("create a stream", err)
	})
	if err != nil {
		_ = c.card.device.ReleasePrimaryCtx() // The first failure is the one to report.
		return nil, err
	}
	c.releases = append(c.releases, c.stream.Destroy)
	return c, nil
}

// Name is the card's name. The stand-in's name says that it is not a GPU.
func (c *Context) Name() string { return c.card.name }

// StandIn reports whether the driver is the test stand-in, which runs kernels on the CPU.
func (c *Context) StandIn() bool { return c.standIn }

// Capability is the card's compute capability, as 10 × major + minor.
func (c *Context) Capability() int { return c.card.capability }

// Multiprocessors is the number of streaming multiprocessors on the card.
func (c *Context) Multiprocessors() int { return c.card.multiprocessors }

// Traffic returns the counts since Open.
func (c *Context) Traffic() Traffic { return c.traffic }

// Sync waits for all earlier work, and reports a fault in any of it.
func (c *Context) Sync() error { return c.do(c.wait) }

func (c *Context) wait() error { return check("finish the GPU's work", c.stream.Synchronize()) }

// Close waits for this Context's earlier work, then frees all memory, modules and graphs, even after
// a fault. It returns the first error. A second Close does nothing.
func (c *Context) Close() error {
	if c.closed {
		return nil
	}
	freed := c.do(func() error {
		first := c.wait()
		for _, release := range slices.Backward(c.releases) {
			err := check("free the GPU's resources", release())
			if first == nil {
				first = err
			}
		}
		return first
	})
	c.closed, c.releases = true, nil
	released := check("close "+c.card.name, c.card.device.ReleasePrimaryCtx())
	if freed != nil {
		return freed
	}
	return released
}

// do runs f on one OS thread with the context current, and leaves the thread as it found it.
//
// Another library may be capturing a stream of the same context, even on this thread: a garbage
// collector closes an env whenever it likes. In the default mode, our allocating, freeing or waiting
// would then spoil its capture. None of our work is part of it, so we ask for the relaxed mode.
func (c *Context) do(f func() error) error {
	if c.closed {
		return errClosed
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cu.PushCurrentCtx(c.primary); err != nil {
		return check("use "+c.card.name, err)
	}
	err := inRelaxedCaptureMode(f)
	_, popErr := cu.PopCurrentCtx()
	if err != nil {
		return err
	}
	return check("leave "+c.card.name, popErr)
}

func inRelaxedCaptureMode(f func() error) error {
	var mode C.CUstreamCaptureMode = C.CU_STREAM_CAPTURE_MODE_RELAXED
	// A context that refuses this fails f too, with a better message, and Close must still try to free.
	if C.cuThreadExchangeStreamCaptureMode(&mode) == C.CUDA_SUCCESS {
		defer C.cuThreadExchangeStreamCaptureMode(&mode)
	}
	return f()
}
