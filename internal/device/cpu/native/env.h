// The env's kernels on the CPU, a board at a time. Each instruction set has a file that builds
// them.
#pragma once

#include "task.h"

namespace match3 {
namespace {

template <class Engine>
M3_FN void step(const Engine& env, const StepArgs& args, Range boards) {
  const Series series = *args.series;
  for (i64 i = boards.begin; i < boards.end; i++) {
    env.step(series, i, args.count, as_boards<Engine>(args.boards), args.progress, args.actions,
             args.outcomes, as_boards<Engine>(args.after));
  }
}

// Most full levels have 8 or 9 columns, no ingredients, and timers of a few bits at most. A build
// that knows this shifts by constants, and tests less.
constexpr int kUsualTimerBits = 4;

M3_FN bool is_usual(const LevelData& level) {
  return !level.has_ingredients && level.timer_bits <= kUsualTimerBits;
}

template <int kCols>
__attribute__((noinline)) void step_usual(const StepArgs args, Range boards) {
  LevelData level = *args.level;
  level.cols = kCols;
  level.has_ingredients = 0;
  level.keep_ingredients = 0;
  level.timer_bits = kUsualTimerBits;
  step(FullEnv(level), args, boards);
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
#ifdef M3_HAS_AVX2
    if constexpr (kSameType<Engine, FullEnv>) {
      const bool usual = is_usual(env.rules.level);
      if (usual && env.rules.cols == 8) return step_usual<8>(args, task.boards);
      if (usual && env.rules.cols == 9) return step_usual<9>(args, task.boards);
    }
#endif
    step(env, args, task.boards);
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
