// Observations, masks and networks' inputs, built for any processor.
#include "unpack.h"

bool match3::run_unpack(const Task& task) { return dispatch<UnpackKernels>(task); }
