// The env's kernels, built for any processor.
#include "env.h"

bool match3::run_env(const Task& task) { return dispatch<EnvKernels>(task); }
