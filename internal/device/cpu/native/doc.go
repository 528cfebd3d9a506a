// Package native is the one bridge from Go to the rule headers in kernels/, built for the CPU.
//
// It runs the kernels that package abi declares, by these rules:
//
//   - A call runs one kernel on the boards from begin to end of a batch, on the caller's thread.
//     Calls on separate ranges may run at the same time.
//   - The arguments are the struct that the GPU's kernel takes, as abi.Encode lays it out. The
//     addresses in it lead to heap memory that holds no Go pointers and starts on a cache line.
//     Go never moves such memory, and the caller keeps it alive until the call returns.
//   - Every variant gives the results of the reference rules, bit for bit.
//   - The C++ keeps no state, allocates nothing and never calls back.
//
// The C++ takes a minute to compile, and the go command compiles it again whenever anything that
// this package imports has changed, and once more for a test of this package. So it imports only
// the headers, takes plain numbers, and is tested through package cpu.
package native
