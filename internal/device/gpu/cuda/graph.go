//go:build match3_cuda && cgo

package cuda

// #include <cuda.h>
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"unsafe"
)

// Graph is a recorded sequence of launches. It lasts until its Context is closed.
type Graph struct {
	context    *Context
	executable C.CUgraphExec
}

// Capture records launches, with their arguments as they are now, to be run in order by
// Graph.Launch. It runs nothing.
func (c *Context) Capture(launches []Launch) (*Graph, error) {
	var executable C.CUgraphExec
	err := c.doExclusively(func() error {
		graph, err := c.record(launches)
		if graph != nil {
			defer C.cuGraphDestroy(graph) // the executable does not depend on it
		}
		if err != nil {
			return err
		}
		if err := status(C.cuGraphInstantiateWithFlags(&executable, graph, 0)); err != nil {
			return check("instantiate a graph", err)
		}
		c.releases = append(c.releases, func() error { return status(C.cuGraphExecDestroy(executable)) })
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &Graph{context: c, executable: executable}, nil
}

// record may return a graph beside an error.
func (c *Context) record(launches []Launch) (C.CUgraph, error) {
	// The global mode would make other threads' calls fail meanwhile, even another library's.
	if err := status(C.cuStreamBeginCapture(c.streamHandle(), C.CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)); err != nil {
		return nil, check("begin a capture", err)
	}
	var err error
	for _, launch := range launches {
		if err = c.enqueue(launch); err != nil {
			break
		}
	}
	// A failed capture must be ended too, or the stream stays unusable.
	var graph C.CUgraph
	endErr := status(C.cuStreamEndCapture(c.streamHandle(), &graph))
	return graph, cmp.Or(err, check("end a capture", endErr))
}

func (c *Context) enqueue(l Launch) error {
	k := l.Kernel
	if k.context != c {
		return errors.New("cannot launch a kernel that this context did not load")
	}
	action := fmt.Sprintf("launch %s with grid %v and block %v", k.name, l.Grid, l.Block)
	grid, gridOK := dimensions(l.Grid)
	block, blockOK := dimensions(l.Block)
	if !gridOK || !blockOK {
		return fmt.Errorf("cannot %s: a size is out of range", action)
	}
	if k.parameters >= 0 && len(l.Args) != k.parameters {
		return fmt.Errorf("cannot launch %s: it takes %d arguments, not %d", k.name, k.parameters, len(l.Args))
	}
	args := make([]unsafe.Pointer, len(l.Args))
	for i := range l.Args {
		args[i] = unsafe.Pointer(&l.Args[i])
	}
	return check(action, k.function.Launch(grid[0], grid[1], grid[2], block[0], block[1], block[2], 0, c.stream, args))
}

// dimensions fills in y and z, and refuses sizes that would wrap on their way to the driver.
func dimensions(d [3]int) (filled [3]int, ok bool) {
	filled = [3]int{d[0], cmp.Or(d[1], 1), cmp.Or(d[2], 1)}
	return filled, min(filled[0], filled[1], filled[2]) >= 1 && max(filled[0], filled[1], filled[2]) <= math.MaxInt32
}

// Launch queues the graph after earlier work and does not wait. A fault in a kernel is reported by
// a later call, at the latest by the next Sync, Upload or Download.
func (g *Graph) Launch() error {
	c := g.context
	return c.do(func() error {
		if err := status(C.cuGraphLaunch(g.executable, c.streamHandle())); err != nil {
			return check("launch a graph", err)
		}
		c.traffic.GraphLaunches++
		return nil
	})
}

func (c *Context) streamHandle() C.CUstream { return C.CUstream(unsafe.Pointer(c.stream.C())) }
