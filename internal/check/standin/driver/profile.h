// Counts what warps run, as a card would issue it.
//
// Each lane leaves a trace of its basic blocks. Lanes that take the same block run it together.
// Where they part, each group runs by itself as far as the block where all their paths meet again.
// In a loop, those that stay in it meet within each turn.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "scheduler.h"

namespace standin {

class Profile {
 public:
  void start(bool skip_repeats);

  // Returns a line of JSON for each launch since start, which standin.Launch in Go describes.
  const char* stop();

  // Returns false for a launch that is to be skipped.
  bool begin_launch(const Kernel& kernel, Dim3 grid);
  void add(u32 thread, u32 basic_block) { traces_[thread].push_back(basic_block); }
  void end_block(u32 threads);
  void end_launch();

 private:
  struct Runs {
    s64 warps, lanes;
  };

  void replay(u32 lanes);
  void replay_groups(u32 lanes, u32 join);
  u32 lanes_at(u32 lanes, u32 basic_block) const;

  const Kernel* kernel_;
  WorkDone before_;
  std::vector<u32> traces_[kMaxBlockThreads];
  const u32* next_[kWarpSize];  // in the traces of the warp at hand
  std::vector<Runs> runs_;      // of each basic block
  std::vector<u32> awaited_;    // the joins at which other lanes of the warp will wait
  std::string report_;

  bool skip_repeats_;
  std::vector<std::string> shapes_;       // of each launch: its kernel and its number of blocks
  std::map<std::string, u64> originals_;  // the first launch with some shapes, its own the last
};

extern Profile profile;
extern bool profiling;

}  // namespace standin
