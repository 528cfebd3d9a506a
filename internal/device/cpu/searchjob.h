// Search, learning or previews on a range of boards. Each instruction set has a file that builds
// this for it.
#pragma once

#include "../../../kernels/learn/afterstate.h"
#include "../../../kernels/search/preview.h"
#include "../../../kernels/search/search.h"
#include "searchbridge.h"

namespace match3 {

struct SearchJob {
  LevelData level;
  Budget budget;
  Schedule schedule;
  int verb, engine;
  i64 begin, end, moves, stride;
  i32* weights;
  const u8* idle;
  const void* boards;
  const Progress* progress;
  i32* actions;
  const Outcome* outcomes;
  void* afterstates;
  Lesson* lessons;
  LessonTally* tallies;
  float* planes;
};

void search_avx2(const SearchJob& job);

namespace {

template <class Rules>
__attribute__((noinline)) void search_with(const SearchJob& job) {
  using Packed = typename Rules::Packed;
  const Rules rules(job.level);
  const Search<Rules, Solo> search = {rules, {rules, job.weights}, job.budget};
  const Learner<Rules> learner = {rules, search.value, job.schedule};
  const Packed* const boards = static_cast<const Packed*>(job.boards);
  Packed* const afterstates = static_cast<Packed*>(job.afterstates);
  Candidate best[kMaxWidth];
  for (i64 i = job.begin; i < job.end; i++) {
    switch (job.verb) {
      case M3_CHOOSE:
        job.actions[i] =
            job.idle && job.idle[i] ? 0 : search.choose(boards[i], job.progress[i].moves + 1, best);
        break;
      case M3_ASSESS:
        learner.assess(boards[i], job.progress[i], job.actions[i], job.outcomes[i], job.moves,
                       afterstates + 2 * i, job.lessons + 2 * i, job.tallies[i]);
        break;
      case M3_TEACH:
        learner.teach(afterstates + 2 * i, job.lessons + 2 * i, job.weights);
        break;
      case M3_PREVIEW:
        preview(rules, boards[i], i, job.stride, job.planes);
        break;
    }
  }
}

inline void search(const SearchJob& job) {
  switch (job.engine) {
    case M3_CLASSIC:
      return search_with<PlainRules<ClassicShape>>(job);
    case M3_PLAIN:
      return search_with<PlainRules<AnyShape>>(job);
    case M3_FULL:
      return search_with<FullRules>(job);
  }
}

}  // namespace
}  // namespace match3
