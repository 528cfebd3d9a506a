// A CUresult with the stand-in's reason for it.
#pragma once

#include <cuda.h>

#include <string>

namespace standin {

struct Status {
  CUresult code = CUDA_SUCCESS;
  std::string reason;

  bool failed() const { return code != CUDA_SUCCESS; }
};

[[gnu::format(printf, 1, 2)]] std::string format(const char* pattern, ...);

// Returns the code, and keeps the reason for this thread's cuGetErrorString.
CUresult report(const Status& status);

}  // namespace standin
