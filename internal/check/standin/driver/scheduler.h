// Runs a launch, one thread at a time, in an order as unkind as a GPU is allowed to choose.
//
// Blocks run whole, in shuffled order. Within one, each warp in shuffled order runs as far as the
// next barrier, and its lanes, shuffled too, each run until they must wait.
#pragma once

#include "kernel.h"
#include "status.h"

namespace standin {

constexpr u32 kWarpSize = 32;
constexpr u32 kMaxBlockThreads = 1024;

Status run_kernel(const Kernel& kernel, Dim3 grid, Dim3 block, const u8* parameters,
                  const u64* variables);

// Called by a running thread: ends the launch with an error that says where it was.
[[noreturn]] void fault(CUresult code, std::string reason, u32 line);

// Waits until all the lanes of the warp are at this very instruction, as .aligned demands. Then it
// calls the operation once, with each lane's operands.
void as_whole_warp(const char* opcode, void* operands, void (*operation)(void* const*), u32 line);

}  // namespace standin
