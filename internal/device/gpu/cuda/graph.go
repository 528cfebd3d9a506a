//go:build match3_cuda && cgo

package cuda

// #include <cuda.h>
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"unsafe"
)

// Graph is a sequence of launches. It lasts until its Context is closed.
type Graph struct {
	context    *Context
	executable C.CUgraphExec
}

// NewGraph makes a graph of launches, with their arguments as they are now, to be run in order by
// Graph.Launch. It runs nothing.
//
// The graph is built node by node. A stream capture would be spoiled by any other library that
// synchronized the context meanwhile.
func (c *Context) NewGraph(launches []Launch) (*Graph, error) {
	var executable C.CUgraphExec
	err := c.do(func() error {
		var graph C.CUgraph
		if err := status(C.cuGraphCreate(&graph, 0)); err != nil {
			return check("create a graph", err)
		}
		defer C.cuGraphDestroy(graph) // The executable does not depend on it.

		var previous C.CUgraphNode
		for _, launch := range launches {
			node, err := c.addNode(graph, previous, launch)
			if err != nil {
				return err
			}
			previous = node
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

// addNode adds a launch that follows the previous one, or comes first if that is nil.
func (c *Context) addNode(graph C.CUgraph, previous C.CUgraphNode, l Launch) (C.CUgraphNode, error) {
	if l.Kernel.context != c {
		return nil, errors.New("cannot launch a kernel that this context did not load")
	}
	action := fmt.Sprintf("launch %s with grid %v and block %v", l.Kernel.name, l.Grid, l.Block)
	grid, gridOK := dimensions(l.Grid)
	block, blockOK := dimensions(l.Block)
	if !gridOK || !blockOK {
		return nil, fmt.Errorf("cannot %s: a size is out of range", action)
	}
	params := C.CUDA_KERNEL_NODE_PARAMS{
		_func:    l.Kernel.function,
		gridDimX: grid[0], gridDimY: grid[1], gridDimZ: grid[2],
		blockDimX: block[0], blockDimY: block[1], blockDimZ: block[2],
	}

	// The driver takes a pointer for each of the kernel's parameters, and copies what they lead to
	// before it returns. A kernel with one struct takes only the first.
	var pinner runtime.Pinner
	defer pinner.Unpin()
	if len(l.Args) > 0 {
		pointers := make([]unsafe.Pointer, len(l.Args))
		for i := range l.Args {
			pointers[i] = unsafe.Pointer(&l.Args[i])
		}
		pinner.Pin(&l.Args[0])
		pinner.Pin(&pointers[0])
		params.kernelParams = &pointers[0]
	}

	var node C.CUgraphNode
	var dependencies *C.CUgraphNode
	var dependencyCount C.size_t
	if previous != nil {
		dependencies, dependencyCount = &previous, 1
	}
	err := status(C.cuGraphAddKernelNode(&node, graph, dependencies, dependencyCount, &params))
	return node, check(action, err)
}

// dimensions fills in y and z, and refuses sizes that would wrap on their way to the driver.
func dimensions(sizes [3]int) (filled [3]C.uint, ok bool) {
	for i, size := range [3]int{sizes[0], cmp.Or(sizes[1], 1), cmp.Or(sizes[2], 1)} {
		if size < 1 || size > math.MaxInt32 {
			return filled, false
		}
		filled[i] = C.uint(size)
	}
	return filled, true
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
