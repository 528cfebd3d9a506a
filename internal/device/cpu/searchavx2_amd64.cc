#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("popcnt,bmi,bmi2,avx2"))), apply_to = function)
#else
#pragma GCC optimize("no-tree-slp-vectorize")
#pragma GCC target("popcnt,bmi,bmi2,avx2")
#endif

#include "searchjob.h"

#ifdef __clang__
#pragma clang attribute pop
#endif

void match3::search_avx2(const SearchJob& job) { search(job); }
