#include "fiber.h"

#include <sys/mman.h>

#include <cstdio>
#include <cstdlib>

// Saves the registers that a call must keep, and the stack pointer in *save; then restores the
// same from `to`. swapcontext would add a system call to every switch.
extern "C" void standin_switch_stack(void** save, void* to);
asm(R"(
  .pushsection .text
  .globl standin_switch_stack
  .hidden standin_switch_stack
standin_switch_stack:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  pop %rax
  jmp *%rax
  .popsection
)");

namespace standin {
namespace {

constexpr size_t kPage = 4096, kStackSize = 256 << 10;
constexpr int kSavedRegisters = 6;

Fiber* resumed;
void* resumer_saved;

char* map_stack() {
  void* memory =
      mmap(nullptr, kStackSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED || mprotect(memory, kPage, PROT_NONE) != 0) {
    perror("stand-in: cannot map a fiber's stack");
    abort();
  }
  return static_cast<char*>(memory);
}

}  // namespace

void Fiber::reset(void (*body)()) {
  if (!stack_) {
    // Staggered, or the tops of all stacks would compete for the same cache sets.
    static size_t stacks_made;
    stack_ = map_stack();
    top_ = stack_ + kStackSize - stacks_made++ * 448 % (8 * kPage);
  }
  body_ = body;
  // The frame that standin_switch_stack pops, under the null return address of start.
  void** frame = reinterpret_cast<void**>(top_) - (kSavedRegisters + 2);
  frame[kSavedRegisters] = reinterpret_cast<void*>(start);
  frame[kSavedRegisters + 1] = nullptr;
  saved_ = frame;
}

void Fiber::start() {
  resumed->body_();
  abort();
}

void Fiber::resume() {
  resumed = this;
  standin_switch_stack(&resumer_saved, saved_);
}

void Fiber::suspend() { standin_switch_stack(&saved_, resumer_saved); }

}  // namespace standin
