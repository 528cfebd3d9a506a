// The one function that Go calls. doc.go has its rules.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

int m3_run(int32_t kernel, int32_t engine, int32_t variant, int64_t begin, int64_t end,
           const void* args);

#ifdef __cplusplus
}
#endif
