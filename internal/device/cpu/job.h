// An env operation on a range of boards, and the loops that run it a board at a time.
#pragma once

#include <string.h>

#include "../../../kernels/env/env.h"
#include "bitboards.h"

namespace match3 {

struct Job {
  LevelData level;
  Series series;
  int verb, engine;
  Policy policy;
  i64 begin, end, batch;
  void* boards;
  Progress* progress;
  i32* actions;
  Outcome* outcomes;
  void *after, *output;
};

// Each instruction set has a file that builds the same headers for it.
void run_avx2(const Job& job, bool vectors);
void run_avx512(const Job& job);

namespace {

template <class Plane>
M3_FN void write_bytes(const Plane& plane, int cells, u8* out) {
  for (int cell = 0; cell < cells; cell += 8) {
    const u64 values = plane.eight(cell);
    cell + 8 <= cells ? memcpy(out + cell, &values, 8) : memcpy(out + cell, &values, cells - cell);
  }
}

template <class Engine>
__attribute__((noinline)) void run(const Job& shared) {
  using Packed = typename Engine::Packed;
  // The compiler can see that no store reaches a copy.
  const Job job = shared;
  const Engine env(job.level);
  Packed* const boards = static_cast<Packed*>(job.boards);
  i64 i = job.begin;
  switch (job.verb) {
    case M3_RESET:
      for (; i < job.end; i++) env.reset(job.series, i, boards, job.progress);
      break;
    case M3_STEP:
      for (; i < job.end; i++) {
        env.step(job.series, i, job.batch, boards, job.progress, job.actions, job.outcomes,
                 static_cast<Packed*>(job.after));
      }
      break;
    case M3_SUGGEST:
      for (; i < job.end; i++) {
        env.suggest(job.series, job.policy, i, boards, job.progress, job.actions);
      }
      break;
    case M3_PLAY:
      for (; i < job.end; i++) env.play(job.series, job.policy, i, job.outcomes);
      break;
    case M3_MASK:
      for (; i < job.end; i++) env.mask(i, boards, static_cast<u64*>(job.output));
      break;
    case M3_OBSERVE:
      for (; i < job.end; i++) {
        for (int plane = 0; plane < env.planes(); plane++) {
          write_bytes(plane_at(env.rules, boards[i], plane), env.area(),
                      static_cast<u8*>(job.output) + (i * env.planes() + plane) * env.area());
        }
      }
      break;
    case M3_ENCODE:
      // Ranges start on tiles, so only the batch's last one is padded.
      for (; i < job.end || i % kLanes; i++) {
        for (int plane = 0; plane < env.planes(); plane++) {
          env.encode(i, plane, job.batch, boards, static_cast<float*>(job.output));
        }
      }
      break;
  }
}

inline void run_scalar(const Job& job) {
  switch (job.engine) {
    case M3_CLASSIC:
      return run<ClassicEnv>(job);
    case M3_PLAIN:
      return run<PlainEnv>(job);
    case M3_FULL:
      return run<FullEnv>(job);
  }
}

}  // namespace
}  // namespace match3
