// The rule headers, built for AVX-512. The system's come first, to stay as they are.
#include <immintrin.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(                                                           \
    __attribute__((target("popcnt,bmi,bmi2,avx2,avx512f,avx512dq,avx512bw,avx512vl"))), \
    apply_to = function)
#else
// GCC would gather neighboring words into vectors, which stalls on the stores just before.
#pragma GCC optimize("no-tree-slp-vectorize")
#pragma GCC target("popcnt,bmi,bmi2,avx2,avx512f,avx512dq,avx512bw,avx512vl")
#endif

#define M3_WORDS 8

#include "vectorenv.h"

#ifdef __clang__
#pragma clang attribute pop
#endif

bool match3::run_vectors_avx512(const Task& task) { return run_vectors(task); }
