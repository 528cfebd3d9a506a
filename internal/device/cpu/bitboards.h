// The bridge from Go to the rule headers.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Mirrored by envVerb in env.go.
enum m3_verb { M3_RESET, M3_STEP, M3_SUGGEST, M3_PLAY, M3_MASK, M3_OBSERVE, M3_ENCODE };

// Mirrored by packed.Engine.
enum m3_engine { M3_CLASSIC, M3_PLAIN, M3_FULL };

// Mirrored by envVariant in env.go. The last three need x86-64's POPCNT, BMI2 and AVX2.
enum m3_variant { M3_PORTABLE, M3_SCALAR, M3_AVX2, M3_AVX512 };

// Runs one operation on the boards from `begin` to `end` of a batch. The pointers are separate
// arguments because cgo allows no Go pointers inside a struct.
void m3_run(int verb, int engine, int variant, int policy, int64_t begin, int64_t end,
            int64_t batch, const void* level, const void* series, void* boards, void* progress,
            void* actions, void* outcomes, void* after, void* output);

#ifdef __cplusplus
}
#endif
