#include "status.h"

#include <cstdarg>
#include <cstdio>
#include <mutex>
#include <set>

namespace standin {
namespace {

thread_local CUresult last_code;
thread_local const char* last_reason;

const char* name_of(CUresult code) {
#define NAME(code) \
  case code:       \
    return #code
  switch (code) {
    NAME(CUDA_SUCCESS);
    NAME(CUDA_ERROR_INVALID_VALUE);
    NAME(CUDA_ERROR_OUT_OF_MEMORY);
    NAME(CUDA_ERROR_NOT_INITIALIZED);
    NAME(CUDA_ERROR_NO_DEVICE);
    NAME(CUDA_ERROR_INVALID_DEVICE);
    NAME(CUDA_ERROR_INVALID_IMAGE);
    NAME(CUDA_ERROR_INVALID_CONTEXT);
    NAME(CUDA_ERROR_NO_BINARY_FOR_GPU);
    NAME(CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
    NAME(CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
    NAME(CUDA_ERROR_INVALID_HANDLE);
    NAME(CUDA_ERROR_ILLEGAL_STATE);
    NAME(CUDA_ERROR_NOT_FOUND);
    NAME(CUDA_ERROR_ILLEGAL_ADDRESS);
    NAME(CUDA_ERROR_CONTEXT_IS_DESTROYED);
    NAME(CUDA_ERROR_MISALIGNED_ADDRESS);
    NAME(CUDA_ERROR_LAUNCH_FAILED);
    NAME(CUDA_ERROR_NOT_SUPPORTED);
    NAME(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    NAME(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    NAME(CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD);
    default:
      return nullptr;
  }
#undef NAME
}

}  // namespace

std::string format(const char* pattern, ...) {
  char text[1024];
  va_list args;
  va_start(args, pattern);
  vsnprintf(text, sizeof text, pattern, args);
  va_end(args);
  return text;
}

CUresult report(const Status& status) {
  if (!status.failed()) return CUDA_SUCCESS;
  // A real driver's error strings last for good, so these do too.
  static std::mutex mutex;
  static auto& reasons = *new std::set<std::string>;
  std::lock_guard lock(mutex);
  last_reason = reasons.insert("stand-in: " + status.reason).first->c_str();
  return last_code = status.code;
}

}  // namespace standin

CUresult cuGetErrorName(CUresult code, const char** name) {
  *name = standin::name_of(code);
  return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult code, const char** text) {
  if (code == standin::last_code && standin::last_reason) {
    *text = standin::last_reason;
    return CUDA_SUCCESS;
  }
  if (code == CUDA_ERROR_NOT_SUPPORTED) {  // from the trampoline, for a symbol that is not here
    *text = "stand-in: this driver call is not modeled";
    return CUDA_SUCCESS;
  }
  return cuGetErrorName(code, text);
}
