// The kernels of arrays.h. A thread has one board, except in `deliver`, where a warp has one and
// neighboring threads write neighboring bytes. gpu/arrays.go launches them.
#pragma once

#include "../base/thread.cuh"
#include "arrays.h"

namespace match3 {

// Many blocks may write the same flag, so the write is atomic. The largest value stays.
M3_FN void mark(u64& flag, u64 value) {
  atomicMax(reinterpret_cast<unsigned long long*>(&flag), value);
}

// Where several actions are out of range, the last one is reported.
template <class Engine>
M3_FN void run_kernel(const Engine& env, const AcceptArgs& args) {
  if (item() >= args.count) return;
  const bool in_range = accept(*args.call, item(), env.rules.actions(), args.actions);
  if (!in_range) mark(args.call->refused, item() + 1);
}
M3_ENGINE_KERNELS(accept, kItemThreads)

template <class Engine>
M3_FN void run_kernel(const Engine& env, const ConcludeArgs& args) {
  if (item() >= args.count) return;
  const bool ended = conclude(env, args, item());
  if (ended) mark(args.call->any_ended, 1);
}
M3_ENGINE_KERNELS(conclude, kItemThreads)

template <class Plane>
M3_FN void write_by_warp(const Plane& plane, int cells, u8* out) {
  for (int cell = threadIdx.x % kLanes; cell < cells; cell += kLanes) {
    out[cell] = u8(plane.eight(cell));
  }
}

template <class Engine>
M3_FN void deliver(const Engine& env, i64 batch, bool compact,
                   const typename Engine::Packed* __restrict__ boards, const Outcome* outcomes,
                   const Arrays out) {
  const i64 i = item() / kLanes;
  if (i >= batch) return;
  const auto& board = boards[i];
  const int lane = threadIdx.x % kLanes, actions = env.rules.actions();
  if (lane == 0) deliver_outcome(out, i, outcomes[i]);
  for (int action = lane; out.masks && action < actions; action += kLanes) {
    const Swap swap = env.rules.swap_of(action);
    out.masks[i * actions + action] = u64(board.legal.toward(swap.down) >> swap.cell) & 1;
  }
  const int planes = compact ? compact_plane_count(env.rules) : env.planes();
  M3_NO_UNROLL
  for (int index = 0; out.observations && index < planes; index++) {
    u8* to = out.observations + (i * planes + index) * env.area();
    if (compact) {
      write_by_warp(compact_plane_at(env.rules, board, index), env.area(), to);
    } else {
      write_by_warp(plane_at(env.rules, board, index), env.area(), to);
    }
  }
}

template <class Engine>
M3_FN void run_kernel(const Engine& env, const DeliverArgs& args) {
  deliver(env, args.count, args.compact, as_boards<Engine>(args.boards), args.outcomes,
          args.call->out);
}
M3_ENGINE_KERNELS(deliver, kItemThreads)

}  // namespace match3
