#include "ordering.h"

#include <algorithm>

namespace standin {
namespace {

void keep_latest(std::map<u64, Time>& into, const std::map<u64, Time>& from) {
  for (auto [address, time] : from) into[address] = std::max(into[address], time);
}

}  // namespace

Ordering ordering;

void Ordering::begin_launch(u32 threads) {
  time_ = 0;
  has_observed_ = false;
  views_.assign(threads, {});
  releases_.clear();
  passed_on_.clear();
}

// The lanes' times may stay as the last block left them: they are all before this block's.
void Ordering::begin_block() {
  if (has_observed_) views_.assign(views_.size(), {});
  has_observed_ = false;
  has_acquired_ = false;
  fences_.clear();
  block_ = releases_.size();
  releases_.emplace_back();
  barrier_ = ++time_;
}

void Ordering::pass_barrier() {
  barrier_ = ++time_;
  if (!has_observed_) return;
  std::vector<View*> all;
  for (View& view : views_) all.push_back(&view);
  share_releases(all);
}

void Ordering::sync_warp(u32 warp, u32 lanes) {
  time_++;
  Time known[kWarpSize] = {};
  static std::vector<View*> members;
  members.clear();
  for (u32 lane = 0; lane < kWarpSize; lane++) {
    if (!(lanes >> lane & 1)) continue;
    members.push_back(&views_[warp * kWarpSize + lane]);
    known[lane] = time_;
  }
  // Members tell each other of their earlier meetings with the lanes that are absent.
  for (u32 absent = ~lanes; absent; absent &= absent - 1) {
    u32 lane = __builtin_ctz(absent);
    for (View* member : members) known[lane] = std::max(known[lane], member->lanes[lane]);
  }
  for (View* member : members) std::copy_n(known, kWarpSize, member->lanes);
  if (has_observed_) share_releases(members);
}

void Ordering::share_releases(const std::vector<View*>& views) {
  Releases observed, acquired;
  for (const View* view : views) {
    keep_latest(observed, view->observed);
    keep_latest(acquired, view->acquired);
  }
  for (View* view : views) {
    view->observed = observed;
    view->acquired = acquired;
  }
}

void Ordering::fence() {
  time_++;
  View& view = views_[thread_];
  view.lanes[thread_ % kWarpSize] = time_;
  view.acquired = view.observed;
  has_acquired_ = has_observed_;
  fences_.push_back({now(), barrier_, view});
}

void Ordering::read_atomically(u64 address) {
  auto released = passed_on_.find(address);
  if (released == passed_on_.end()) return;
  Releases& observed = views_[thread_].observed;
  keep_latest(observed, released->second);
  observed[address] = ++time_;
  has_observed_ = true;
}

void Ordering::write_atomically(u64 address) {
  if (fences_.empty()) return;
  std::vector<Time> threads(views_.size());
  Time barrier = 0;
  for (const Fence& fence : fences_) {
    if (unordered_in_block(fence.event)) continue;
    barrier = std::max(barrier, fence.barrier);
    u32 first = fence.event.warp * kWarpSize;
    for (u32 lane = 0; lane < kWarpSize && first + lane < threads.size(); lane++) {
      threads[first + lane] = std::max(threads[first + lane], fence.view.lanes[lane]);
    }
    keep_latest(passed_on_[address], fence.view.acquired);
  }
  if (barrier == 0) return;  // the fences were all another thread's
  for (Time& time : threads) time = std::max(time, barrier);
  releases_[block_].push_back({address, ++time_, std::move(threads)});
}

u32 Ordering::unreleased_lanes(const Event& event, u32 lanes) const {
  const Releases& acquired = views_[thread_].acquired;
  for (const Release& release : releases_[event.block]) {
    auto known = acquired.find(release.address);
    if (known == acquired.end() || known->second < release.time) continue;
    for (u32 rest = lanes; rest; rest &= rest - 1) {
      u32 lane = __builtin_ctz(rest);
      if (event.time < release.threads[event.warp * kWarpSize + lane]) lanes &= ~(1u << lane);
    }
  }
  return lanes;
}

void fence() { ordering.fence(); }

}  // namespace standin
