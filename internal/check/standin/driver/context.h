// A device's primary context, what it owns, and the checks that every driver call passes.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "kernel.h"
#include "status.h"

namespace standin {

// Something that the GPU does later: a launch, a copy or a memset.
using Work = std::function<Status()>;

// A handle is the address of one of these.
struct Object {
  virtual ~Object() = default;
};

struct Module : Object {
  const Translation* translation;
  std::vector<u64> variables;
  bool loaded = true;
};

struct Function : Object {
  std::shared_ptr<Module> module;
  const Kernel* kernel;
};

struct Graph : Object {
  std::vector<Work> nodes;

  // A node's handle is never followed, so it only has to differ from the others.
  CUgraphNode last_node() { return CUgraphNode(reinterpret_cast<u64>(this) + nodes.size()); }
};

struct ExecutableGraph : Object {
  std::vector<Work> nodes;
};

struct Capture {
  std::vector<Work> nodes;
  CUstreamCaptureMode mode;
  std::thread::id thread;
  std::string spoiled_by;  // the call that invalidated it, if any
};

struct Stream : Object {
  std::vector<Work> pending;
  std::unique_ptr<Capture> capture;
};

struct Context {
  int retained = 0;
  Status fault;                    // sticky until the last release
  std::map<u64, u64> allocations;  // size by address
  u64 allocated = 0;
  std::map<u64, u64> pinned;  // registered host memory: size by address
  std::map<const void*, std::shared_ptr<Object>> objects;

  // Makes an object and its handle.
  template <class T, class Handle>
  T& add(Handle* handle) {
    auto object = std::make_shared<T>();
    objects[object.get()] = object;
    *handle = reinterpret_cast<Handle>(object.get());
    return *object;
  }

  // Null unless the handle is a live T of this context.
  template <class T>
  std::shared_ptr<T> find(const void* handle) const {
    auto found = objects.find(handle);
    return found == objects.end() ? nullptr : std::dynamic_pointer_cast<T>(found->second);
  }

  Status allocate(u64 size, const char* name, u64& address);
  Status free(u64 address);
};

// Mirrored by standin.Counters in Go.
struct Counts {
  s64 copies, pinned_copies, kernel_launches, graph_launches, live_objects, waits;
  WorkDone work;
};

extern Counts counts;

Status invalid_handle(const char* kind);

// Runs a driver call under the driver's lock, once cuInit has succeeded.
CUresult with_driver(const std::function<Status()>& call);

// Likewise, in the calling thread's context, unless a fault has ruined it.
CUresult with_context(const std::function<Status(Context&)>& call);

// Refuses a call that cannot be captured, and invalidates the captures that forbid it.
Status refuse_during_capture(Context& context, const char* call);

// Does the work of cuStreamSynchronize, without counting a wait.
CUresult finish_stream(CUstream stream);

// Queues work on a stream, or adds it to the stream's capture.
Status submit(Context& context, CUstream stream, Work work);

// Likewise, for a call that the stand-in does not let into a graph.
Status submit_uncaptured(Context& context, CUstream stream, const char* call, Work work);

}  // namespace standin
