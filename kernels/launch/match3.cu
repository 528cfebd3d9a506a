// The CUDA module for every card. `make kernels` builds it into match3.ptx and match3.fatbin.
#include "../env/arrays.cuh"
#include "../env/env.cuh"
#include "../nn/float_core.cuh"
#include "jobs.cuh"

namespace match3 {

M3_JOB_KERNEL(float_jobs, FloatCore)

}  // namespace match3
