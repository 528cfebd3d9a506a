#include <string.h>

#include "searchjob.h"

void m3_search(int verb, int engine, int variant, int64_t begin, int64_t end, int64_t moves,
               int64_t stride, const void* level, const void* budget, const void* schedule,
               void* weights, const void* idle, const void* boards, const void* progress,
               void* actions, const void* outcomes, void* afterstates, void* lessons, void* tallies,
               void* planes) {
  using namespace match3;
  SearchJob job = {{},
                   *static_cast<const Budget*>(budget),
                   *static_cast<const Schedule*>(schedule),
                   verb,
                   engine,
                   begin,
                   end,
                   moves,
                   stride,
                   static_cast<i32*>(weights),
                   static_cast<const u8*>(idle),
                   boards,
                   static_cast<const Progress*>(progress),
                   static_cast<i32*>(actions),
                   static_cast<const Outcome*>(outcomes),
                   afterstates,
                   static_cast<Lesson*>(lessons),
                   static_cast<LessonTally*>(tallies),
                   static_cast<float*>(planes)};
  // Go aligns the level to 8 bytes, and LevelData needs 16.
  memcpy(&job.level, level, sizeof job.level);
#ifdef __x86_64__
  if (variant != M3_PORTABLE) return search_avx2(job);
#endif
  search(job);
}
