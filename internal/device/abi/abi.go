// Package abi declares, once, everything that Go shares with the C++ and CUDA code in kernels/.
// tools/abigen writes the other side into kernels/gen, and checks for this side into generated.go.
// After a change here, run `make kernels`; until then the program does not build.
//
// The generator reads four sorts of exported declaration:
//
//   - A constant becomes a constexpr, with k before its name.
//   - An integer type, or an alias of one, becomes an enum class with the type's constants.
//   - A struct with no buffers, or an alias of one, is a record: both sides lay it out alike.
//     The directive //abi:aligned lets a kernel load it 16 bytes at a time, and a field's tag
//     abi:"T" gives the field the C++ type T.
//   - A struct with buffers holds arguments. A device.View[T] becomes a Global<const T>, and a
//     device.Buffer[T] a Global<T>, which is also how the GPU's schedule knows what a task reads
//     and writes. An int becomes an i64, and an embedded struct's fields become the struct's own.
//
// A directive says how arguments are run:
//
//	//abi:kernel MODULE   by a kernel of kernels/launch/MODULE.cu, and by package native on the CPU
//	//abi:host            by package native alone
//	//abi:item            by a job of kernels/launch/jobs.cuh with a thread for each item
//	//abi:block           by a job that shares its work out among its blocks by itself
//
// A kernel that only a GPU needs, such as that of ReportArgs, has no version in package native.
//
// A new job is a struct here, and an overload of `run` for it in kernels/.
package abi

//go:generate go run ../../../tools/abigen -root ../../..

import "github.com/match3-sim/match3/internal/device"

// Args are the arguments of a kernel or a job.
type Args interface{ encode(*Encoded) }

// KernelArgs are the arguments of a kernel, which each engine has its own build of.
type KernelArgs interface {
	Args
	Kernel() Kernel
}

// JobArgs are the arguments of a job.
type JobArgs interface {
	Args
	Job() JobKind
}

// Kernel identifies a kernel. Its Name follows an engine's, as in classic_step.
type Kernel struct {
	Kind         KernelKind
	Name, Module string
}

// Encoded is arguments as C++ sees them, with the memory that they lead to.
type Encoded struct {
	Words         []uint64
	Reads, Writes []device.Span

	address func(device.Span) uint64
}

// Encode lays arguments out as their C++ struct, given where a device keeps each span.
func Encode(args Args, address func(device.Span) uint64) Encoded {
	e := Encoded{address: address}
	args.encode(&e)
	return e
}

func put[T any](e *Encoded, offset int, value T) {
	copy(device.Cast[byte](e.Words)[offset:], device.Cast[byte]([]T{value}))
}

func (e *Encoded) read(offset int, span device.Span) {
	put(e, offset, e.address(span))
	e.Reads = append(e.Reads, span)
}

func (e *Encoded) write(offset int, span device.Span) {
	put(e, offset, e.address(span))
	e.Writes = append(e.Writes, span)
}
