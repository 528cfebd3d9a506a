// The driver calls that allocate, pin, clear and copy memory.
#include <algorithm>
#include <cstring>

#include "context.h"
#include "memory.h"
#include "settings.h"

namespace standin {
namespace {

// Looks the memory up when the work runs, because it may have been freed by then.
Work on_global(u64 address, u64 size, std::function<void(u8*)> action) {
  return [=]() -> Status {
    u8* host;
    Status status = find_global(address, size, host);
    if (status.failed()) return {CUDA_ERROR_ILLEGAL_ADDRESS, status.reason};
    action(host);
    return {};
  };
}

Status check_range(u64 address, u64 size) {
  u8* host;
  return find_global(address, size, host);
}

// Counts the bytes of a stretch of host memory that are registered.
u64 pinned_bytes(const Context& context, u64 begin, u64 end) {
  u64 bytes = 0;
  for (auto [at, size] : context.pinned)
    bytes += std::clamp(at + size, begin, end) - std::clamp(at, begin, end);
  return bytes;
}

// A real driver may touch pageable host memory as late as the next synchronize. This one does.
CUresult copy_later(const char* call, u64 address, const void* host, u64 size, CUstream stream,
                    std::function<void(u8*)> copy) {
  return with_context([&](Context& context) {
    Status status = check_range(address, size);
    u64 pinned = pinned_bytes(context, u64(host), u64(host) + size);
    if (pinned && pinned < size)
      status = {CUDA_ERROR_INVALID_VALUE, "only part of the host memory is registered"};
    if (!status.failed())
      status = submit_uncaptured(context, stream, call, on_global(address, size, copy));
    if (status.failed()) return status;
    counts.copies++;
    counts.pinned_copies += pinned > 0;
    return status;
  });
}

}  // namespace
}  // namespace standin

using namespace standin;

CUresult cuMemGetInfo(size_t* free, size_t* total) {
  return with_context([&](Context& context) {
    *total = settings().memory;
    *free = *total - context.allocated;
    return Status{};
  });
}

CUresult cuMemAlloc(CUdeviceptr* pointer, size_t size) {
  return with_context([&](Context& context) -> Status {
    if (size == 0) return {CUDA_ERROR_INVALID_VALUE, "cannot allocate zero bytes"};
    u64 address = 0;
    Status status = refuse_during_capture(context, "cuMemAlloc");
    if (!status.failed()) status = context.allocate(size, "an allocation", address);
    *pointer = address;
    return status;
  });
}

// A real driver may wait for queued work first, but does not promise to.
CUresult cuMemFree(CUdeviceptr pointer) {
  return with_context([&](Context& context) {
    Status status = refuse_during_capture(context, "cuMemFree");
    return status.failed() ? status : context.free(pointer);
  });
}

// Some systems can register only whole pages, so the stand-in asks for those.
CUresult cuMemHostRegister(void* host, size_t size, unsigned flags) {
  return with_context([&](Context& context) -> Status {
    constexpr u64 kPageBytes = 4096;
    if (size == 0 || (u64(host) | size) % kPageBytes != 0 || flags != 0)
      return {CUDA_ERROR_INVALID_VALUE, "only whole pages can be registered, with no flags"};
    if (pinned_bytes(context, u64(host), u64(host) + size))
      return {CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED, "some of the pages are registered"};
    Status status = refuse_during_capture(context, "cuMemHostRegister");
    if (!status.failed()) context.pinned[u64(host)] = size;
    return status;
  });
}

CUresult cuMemHostUnregister(void* host) {
  return with_context([&](Context& context) -> Status {
    Status status = refuse_during_capture(context, "cuMemHostUnregister");
    if (status.failed() || context.pinned.erase(u64(host))) return status;
    return {CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED, "the memory is not registered"};
  });
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t size, CUstream stream) {
  return with_context([&](Context& context) {
    if (Status status = check_range(to, size); status.failed()) return status;
    return submit(context, stream,
                  on_global(to, size, [=](u8* device) { memset(device, value, size); }));
  });
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t size, CUstream stream) {
  return copy_later("cuMemcpyHtoDAsync", to, from, size, stream,
                    [=](u8* device) { memcpy(device, from, size); });
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t size, CUstream stream) {
  return copy_later("cuMemcpyDtoHAsync", from, to, size, stream,
                    [=](u8* device) { memcpy(to, device, size); });
}
