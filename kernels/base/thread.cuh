// What every kernel shares. Each parameter is 8 bytes, because gorgonia.org/cu copies exactly that.
#pragma once

#include "bits.h"

#define M3_KERNEL(...) extern "C" __global__ void __launch_bounds__(__VA_ARGS__)

namespace match3 {

constexpr int kWarpSize = 32;

// The block sizes of the env kernels and of the job kernels; gpu.itemThreads and jobThreads in Go.
constexpr int kItemThreads = 128, kJobThreads = 256;

M3_FN i64 item() { return i64(blockIdx.x) * kItemThreads + threadIdx.x; }
M3_FN u32 lane_index() { return threadIdx.x % kWarpSize; }
M3_FN u32 warp_index() { return threadIdx.x / kWarpSize; }

// Keeps a value in a register. The compiler would otherwise work it out again at every use.
M3_FN u32 kept(u32 value) {
  asm("" : "+r"(value));
  return value;
}

// The opposite: what follows from this value is worked out here, and holds no register meanwhile.
M3_FN u32 fresh(u32 value) {
  asm volatile("" : "+r"(value));
  return value;
}

// A pointer that was itself read from memory. The compiler cannot know that it leads to global
// memory, and would use the slower generic loads and stores.
template <class T>
struct Global {
  T* pointer;

  M3_FN operator T*() const {
    __builtin_assume(__isGlobal(pointer));
    return pointer;
  }
};

}  // namespace match3
