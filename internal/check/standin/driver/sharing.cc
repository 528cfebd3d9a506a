// The driver calls for memory and a context that are shared with another library.
#include <cstring>

#include "context.h"
#include "memory.h"

using namespace standin;

CUresult cuCtxSynchronize() {
  std::vector<CUstream> streams;
  CUresult result = with_context([&](Context& context) {
    counts.waits++;
    for (auto& [handle, object] : context.objects) {
      if (context.find<Stream>(handle)) streams.push_back(CUstream(handle));
    }
    return Status{};
  });
  for (CUstream stream : streams) {
    // A stream that another thread has destroyed meanwhile has finished its work.
    CUresult waited = result == CUDA_SUCCESS ? finish_stream(stream) : result;
    if (waited != CUDA_ERROR_INVALID_HANDLE) result = waited;
  }
  return result;
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  // The memory is looked up again when the work runs, because it may have been freed by then.
  auto copy = [=](bool for_real) {
    u8 *target, *source;
    Status status = find_global(to, size, target);
    if (!status.failed()) status = find_global(from, size, source);
    if (!status.failed() && for_real) memmove(target, source, size);
    return status;
  };
  return with_context([&](Context& context) {
    if (Status status = copy(false); status.failed()) return status;
    return submit_uncaptured(context, stream, "cuMemcpyDtoDAsync", [=] { return copy(true); });
  });
}
