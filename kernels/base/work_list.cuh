// A block's list of the boards that need more work. Boards need different numbers of rounds, and a
// warp is as slow as its slowest lane. So those that go on are handed out afresh, to as few warps
// as can hold them. The list has numbers only: the boards themselves wait in memory.
#pragma once

#include "thread.cuh"

namespace match3 {

// It lives in shared memory, and every thread of the block calls `clear` and then `drain`.
template <int kCapacity>
class WorkList {
 public:
  // This ends with a barrier.
  M3_FN void clear() {
    if (threadIdx.x < kLengths) lengths_[threadIdx.x] = 0;
    __syncthreads();
  }

  M3_FN void add(u32 number) { add(0, number); }

  // Calls work(number) for each number, again and again until that returns false. Any thread may
  // make the next call. This starts and ends with a barrier.
  template <class Work>
  M3_FN void drain(Work work) {
    // A warp's place in its block decides its scheduler, so the blocks start with different warps.
    const u32 worker = (threadIdx.x + blockIdx.x * kWarpSize) % kItemThreads;
    M3_NO_UNROLL
    for (u32 pass = 0;; pass++) {
      __syncthreads();
      const u32 length = lengths_[pass % kLengths];
      if (!length) return;
      if (threadIdx.x == 0) lengths_[(pass + 2) % kLengths] = 0;

      // Once one warp holds them all, nothing is gained by handing them out again.
      const bool last_pass = length <= kWarpSize;
      M3_NO_UNROLL
      for (u32 at = worker; at < length; at += kItemThreads) {
        const u32 number = numbers_[pass % 2][at];
        bool goes_on;
        M3_NO_UNROLL
        do {
          goes_on = work(number);
        } while (goes_on & last_pass);
        if (goes_on) add(pass + 1, number);
      }
    }
  }

 private:
  // One length is read, the next is added to, and a third is set to 0, with no barrier between.
  static constexpr u32 kLengths = 4;

  u32 lengths_[kLengths];
  u16 numbers_[2][kCapacity];

  M3_FN void add(u32 pass, u32 number) {
    numbers_[pass % 2][atomicAdd(&lengths_[pass % kLengths], 1)] = number;
  }
};

}  // namespace match3
