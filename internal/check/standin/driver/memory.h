// Device memory as the driver sees it. kernel.h has the kernels' view, and the form of an address.
#pragma once

#include "kernel.h"
#include "status.h"

namespace standin {

// Returns the address of new, poisoned global memory, or zero if the host has none.
u64 allocate_global(u64 size, const char* name);

void free_global(u64 address);

// Finds the host memory for a copy or a memset.
Status find_global(u64 address, u64 size, u8*& host);

// A kernel's shared variables, which exist while this does.
class SharedMemory {
 public:
  explicit SharedMemory(const Kernel& kernel);
  ~SharedMemory();

  // Readies the variables for a new block.
  void poison();

 private:
  const SharedVariable* variables_;
};

}  // namespace standin
