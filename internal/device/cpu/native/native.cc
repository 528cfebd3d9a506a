#include "native.h"

#include "task.h"

int m3_run(int32_t kernel, int32_t engine, int32_t variant, int64_t begin, int64_t end,
           const void* args) {
  using namespace match3;
  const Task task = {KernelKind(kernel), EngineKind(engine), Variant(variant), {begin, end}, args};
#ifdef __x86_64__
  if (task.variant == Variant::kAVX512 && run_vectors_avx512(task)) return true;
  if (task.variant == Variant::kAVX2 && run_vectors_avx2(task)) return true;
  if (task.variant != Variant::kPortable) {
    return run_env_avx2(task) || run_search_avx2(task) || run_unpack_avx2(task) || run_arrays(task);
  }
#endif
  return run_env(task) || run_search(task) || run_unpack(task) || run_arrays(task);
}
