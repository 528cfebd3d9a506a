// The module for search, previews and learning afterstates, once for each engine. In `search` a
// warp has a board, and its lanes share out the moves and then the imagined futures. Elsewhere a
// thread has one. gpu/search.go launches them.
#include "../base/thread.cuh"
#include "../learn/afterstate.h"
#include "../search/preview.h"
#include "../search/search.h"

namespace match3 {

// A team, as Solo in search.h is.
struct Warp {
  template <class Compute, class Take>
  M3_FN static void map(int items, Compute compute, Take take) {
    M3_NO_UNROLL
    for (int first = 0; first < items; first += kWarpSize) {
      const int own = first + lane_index();
      const i64 own_value = own < items ? compute(own) : 0;
      M3_NO_UNROLL
      for (int item = first; item < least(items, first + kWarpSize); item++) {
        const i64 value = __shfl_sync(~0u, own_value, item - first);
        lead([&] { take(item, value); });
      }
    }
  }

  template <class Work>
  M3_FN static void lead(Work work) {
    __syncwarp();
    if (lane_index() == 0) work();
    __syncwarp();
  }
};

template <class Rules>
M3_FN void run_kernel(const Env<Rules>& env, const SearchArgs& args) {
  __shared__ Candidate best[kItemThreads / kWarpSize][kMaxWidth];
  const i64 i = item() / kWarpSize;
  if (i >= args.count) return;
  const Search<Rules, Warp> search = {env.rules, {env.rules, args.weights.pointer}, args.budget};
  const bool idle = args.idle.pointer && args.idle.pointer[i];
  const auto& board = as_boards<Rules>(args.boards)[i];
  const int action =
      idle ? 0 : search.choose(board, args.progress[i].moves + 1, best[warp_index()]);
  if (lane_index() == 0) args.actions[i] = action;
}
M3_ENGINE_KERNELS(search, kItemThreads, 1)

template <class Rules>
M3_FN void run_kernel(const Env<Rules>& env, const PreviewArgs& args) {
  if (item() >= args.count) return;
  const auto board = as_boards<Rules>(args.boards)[item()];
  preview(env.rules, board, item(), args.stride, args.planes);
}
M3_ENGINE_KERNELS(preview, kItemThreads, 1)

template <class Rules>
M3_FN void run_kernel(const Env<Rules>& env, const FindStepArgs& args) {
  if (item() < args.count) find_step(env.rules, args, item());
}
M3_ENGINE_KERNELS(find_step, kItemThreads, 1)

template <class Rules>
M3_FN void run_kernel(const Env<Rules>& env, const ApplyStepArgs& args) {
  if (item() < args.count) apply_step(env.rules, args, item());
}
M3_ENGINE_KERNELS(apply_step, kItemThreads, 1)

}  // namespace match3
