//go:build !cgo

package native

// Built tells whether this build has the C++ code, which needs cgo.
const Built = false

// Run has no kernels in this build.
func Run(kernel, engine, variant int32, begin, end int, args []uint64) bool { return false }
