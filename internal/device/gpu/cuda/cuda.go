// Package cuda runs kernels on an NVIDIA GPU through the CUDA driver and gorgonia.org/cu.
//
// The real implementation needs the build tag match3_cuda, cgo, and the folder of cuda.h in CGO_CFLAGS.
// With CUDA 13 headers, this package's compat13 folder must come before that one. The driver is
// loaded by the first Open, so the program starts without one. In any other build Open fails.
//
// Methods may be called from any goroutine, one at a time per Context. Several Contexts may be open
// at once. Those on one device share its primary context, so a kernel's fault fails them all, and
// a real driver may need a new process to recover.
package cuda

// Ptr is an address in GPU memory.
type Ptr uint64

// Launch is one call of a kernel.
type Launch struct {
	Kernel Kernel
	// Grid counts blocks and Block counts the threads of each. A zero in y or z means 1.
	Grid, Block [3]int
	// Args is the words of the kernel's one parameter, a struct. A kernel may instead have a parameter
	// of 8 bytes for each word. The driver cannot tell if there are too few.
	Args []uint64
}

// Traffic counts what has passed between the host and the GPU.
type Traffic struct {
	Uploads, Downloads int64
	// Bytes is the size of all uploads and downloads together.
	Bytes         int64
	GraphLaunches int64
}
