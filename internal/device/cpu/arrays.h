// The bridge from Go to kernels/env/arrays.h. Each function works on the boards from `begin` to
// `end`.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

void m3_accept(int64_t end, int action_count, void* actions, void* call);

void m3_conclude(int engine, int64_t begin, int64_t end, int64_t batch, int max_illegal,
                 const void* level, const void* series, void* boards, void* progress,
                 void* outcomes, void* streaks, void* call);

void m3_deliver(int engine, int variant, int compact, int64_t begin, int64_t end, const void* level,
                const void* boards, const void* outcomes, const void* call);

#ifdef __cplusplus
}
#endif
