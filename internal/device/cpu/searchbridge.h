// The bridge from Go to the search headers.
#pragma once

#include "bitboards.h"

#ifdef __cplusplus
extern "C" {
#endif

// Mirrored by searchVerb in search.go.
enum m3_search_verb { M3_CHOOSE, M3_ASSESS, M3_TEACH, M3_PREVIEW };

// Works on the boards from `begin` to `end` of a batch. What a verb does not use may be null.
void m3_search(int verb, int engine, int variant, int64_t begin, int64_t end, int64_t moves,
               int64_t stride, const void* level, const void* budget, const void* schedule,
               void* weights, const void* idle, const void* boards, const void* progress,
               void* actions, const void* outcomes, void* afterstates, void* lessons, void* tallies,
               void* planes);

#ifdef __cplusplus
}
#endif
