// The module for search, previews and learning afterstates, once for each engine. In `search` a
// warp has a board, and its lanes share out the moves and then the imagined futures. Elsewhere a
// thread has one.
#include "../base/thread.cuh"
#include "../learn/afterstate.h"
#include "../search/preview.h"
#include "../search/search.h"

#define M3_SEARCH_KERNELS(name, Rules)                                                             \
  M3_KERNEL(kItemThreads, 1)                                                                       \
  name##_search(const LevelData* __restrict__ level, i64 batch, const Budget* budget,              \
                const i32* weights, const u8* idle, const Rules::Packed* boards,                   \
                const Progress* progress, i32* actions) {                                          \
    __shared__ Candidate best[kItemThreads / kWarpSize][kMaxWidth];                                \
    const i64 i = item() / kWarpSize;                                                              \
    if (i >= batch) return;                                                                        \
    const Rules rules(*level);                                                                     \
    const Search<Rules, Warp> search = {rules, {rules, weights}, *budget};                         \
    const int action =                                                                             \
        idle && idle[i] ? 0 : search.choose(boards[i], progress[i].moves + 1, best[warp_index()]); \
    if (lane_index() == 0) actions[i] = action;                                                    \
  }                                                                                                \
  M3_KERNEL(kItemThreads, 1)                                                                       \
  name##_preview(const LevelData* __restrict__ level, i64 batch, i64 stride,                       \
                 const Rules::Packed* boards, float* planes) {                                     \
    if (item() < batch)                                                                            \
      preview(Rules(*level), Rules::Packed(boards[item()]), item(), stride, planes);               \
  }                                                                                                \
  M3_KERNEL(kItemThreads, 1)                                                                       \
  name##_assess(const LevelData* __restrict__ level, i64 batch, const Schedule* schedule,          \
                const i32* weights, const i64* moves, const Rules::Packed* boards,                 \
                const Progress* progress, const i32* actions, const Outcome* outcomes,             \
                Rules::Packed* afterstates, Lesson* lessons, LessonTally* tallies) {               \
    const i64 i = item();                                                                          \
    if (i >= batch) return;                                                                        \
    const Rules rules(*level);                                                                     \
    Learner<Rules>{rules, {rules, weights}, *schedule}.assess(                                     \
        boards[i], progress[i], actions[i], outcomes[i], *moves, afterstates + 2 * i,              \
        lessons + 2 * i, tallies[i]);                                                              \
  }                                                                                                \
  M3_KERNEL(kItemThreads, 1)                                                                       \
  name##_teach(const LevelData* __restrict__ level, i64 batch, const Schedule* schedule,           \
               i32* weights, const Rules::Packed* afterstates, const Lesson* lessons) {            \
    const i64 i = item();                                                                          \
    if (i >= batch) return;                                                                        \
    const Rules rules(*level);                                                                     \
    Learner<Rules>{rules, {rules, weights}, *schedule}.teach(afterstates + 2 * i, lessons + 2 * i, \
                                                             weights);                             \
  }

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

M3_SEARCH_KERNELS(classic, PlainRules<ClassicShape>)
M3_SEARCH_KERNELS(plain, PlainRules<AnyShape>)
M3_SEARCH_KERNELS(full, FullRules)

}  // namespace match3
