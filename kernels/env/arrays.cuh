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
  if (item() >= args.count || args.call->refused) return;
  const bool ended = conclude(env, args, item());
  if (ended) mark(args.call->any_ended, 1);
}
M3_ENGINE_KERNELS(conclude, kItemThreads)

template <class Plane>
M3_FN void write_by_warp(const Plane& plane, int cells, u8* out) {
  for (int cell = lane_index(); cell < cells; cell += kWarpSize) out[cell] = u8(plane.eight(cell));
}

template <class Engine, class Packed>
M3_FN void deliver_mask(const Engine& env, const Packed& board, u8* out) {
  for (int action = lane_index(); action < env.rules.actions(); action += kWarpSize) {
    const Swap swap = env.rules.swap_of(action);
    out[action] = u64(board.legal.toward(swap.down) >> swap.cell) & 1;
  }
}

template <class Engine, class Packed>
M3_FN void deliver_board(const Engine& env, const DeliverArgs& args, i64 i, const Packed& board,
                         const Arrays out) {
  if (lane_index() == 0) deliver_outcome(out, i, args.outcomes[i]);
  if (out.masks) deliver_mask(env, board, out.masks + i * env.rules.actions());
  if (!out.observations) return;
  const int planes = args.compact ? compact_plane_count(env.rules) : env.planes();
  M3_NO_UNROLL
  for (int index = 0; index < planes; index++) {
    u8* to = out.observations + (i * planes + index) * env.area();
    if (args.compact) {
      write_by_warp(compact_plane_at(env.rules, board, index), env.area(), to);
    } else {
      write_by_warp(plane_at(env.rules, board, index), env.area(), to);
    }
  }
}

template <class Engine>
M3_FN void run_kernel(const Engine& env, const DeliverArgs& args) {
  const i64 i = item() / kWarpSize;
  if (i >= args.count || args.call->refused) return;
  // A loop, so that the kernel holds the code only once.
  const int views = args.call->any_ended ? 2 : 1;
  M3_NO_UNROLL
  for (int view = 0; view < views; view++) {
    const auto* boards = view == 0 ? as_boards<Engine>(args.boards) : as_boards<Engine>(args.after);
    deliver_board(env, args, i, boards[i], view == 0 ? args.call->out : args.call->final);
  }
}
M3_ENGINE_KERNELS(deliver, kItemThreads)

}  // namespace match3
