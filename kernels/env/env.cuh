// The env kernels, once for each engine. A thread holds one board in registers, except in
// `observe` and `encode`, where neighboring threads write neighboring values. gpu/env.go launches
// them. The step has a file of its own.
#pragma once

#include "../base/thread.cuh"
#include "env.h"
#include "step.cuh"

namespace match3 {

template <class Engine>
constexpr bool kIsClassic = sizeof(typename Engine::Bits) == sizeof(u64);

// A warp writes one board's planes, a byte for each cell.
template <class Engine>
M3_FN void observe(const Engine& env, i64 batch, const typename Engine::Packed* __restrict__ boards,
                   u8* planes) {
  const i64 i = item() / kLanes;
  if (i >= batch) return;
  const auto& board = boards[i];
  u8* out = planes + i * env.planes() * env.area();
  if constexpr (kIsClassic<Engine>) {
    // Classic's planes are few enough for one 16-byte store by each lane.
    const int first = lane_index() * sizeof(ulonglong2), cell = first % env.area();
    if (first >= env.planes() * env.area()) return;
    const auto plane = plane_at(env.rules, board, first / env.area());
    *reinterpret_cast<ulonglong2*>(out + first) = {plane.eight(cell), plane.eight(cell + 8)};
  } else {
    for (int index = 0; index < env.planes(); index++, out += env.area()) {
      const auto plane = plane_at(env.rules, board, index);
      for (int cell = lane_index(); cell < env.area(); cell += kLanes) {
        out[cell] = u8(plane.eight(cell));
      }
    }
  }
}

template <class Engine>
M3_FN void run_kernel(const Engine& env, const ResetArgs& args) {
  if (item() >= args.count) return;
  env.reset(*args.series, item(), as_boards<Engine>(args.boards), args.progress);
}
M3_ENGINE_KERNELS(reset, kItemThreads)

template <class Engine>
M3_FN void run_kernel(const Engine&, const ReportArgs& args) {
  if (item() >= args.count) return;
  const Outcome outcome = load_whole<Outcome>(args.outcomes + item());
  StepResult& result = args.results[item()];
  result.score = outcome.score;
  result.certain = outcome.certain;
  result.game_score = outcome.game_score;
  result.game_moves = outcome.game_moves;
  result.status = outcome.status;
  result.illegal = outcome.flags & kIllegal;
  result.shuffled = outcome.flags & kShuffled;
  result.truncated = outcome.flags & kTruncated;
  result.terminated = outcome.status != Status::kPlaying && !(outcome.flags & kTruncated);
}
M3_ENGINE_KERNELS(report, kItemThreads)

template <class Engine>
M3_FN void run_kernel(const Engine& env, const SuggestArgs& args) {
  if (item() >= args.count) return;
  env.suggest(*args.series, args.agent, item(), as_boards<Engine>(args.boards), args.progress,
              args.actions);
}
M3_ENGINE_KERNELS(suggest, kItemThreads)

template <class Engine>
M3_FN void run_kernel(const Engine& env, const PlayArgs& args) {
  if (item() >= args.count) return;
  env.play(*args.series, args.agent, item(), args.outcomes);
}
M3_ENGINE_KERNELS(play, kItemThreads)

template <class Engine>
M3_FN void run_kernel(const Engine& env, const MaskArgs& args) {
  if (item() >= args.count) return;
  store_mask(env, item(), as_boards<Engine>(args.boards)[item()].legal, args.masks);
}
M3_ENGINE_KERNELS(mask, kItemThreads)

template <class Engine>
M3_FN void run_kernel(const Engine& env, const ObserveArgs& args) {
  int8_t* planes = args.planes;
  observe(env, args.count, as_boards<Engine>(args.boards), reinterpret_cast<u8*>(planes));
}
M3_ENGINE_KERNELS(observe, kItemThreads)

// Each row of the grid writes one plane, for whole tiles of samples.
template <class Engine>
M3_FN void run_kernel(const Engine& env, const EncodeArgs& args) {
  if (item() / kLanes * kLanes >= args.count) return;
  env.encode(item(), blockIdx.y, args.count, as_boards<Engine>(args.boards), args.input);
}
M3_ENGINE_KERNELS(encode, kItemThreads)

}  // namespace match3
