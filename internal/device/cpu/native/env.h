// The env's kernels on the CPU, a board at a time. Each instruction set has a file that builds
// them.
#pragma once

#include <string.h>

#include "task.h"

namespace match3 {
namespace {

template <class Plane>
M3_FN void write_bytes(const Plane& plane, int cells, int8_t* out) {
  for (int cell = 0; cell < cells; cell += 8) {
    const u64 values = plane.eight(cell);
    cell + 8 <= cells ? memcpy(out + cell, &values, 8) : memcpy(out + cell, &values, cells - cell);
  }
}

struct EnvKernels {
  template <class Engine>
  M3_FN static void run(const Engine& env, const ResetArgs& args, const Task& task) {
    const Series series = *args.series;
    for (i64 i = task.boards.begin; i < task.boards.end; i++) {
      env.reset(series, i, as_boards<Engine>(args.boards), args.progress);
    }
  }

  template <class Engine>
  M3_FN static void run(const Engine& env, const StepArgs& args, const Task& task) {
    const Series series = *args.series;
    for (i64 i = task.boards.begin; i < task.boards.end; i++) {
      env.step(series, i, args.count, as_boards<Engine>(args.boards), args.progress, args.actions,
               args.outcomes, as_boards<Engine>(args.after));
    }
  }

  template <class Engine>
  M3_FN static void run(const Engine& env, const SuggestArgs& args, const Task& task) {
    const Series series = *args.series;
    for (i64 i = task.boards.begin; i < task.boards.end; i++) {
      env.suggest(series, args.agent, i, as_boards<Engine>(args.boards), args.progress,
                  args.actions);
    }
  }

  template <class Engine>
  M3_FN static void run(const Engine& env, const PlayArgs& args, const Task& task) {
    const Series series = *args.series;
    for (i64 i = task.boards.begin; i < task.boards.end; i++) {
      env.play(series, args.agent, i, args.outcomes);
    }
  }

  template <class Engine>
  M3_FN static void run(const Engine& env, const MaskArgs& args, const Task& task) {
    for (i64 i = task.boards.begin; i < task.boards.end; i++) {
      env.mask(i, as_boards<Engine>(args.boards), args.masks);
    }
  }

  template <class Engine>
  M3_FN static void run(const Engine& env, const ObserveArgs& args, const Task& task) {
    const auto* boards = as_boards<Engine>(args.boards);
    for (i64 i = task.boards.begin; i < task.boards.end; i++) {
      for (int plane = 0; plane < env.planes(); plane++) {
        write_bytes(plane_at(env.rules, boards[i], plane), env.area(),
                    args.planes + (i * env.planes() + plane) * env.area());
      }
    }
  }

  // Ranges start on tiles, so only the batch's last one is padded.
  template <class Engine>
  M3_FN static void run(const Engine& env, const EncodeArgs& args, const Task& task) {
    for (i64 i = task.boards.begin; i < task.boards.end || i % kLanes; i++) {
      for (int plane = 0; plane < env.planes(); plane++) {
        env.encode(i, plane, args.count, as_boards<Engine>(args.boards), args.input);
      }
    }
  }
};

}  // namespace
}  // namespace match3
