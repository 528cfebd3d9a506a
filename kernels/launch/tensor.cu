// The CUDA module for cards with bf16 tensor cores, built into tensor.ptx and tensor.fatbin.
#include "../nn/tensor_core.cuh"
#include "jobs.cuh"

namespace match3 {

M3_JOB_KERNEL(tensor_jobs, TensorCore)

}  // namespace match3
