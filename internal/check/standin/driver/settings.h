// What the stand-in pretends to be, from the MATCH3_STANDIN_ variables in the environment.
#pragma once

#include "status.h"
#include "types.h"

namespace standin {

struct Settings {
  u64 driver_version = 12090;
  u64 capability_major = 9, capability_minor = 0;
  u64 devices = 1;
  u64 multiprocessors = 4;
  u64 memory = u64(8) << 30;
  u64 seed = 1;
  u64 faulty_tensor_cores = 0;
  Status status;  // failed if a variable could not be read
};

// Reads the environment on the first call.
const Settings& settings();

}  // namespace standin
