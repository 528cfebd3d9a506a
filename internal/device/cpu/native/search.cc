// The search kernels, built for any processor.
#include "search.h"

bool match3::run_search(const Task& task) { return dispatch<SearchKernels>(task); }
