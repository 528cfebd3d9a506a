// clang-format off
//go:build match3_cuda && cgo
// clang-format on

// Takes the place of -lcuda, so that the program starts where there is no driver. Each driver
// symbol is a jump through a slot that match3_load_driver fills. The empty libcuda.a beside this
// file satisfies the -lcuda that gorgonia.org/cu asks for.
#include <dlfcn.h>
#include <stddef.h>

#define HIDDEN __attribute__((visibility("hidden")))

#if defined(__linux__) && defined(__x86_64__)
#define JUMP_THROUGH(slot) "jmp *" slot "(%rip)"
#elif defined(__linux__) && defined(__aarch64__)
#define JUMP_THROUGH(slot) "adrp x16, " slot "\nldr x16, [x16, :lo12:" slot "]\nbr x16"
#else
#error "the match3_cuda build tag needs linux/amd64 or linux/arm64"
#endif

// These are CUresult values. Including cuda.h would rename the symbols below.
static int succeed(void) { return 0; }
static int not_initialized(void) { return 3; }
static int not_supported(void) { return 801; }

// clang-format off
#define TRAMPOLINE(name, unbound)            \
  HIDDEN void* slot_##name = (void*)unbound; \
  __asm__(".pushsection .text\n"             \
          ".balign 16\n"                     \
          ".globl " #name "\n"               \
          ".hidden " #name "\n"              \
          ".type " #name ", %function\n"     \
          #name ":\n"                        \
          JUMP_THROUGH("slot_" #name) "\n"   \
          ".popsection");
// clang-format on

// gorgonia.org/cu calls cuInit as the program starts, and exits if that fails.
TRAMPOLINE(cuInit, succeed)

#define SYMBOL(name) TRAMPOLINE(name, not_initialized)
#include "symbols.h"
#undef SYMBOL

static void* find(void* driver, const char* name) {
  void* symbol = dlsym(driver, name);
  return symbol ? symbol : (void*)not_supported;
}

// Binds every slot to the driver. Returns NULL, or the loader's reason for failing.
const char* match3_load_driver(int* is_stand_in) {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!driver) return dlerror();
#define SYMBOL(name) slot_##name = find(driver, #name);
  SYMBOL(cuInit)
#include "symbols.h"
#undef SYMBOL
  *is_stand_in = dlsym(driver, "match3_standin_counts") != NULL;
  return NULL;
}
