#include "profile.h"

#include <algorithm>
#include <numeric>

namespace standin {
namespace {

constexpr u32 kEndOfTrace = ~0u;

// A launch is a repeat if it ends a run of so many shapes that has been seen before.
constexpr u64 kShapesCompared = 3;

}  // namespace

Profile profile;
bool profiling;

void visit(const Thread& thread, u32 basic_block) {
  if (profiling) profile.add(thread.number, basic_block);
}

void Profile::start(bool skip_repeats) {
  skip_repeats_ = skip_repeats;
  shapes_.clear();
  originals_.clear();
  report_.clear();
  profiling = true;
}

const char* Profile::stop() {
  profiling = false;
  return report_.c_str();
}

bool Profile::begin_launch(const Kernel& kernel, Dim3 grid) {
  u64 number = shapes_.size();
  shapes_.push_back(format("%s %lu ", kernel.name, grid.count()));
  auto first = shapes_.end() - std::min(kShapesCompared, shapes_.size());
  std::string recent = std::accumulate(first, shapes_.end(), std::string());
  u64 original = originals_.emplace(recent, number).first->second;
  if (skip_repeats_ && original != number) {
    report_ += format("{\"Original\":%lu}\n", original);
    return false;
  }
  report_ += format("{\"Original\":%lu,", number);
  kernel_ = &kernel;
  before_ = work_done;
  runs_.clear();
  for (auto& trace : traces_) trace.clear();  // a fault may have left some
  return true;
}

void Profile::end_block(u32 threads) {
  for (u32 first = 0; first < threads; first += kWarpSize) {
    u32 lanes = 0;
    for (u32 lane = 0; lane < std::min(kWarpSize, threads - first); lane++) {
      traces_[first + lane].push_back(kEndOfTrace);
      next_[lane] = traces_[first + lane].data();
      lanes |= 1u << lane;
    }
    replay(lanes);
  }
  for (u32 thread = 0; thread < threads; thread++) traces_[thread].clear();
}

u32 Profile::lanes_at(u32 lanes, u32 basic_block) const {
  u32 found = 0;
  for (u32 lane = 0; lane < kWarpSize; lane++) {
    if (lanes >> lane & 1 && *next_[lane] == basic_block) found |= 1u << lane;
  }
  return found;
}

// Runs lanes that are all at one basic block, until each has come to a join that is awaited.
void Profile::replay(u32 lanes) {
  while (lanes) {
    u32 at = *next_[__builtin_ctz(lanes)];
    if (at == kEndOfTrace || std::count(awaited_.begin(), awaited_.end(), at)) return;
    if (at >= runs_.size()) runs_.resize(at + 1);
    runs_[at].warps++;
    runs_[at].lanes += __builtin_popcount(lanes);
    for (u32 rest = lanes; rest; rest &= rest - 1) next_[__builtin_ctz(rest)]++;
    if (lanes_at(lanes, *next_[__builtin_ctz(lanes)]) == lanes) continue;

    const BasicBlock& code = kernel_->basic_blocks[at];
    awaited_.push_back(code.join);
    replay_groups(lanes, code.loop_join);
    replay(lanes_at(lanes, code.loop_join));
    awaited_.pop_back();
    lanes = lanes_at(lanes, code.join);
  }
}

// Runs each group of lanes that have parted, as far as a join.
void Profile::replay_groups(u32 lanes, u32 join) {
  awaited_.push_back(join);
  while (lanes) {
    u32 group = lanes_at(lanes, *next_[__builtin_ctz(lanes)]);
    replay(group);
    lanes &= ~group;
  }
  awaited_.pop_back();
}

void Profile::end_launch() {
  report_ += format(R"("Kernel":"%s","Blocks":%ld,"GlobalBytes":%ld,"TensorProducts":%ld,"Code":[)",
                    kernel_->name, work_done.blocks - before_.blocks,
                    work_done.global_bytes - before_.global_bytes,
                    work_done.tensor_products - before_.tensor_products);
  const char* comma = "";
  for (u32 at = 0; at < runs_.size(); at++) {
    const BasicBlock& code = kernel_->basic_blocks[at];
    if (!runs_[at].warps || !code.instructions) continue;
    report_ += format(
        R"(%s{"FirstLine":%u,"LastLine":%u,"Instructions":%u,"Warps":%ld,"Lanes":%ld})", comma,
        code.first_line, code.last_line, code.instructions, runs_[at].warps, runs_[at].lanes);
    comma = ",";
  }
  report_ += "]}\n";
}

}  // namespace standin
