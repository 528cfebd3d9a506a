// The env's kernels on the CPU, a board at a time. Each instruction set has a file that builds
// them.
#pragma once

#include "task.h"

namespace match3 {
namespace {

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
};

}  // namespace
}  // namespace match3
