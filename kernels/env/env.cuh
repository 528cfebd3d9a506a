// The env kernels, once for each engine. A thread holds one board in registers, except in
// `observe` and `encode`, where neighboring threads write neighboring values. gpu/env.go launches
// them.
#pragma once

#include "../base/thread.cuh"
#include "env.h"

namespace match3 {

template <class Engine>
constexpr bool kIsClassic = sizeof(typename Engine::Bits) == sizeof(u64);

// Left alone, the compiler moves a 16-byte record field by field.
template <class Record>
M3_FN Record load_whole(const Record* from) {
  const uint4 words = __ldca(reinterpret_cast<const uint4*>(from));
  Record record;
  memcpy(&record, &words, sizeof(words));
  return record;
}

template <class Record>
M3_FN void store_whole(Record* to, Record record) {
  uint4 words;
  memcpy(&words, &record, sizeof(words));
  __stwb(reinterpret_cast<uint4*>(to), words);
}

// A warp copies up to 32 boards together, so that each access is 16 bytes and next to its
// neighbor's.
template <class Packed>
M3_FN void copy_boards(Packed* to, const Packed* from, int count) {
  constexpr int kPieces = kWarpSize * sizeof(Packed) / sizeof(uint4);
  const int words = count * sizeof(Packed) / sizeof(u64);
  M3_UNROLL
  for (int first = 0; first < kPieces; first += kWarpSize) {
    const int piece = first + lane_index();
    if (piece >= words / 2) continue;
    reinterpret_cast<uint4*>(to)[piece] = reinterpret_cast<const uint4*>(from)[piece];
  }
  if (words % 2 && lane_index() == 0) {
    reinterpret_cast<u64*>(to)[words - 1] = reinterpret_cast<const u64*>(from)[words - 1];
  }
}

// Plain boards pass through shared memory on their way to and from registers. Full boards would not
// fit there; each of them is twelve whole sectors of memory anyway.
template <class Engine, class Packed>
M3_FN void step(const Engine& env, Series series, i64 batch, Packed* boards, Progress* progress,
                const i32* actions, Outcome* outcomes, Packed* after) {
  if constexpr (sizeof(Packed) == sizeof(FullBoard)) {
    if (item() < batch) env.step(series, item(), batch, boards, progress, actions, outcomes, after);
  } else {
    __shared__ __align__(16) Packed staged[kItemThreads / kWarpSize][2][kWarpSize];
    auto& [staged_boards, staged_after] = staged[warp_index()];
    const i64 first = item() - lane_index();
    if (first >= batch) return;
    const int count = least<i64>(kWarpSize, batch - first);
    copy_boards(staged_boards, boards + first, count);
    __syncwarp();
    if (item() < batch) {
      Progress now = load_whole(progress + item());
      Outcome outcome;
      env.step(series, 0, batch, staged_boards + lane_index(), &now, actions + item(), &outcome,
               staged_after + lane_index());
      store_whole(progress + item(), now);
      store_whole(outcomes + item(), outcome);
    }
    __syncwarp();
    copy_boards(boards + first, staged_boards, count);
    copy_boards(after + first, staged_after, count);
  }
}

template <class Engine>
M3_FN void mask(const Engine& env, const typename Engine::Packed* boards, u64* masks) {
  if constexpr (kIsClassic<Engine>) {
    u64 words[2];
    env.mask(0, boards + item(), words);
    reinterpret_cast<ulonglong2*>(masks)[item()] = {words[0], words[1]};
  } else {
    env.mask(item(), boards, masks);
  }
}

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
M3_FN void run_kernel(const Engine& env, const StepArgs& args) {
  step(env, *args.series, args.count, as_boards<Engine>(args.boards), args.progress, args.actions,
       args.outcomes, as_boards<Engine>(args.after));
}
M3_ENGINE_KERNELS(step, kItemThreads)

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
  mask(env, as_boards<Engine>(args.boards), args.masks);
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
