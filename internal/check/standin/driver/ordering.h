// Says which accesses of a launch are ordered before what the running thread does next.
//
// Only these order them, however the threads happened to be run:
//
//   1. Being in one thread.
//   2. A block's barrier.
//   3. A __syncwarp whose mask holds both lanes. Shuffles, votes and mma order no memory.
//   4. A fence and then an atomic write on one side, and an atomic read of the same address and
//      then a fence on the other. Rules 1 to 3 may link the steps of each side.
#pragma once

#include <map>
#include <vector>

#include "scheduler.h"

namespace standin {

// Threads run one at a time, so one clock serves a launch. It ticks at each synchronization.
using Time = u32;

// Something that some lanes of a warp did between two ticks.
struct Event {
  u32 block;  // counted in the order of running
  u32 warp;
  u32 lanes;
  Time time;
};

class Ordering {
 public:
  void begin_launch(u32 threads);
  void begin_block();
  void switch_to(u32 thread) { thread_ = thread; }

  void pass_barrier();
  void sync_warp(u32 warp, u32 lanes);
  void fence();
  void read_atomically(u64 address);
  void write_atomically(u64 address);

  // What the running thread does now.
  Event now() const { return {block_, thread_ / kWarpSize, 1u << thread_ % kWarpSize, time_}; }

  // Returns the lanes whose part in the event is not ordered before now.
  u32 unordered_lanes(const Event& event) const {
    u32 lanes = event.block == block_ ? unordered_in_block(event) : event.lanes;
    return lanes && has_acquired_ ? unreleased_lanes(event, lanes) : lanes;
  }

  // Reports whether a block has ended, and nothing can ever be ordered after what it did.
  bool ended_without_release(u32 block) const {
    return block != block_ && releases_[block].empty();
  }

 private:
  // For each address, the time up to which its releases are known.
  using Releases = std::map<u64, Time>;

  // What a thread knows to have happened.
  struct View {
    Time lanes[kWarpSize];  // all that each lane of its warp did before this time
    Releases observed;      // by an atomic read
    Releases acquired;      // observed, and then fenced
  };

  struct Fence {
    Event event;
    Time barrier;
    View view;
  };

  // An atomic write that follows fences.
  struct Release {
    u64 address;
    Time time;
    std::vector<Time> threads;  // all that each thread of the block did before this time
  };

  u32 unordered_in_block(const Event& event) const {
    if (event.time < barrier_) return 0;
    if (event.warp != thread_ / kWarpSize) return event.lanes;
    u32 unordered = 0;
    for (u32 rest = event.lanes & ~(1u << thread_ % kWarpSize); rest; rest &= rest - 1) {
      u32 lane = __builtin_ctz(rest);
      unordered |= u32(event.time >= views_[thread_].lanes[lane]) << lane;
    }
    return unordered;
  }

  u32 unreleased_lanes(const Event& event, u32 lanes) const;
  void share_releases(const std::vector<View*>& views);

  Time time_, barrier_;
  u32 block_, thread_;
  bool has_observed_, has_acquired_;  // any thread of this block
  std::vector<View> views_;
  std::vector<Fence> fences_;                   // of this block
  std::vector<std::vector<Release>> releases_;  // of each block
  // For each address with a release, what its releasers had acquired and so pass on.
  std::map<u64, Releases> passed_on_;
};

extern Ordering ordering;

}  // namespace standin
