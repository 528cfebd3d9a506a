// Calls the driver in ways that internal/device/gpu/cuda cannot. Usage: misuse SCENARIO
// right|wrong. It prints the first error and exits with 1, or exits with 0.
#include <cuda.h>
#include <pthread.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

bool wrong;
CUcontext context;
CUstream stream;
CUdeviceptr memory;  // 8 bytes
CUgraph graph;

void check(CUresult code) {
  if (code == CUDA_SUCCESS) return;
  const char *name, *text;
  cuGetErrorName(code, &name);
  cuGetErrorString(code, &text);
  printf("%s (%s)\n", text, name);
  exit(1);
}

void on_another_thread(void (*body)()) {
  auto start = [](void* body) -> void* {
    reinterpret_cast<void (*)()>(body)();
    return nullptr;
  };
  pthread_t thread;
  pthread_create(&thread, nullptr, start, reinterpret_cast<void*>(body));
  pthread_join(thread, nullptr);
}

void allocate() { check(cuMemAlloc(&memory, 8)); }
void begin() { check(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)); }
void end() { check(cuStreamEndCapture(stream, &graph)); }

void allocate_in_context() {
  check(cuCtxPushCurrent(context));
  allocate();
}

// Makes a call inside a capture if wrong, and after it if not.
void around_capture(void (*call)()) {
  begin();
  if (wrong) call();
  end();
  if (!wrong) call();
}

const struct {
  const char* name;
  void (*run)();
} scenarios[] = {
    {"no-context",
     [] {
       if (wrong) check(cuCtxPopCurrent(nullptr));
       allocate();
     }},
    {"other-thread", [] { on_another_thread(wrong ? allocate : allocate_in_context); }},
    {"released-context",
     [] {
       if (wrong) check(cuDevicePrimaryCtxRelease(0));
       allocate();
     }},
    {"other-context",
     [] {
       check(cuDevicePrimaryCtxRetain(&context, wrong ? 1 : 0));
       check(cuCtxPushCurrent(context));
       check(cuStreamSynchronize(stream));
     }},
    {"default-stream", [] { check(cuMemsetD8Async(memory, 0, 8, wrong ? nullptr : stream)); }},
    {"capture-alloc", [] { around_capture(allocate); }},
    {"capture-free", [] { around_capture([] { check(cuMemFree(memory)); }); }},
    {"capture-sync", [] { around_capture([] { check(cuStreamSynchronize(stream)); }); }},
    {"capture-copy",
     [] { around_capture([] { check(cuMemcpyHtoDAsync(memory, "", 1, stream)); }); }},
    {"capture-twice", [] { around_capture(begin); }},
    {"capture-spoiled", [] { around_capture([] { cuStreamSynchronize(stream); }); }},
    {"capture-global",
     [] {
       auto mode = wrong ? CU_STREAM_CAPTURE_MODE_GLOBAL : CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
       check(cuStreamBeginCapture(stream, mode));
       on_another_thread(allocate_in_context);
       end();
     }},
    {"capture-strict",
     [] {
       auto mode = wrong ? CU_STREAM_CAPTURE_MODE_GLOBAL : CU_STREAM_CAPTURE_MODE_RELAXED;
       begin();
       check(cuThreadExchangeStreamCaptureMode(&mode));
       check(cuMemFree(memory));
       end();
     }},
    {"capture-moves",
     [] {
       auto mode = wrong ? CU_STREAM_CAPTURE_MODE_THREAD_LOCAL : CU_STREAM_CAPTURE_MODE_RELAXED;
       check(cuStreamBeginCapture(stream, mode));
       on_another_thread([] {
         check(cuCtxPushCurrent(context));
         end();
       });
     }},
    {"free-twice",
     [] {
       check(cuMemFree(memory));
       if (wrong) check(cuMemFree(memory));
     }},
    {"free-early",
     [] {
       check(cuMemsetD8Async(memory, 0, 8, stream));
       if (wrong) check(cuMemFree(memory));
       check(cuStreamSynchronize(stream));
     }},
    {"read-early",
     [] {
       char host = 0;
       check(cuMemsetD8Async(memory, 7, 8, stream));
       check(cuMemcpyDtoHAsync(&host, memory, 1, stream));
       if (!wrong) check(cuStreamSynchronize(stream));
       if (host == 7) return;
       puts("the copy has not happened");
       exit(1);
     }},
    {"host-overflow",
     [] {
       check(cuMemcpyDtoHAsync(malloc(wrong ? 7 : 8), memory, 8, stream));
       check(cuStreamSynchronize(stream));
     }},
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  wrong = strcmp(argv[2], "wrong") == 0;
  check(cuInit(0));
  check(cuDevicePrimaryCtxRetain(&context, 0));
  allocate_in_context();
  check(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  for (const auto& scenario : scenarios) {
    if (strcmp(scenario.name, argv[1]) != 0) continue;
    scenario.run();
    return 0;
  }
  return 2;
}
