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

#define M3_HAS_AVX2
#define M3_WORDS 4

#include "env.h"
#include "vectorenv.h"

#ifdef __clang__
#pragma clang attribute pop
#endif

bool match3::run_env_avx2(const Task& task) { return dispatch<EnvKernels>(task); }

bool match3::run_vectors_avx2(const Task& task) { return run_vectors(task); }
