// The rule headers, built for AVX2. The system's come first, to stay as they are.
#include <immintrin.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("popcnt,bmi,bmi2,avx2"))), apply_to = function)
#else
// GCC would gather neighboring words into vectors, which stalls on the stores just before.
#pragma GCC optimize("no-tree-slp-vectorize")
#pragma GCC target("popcnt,bmi,bmi2,avx2")
#endif

#define M3_WORDS 4

#include "vectorenv.h"

#ifdef __clang__
#pragma clang attribute pop
#endif

void match3::run_avx2(const Job& job, bool vectors) {
  if (!vectors || !run_vectors(job)) run_scalar(job);
}
