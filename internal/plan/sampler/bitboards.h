// The bridge from Go to the rule headers. sampler.go documents the two calls.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  int64_t worth, over;
} m3_played;

m3_played m3_sample_play(int engine, const void* level, void* board, int move, int action,
                         uint64_t seed, uint64_t index);
int m3_sample_rate(int engine, const void* level, const void* board, int move, void* choices);

#ifdef __cplusplus
}
#endif
