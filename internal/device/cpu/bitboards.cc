#include "job.h"

void m3_run(int verb, int engine, int variant, int policy, int64_t begin, int64_t end,
            int64_t batch, const void* level, const void* series, void* boards, void* progress,
            void* actions, void* outcomes, void* after, void* output) {
  using namespace match3;
  Job job = {{},
             series ? *static_cast<const Series*>(series) : Series{},
             verb,
             engine,
             Policy(policy),
             begin,
             end,
             batch,
             boards,
             static_cast<Progress*>(progress),
             static_cast<i32*>(actions),
             static_cast<Outcome*>(outcomes),
             after,
             output};
  // Go aligns the level to 8 bytes, and LevelData needs 16.
  memcpy(&job.level, level, sizeof job.level);
#ifdef __x86_64__
  if (variant == M3_AVX512) return run_avx512(job);
  if (variant != M3_PORTABLE) return run_avx2(job, variant == M3_AVX2);
#endif
  run_scalar(job);
}
