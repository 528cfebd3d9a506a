//go:build match3_cuda && cgo

package cuda

import (
	"cmp"
	"errors"
	"runtime"
	"slices"
	"sync"

	"gorgonia.org/cu"
)

var errClosed = errors.New("the GPU context is closed")

var captureLocks sync.Map

// captureLock keeps a capture apart from calls that may synchronize the whole device, such as
// loading and freeing. Made by another Context on the same device, they could invalidate it.
func (c *Context) captureLock() *sync.Mutex {
	lock, _ := captureLocks.LoadOrStore(c.card.ordinal, new(sync.Mutex))
	return lock.(*sync.Mutex)
}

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
	if c.card, err = findCard(ordinal); err != nil {
		return nil, err
	}
	c.card.ordinal = ordinal
	if c.primary, err = c.card.device.RetainPrimaryCtx(); err != nil {
		return nil, check("open "+c.card.name, err)
	}
	err = c.do(func() (err error) {
		c.stream, err = cu.MakeStream(cu.NonBlocking)
		return check("create a stream", err)
	})
	if err != nil {
		return nil, cmp.Or(err, c.card.device.ReleasePrimaryCtx())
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

// Close waits for earlier work, then frees all memory, modules and graphs, even after a fault. It
// returns the first error. A second Close does nothing.
func (c *Context) Close() error {
	if c.closed {
		return nil
	}
	err := c.do(func() error {
		err := c.wait()
		c.captureLock().Lock()
		defer c.captureLock().Unlock()
		for _, release := range slices.Backward(c.releases) {
			err = cmp.Or(err, check("free the GPU's resources", release()))
		}
		return err
	})
	c.closed, c.releases = true, nil
	return cmp.Or(err, check("close "+c.card.name, c.card.device.ReleasePrimaryCtx()))
}

// do runs f on one OS thread with the context current, and leaves the thread as it found it.
func (c *Context) do(f func() error) error {
	if c.closed {
		return errClosed
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cu.PushCurrentCtx(c.primary); err != nil {
		return check("use "+c.card.name, err)
	}
	err := f()
	_, popErr := cu.PopCurrentCtx()
	return cmp.Or(err, check("leave "+c.card.name, popErr))
}

// doExclusively is do under captureLock.
func (c *Context) doExclusively(f func() error) error {
	c.captureLock().Lock()
	defer c.captureLock().Unlock()
	return c.do(f)
}
