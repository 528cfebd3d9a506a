// The driver calls for devices and contexts.
#include "context.h"

#include <cstdio>

#include "memory.h"
#include "profile.h"
#include "settings.h"

namespace standin {

Counts counts;

namespace {

std::mutex driver_lock;
bool initialized;
// Never destroyed: other threads may still be in the driver when the program exits.
auto& contexts = *new std::vector<Context>;
thread_local std::vector<Context*> context_stack;

CUresult with_device(CUdevice device, const std::function<Status(Context&)>& call) {
  return with_driver([&]() -> Status {
    if (device < 0 || size_t(device) >= contexts.size()) {
      return {CUDA_ERROR_INVALID_DEVICE, format("there is no device %d", device)};
    }
    return call(contexts[device]);
  });
}

Status no_context() { return {CUDA_ERROR_INVALID_CONTEXT, "no context is current on this thread"}; }

}  // namespace

Status Context::allocate(u64 size, const char* name, u64& address) {
  if (size > settings().memory - allocated || !(address = allocate_global(size, name))) {
    return {CUDA_ERROR_OUT_OF_MEMORY, "out of memory"};
  }
  allocations[address] = size;
  allocated += size;
  return {};
}

Status Context::free(u64 address) {
  auto found = allocations.find(address);
  if (found == allocations.end()) {
    return {CUDA_ERROR_INVALID_VALUE,
            format("%#lx is not the start of a live allocation", address)};
  }
  free_global(address);
  allocated -= found->second;
  allocations.erase(found);
  return {};
}

Status invalid_handle(const char* kind) {
  return {CUDA_ERROR_INVALID_HANDLE,
          format("the handle is not a live %s of the current context", kind)};
}

CUresult with_driver(const std::function<Status()>& call) {
  std::lock_guard lock(driver_lock);
  return report(initialized ? call()
                            : Status{CUDA_ERROR_NOT_INITIALIZED, "cuInit has not succeeded"});
}

CUresult with_context(const std::function<Status(Context&)>& call) {
  return with_driver([&]() -> Status {
    if (context_stack.empty()) return no_context();
    Context& context = *context_stack.back();
    if (!context.retained)
      return {CUDA_ERROR_CONTEXT_IS_DESTROYED, "the current context has been released"};
    return context.fault.failed() ? context.fault : call(context);
  });
}

}  // namespace standin

using namespace standin;

// No real driver has this symbol, so it also tells Go that this is the stand-in.
extern "C" void match3_standin_counts(Counts* out) {
  std::lock_guard lock(driver_lock);
  *out = counts;
  out->work = work_done;
  for (const Context& c : contexts)
    out->live_objects += c.allocations.size() + c.pinned.size() + c.objects.size();
}

extern "C" void match3_standin_start_profile(int skip_repeats) {
  std::lock_guard lock(driver_lock);
  profile.start(skip_repeats);
}

extern "C" const char* match3_standin_stop_profile() {
  std::lock_guard lock(driver_lock);
  return profile.stop();
}

CUresult cuDriverGetVersion(int* version) {
  *version = settings().driver_version;
  return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) {
  std::lock_guard lock(driver_lock);
  if (flags != 0) return report({CUDA_ERROR_INVALID_VALUE, "cuInit takes no flags"});
  if (settings().status.failed()) return report(settings().status);
  if (settings().devices == 0) return report({CUDA_ERROR_NO_DEVICE, "there is no device"});
  contexts.resize(settings().devices);
  initialized = true;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
  return with_driver([&] {
    *count = contexts.size();
    return Status{};
  });
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return with_device(ordinal, [&](Context&) {
    *device = ordinal;
    return Status{};
  });
}

CUresult cuDeviceGetName(char* name, int size, CUdevice device) {
  return with_device(device, [&](Context&) {
    snprintf(name, size, "CUDA stand-in on the CPU (not a GPU)");
    return Status{};
  });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return with_device(device, [&](Context&) -> Status {
    switch (attribute) {
      case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
        *value = settings().capability_major;
        return {};
      case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
        *value = settings().capability_minor;
        return {};
      case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
        *value = settings().multiprocessors;
        return {};
      default:
        return {CUDA_ERROR_NOT_SUPPORTED, format("device attribute %d is not modeled", attribute)};
    }
  });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* handle, CUdevice device) {
  return with_device(device, [&](Context& context) {
    context.retained++;
    *handle = reinterpret_cast<CUcontext>(&context);
    return Status{};
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return with_device(device, [&](Context& context) -> Status {
    if (!context.retained)
      return {CUDA_ERROR_INVALID_CONTEXT, "the primary context is not retained"};
    if (--context.retained > 0) return {};
    for (auto [address, size] : context.allocations) free_global(address);
    context = {};
    return {};
  });
}

CUresult cuCtxPushCurrent(CUcontext handle) {
  return with_driver([&]() -> Status {
    for (Context& context : contexts) {
      if (handle != reinterpret_cast<CUcontext>(&context) || !context.retained) continue;
      context_stack.push_back(&context);
      return {};
    }
    return {CUDA_ERROR_INVALID_CONTEXT, "the handle is not a retained context"};
  });
}

CUresult cuCtxPopCurrent(CUcontext* handle) {
  return with_driver([&]() -> Status {
    if (context_stack.empty()) return no_context();
    if (handle) *handle = reinterpret_cast<CUcontext>(context_stack.back());
    context_stack.pop_back();
    return {};
  });
}

CUresult cuPointerGetAttribute(void* data, CUpointer_attribute attribute, CUdeviceptr pointer) {
  return with_driver([&]() -> Status {
    if (attribute != CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL) {
      return {CUDA_ERROR_NOT_SUPPORTED, "the stand-in knows only a pointer's device"};
    }
    for (size_t device = 0; device < contexts.size(); device++) {
      for (auto [address, size] : contexts[device].allocations) {
        if (pointer - address >= size) continue;
        *static_cast<int*>(data) = device;
        return {};
      }
    }
    return {CUDA_ERROR_INVALID_VALUE, "the pointer is in no allocation"};
  });
}
