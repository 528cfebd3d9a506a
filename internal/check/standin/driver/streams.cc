// The driver calls for streams, captures and graphs. Work waits on its stream until that stream is
// synchronized, so a program that forgets to wait sees stale data every time.
#include <utility>

#include "context.h"

namespace standin {
namespace {

// Which captures forbid this thread the calls that might be unsafe.
thread_local CUstreamCaptureMode thread_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;

Status spoil(Capture& capture, const char* call) {
  if (capture.spoiled_by.empty()) capture.spoiled_by = call;
  return {CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
          format("%s is not allowed during a capture", call)};
}

Status spoiled(const Capture& capture) {
  return {CUDA_ERROR_STREAM_CAPTURE_INVALIDATED,
          "the capture was invalidated by " + capture.spoiled_by};
}

Status invalid_stream(CUstream handle) {
  if (handle && handle != CU_STREAM_LEGACY && handle != CU_STREAM_PER_THREAD)
    return invalid_handle("stream");
  return {CUDA_ERROR_NOT_SUPPORTED,
          "the default stream is refused: nothing orders it against a non-blocking stream"};
}

CUresult with_stream(CUstream handle, const std::function<Status(Context&, Stream&)>& call) {
  return with_context([&](Context& context) {
    auto stream = context.find<Stream>(handle);
    return stream ? call(context, *stream) : invalid_stream(handle);
  });
}

Status run_in_order(const std::vector<Work>& all) {
  for (const Work& work : all) {
    if (Status status = work(); status.failed()) return status;
  }
  return {};
}

Status drain(Context& context, Stream& stream) {
  return context.fault = run_in_order(std::exchange(stream.pending, {}));
}

template <class T>
CUresult destroy(const void* handle, const char* kind) {
  return with_context([&](Context& context) {
    if (!context.find<T>(handle)) return invalid_handle(kind);
    context.objects.erase(handle);
    return Status{};
  });
}

}  // namespace

Status refuse_during_capture(Context& context, const char* call) {
  Status status;
  for (auto& [handle, object] : context.objects) {
    auto* stream = dynamic_cast<Stream*>(object.get());
    if (!stream || !stream->capture) continue;
    Capture& capture = *stream->capture;
    bool on_this_thread = capture.thread == std::this_thread::get_id();
    bool own = on_this_thread && capture.mode != CU_STREAM_CAPTURE_MODE_RELAXED;
    bool global = capture.mode == CU_STREAM_CAPTURE_MODE_GLOBAL &&
                  thread_mode == CU_STREAM_CAPTURE_MODE_GLOBAL;
    if (thread_mode != CU_STREAM_CAPTURE_MODE_RELAXED && (own || global))
      status = spoil(capture, call);
  }
  return status;
}

Status submit(Context& context, CUstream handle, Work work) {
  auto stream = context.find<Stream>(handle);
  if (!stream) return invalid_stream(handle);
  if (stream->capture && !stream->capture->spoiled_by.empty()) return spoiled(*stream->capture);
  (stream->capture ? stream->capture->nodes : stream->pending).push_back(std::move(work));
  return {};
}

Status submit_uncaptured(Context& context, CUstream handle, const char* call, Work work) {
  auto stream = context.find<Stream>(handle);
  if (stream && stream->capture) return spoil(*stream->capture, call);
  return submit(context, handle, std::move(work));
}

CUresult finish_stream(CUstream handle) {
  return with_stream(handle, [](Context& context, Stream& stream) {
    return stream.capture ? spoil(*stream.capture, "cuStreamSynchronize") : drain(context, stream);
  });
}

}  // namespace standin

using namespace standin;

CUresult cuStreamCreate(CUstream* handle, unsigned) {
  return with_context([&](Context& context) {
    context.add<Stream>(handle);
    return Status{};
  });
}

CUresult cuStreamSynchronize(CUstream handle) {
  with_driver([] {
    counts.waits++;
    return Status{};
  });
  return finish_stream(handle);
}

CUresult cuStreamDestroy(CUstream handle) {
  return with_stream(handle, [&](Context& context, Stream& stream) {
    if (stream.capture) return spoil(*stream.capture, "cuStreamDestroy");
    drain(context, stream);  // the work still runs, and a later call reports its fault
    context.objects.erase(handle);
    return Status{};
  });
}

CUresult cuStreamBeginCapture(CUstream handle, CUstreamCaptureMode mode) {
  return with_stream(handle, [&](Context&, Stream& stream) -> Status {
    if (stream.capture) return {CUDA_ERROR_ILLEGAL_STATE, "the stream is already capturing"};
    stream.capture.reset(new Capture{{}, mode, std::this_thread::get_id(), {}});
    return {};
  });
}

CUresult cuStreamEndCapture(CUstream handle, CUgraph* graph) {
  *graph = nullptr;
  return with_stream(handle, [&](Context& context, Stream& stream) -> Status {
    std::unique_ptr<Capture> capture = std::move(stream.capture);
    if (!capture) return {CUDA_ERROR_ILLEGAL_STATE, "the stream is not capturing"};
    if (capture->mode != CU_STREAM_CAPTURE_MODE_RELAXED &&
        capture->thread != std::this_thread::get_id()) {
      return {CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD, "the capture was begun on another thread"};
    }
    if (!capture->spoiled_by.empty()) return spoiled(*capture);
    context.add<Graph>(graph).nodes = std::move(capture->nodes);
    return {};
  });
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  std::swap(*mode, thread_mode);
  return CUDA_SUCCESS;
}

CUresult cuGraphCreate(CUgraph* graph, unsigned flags) {
  return with_context([&](Context& context) -> Status {
    if (flags != 0) return {CUDA_ERROR_INVALID_VALUE, "the flags must be 0"};
    context.add<Graph>(graph);
    return {};
  });
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph handle,
                                     unsigned long long flags) {
  return with_context([&](Context& context) -> Status {
    auto graph = context.find<Graph>(handle);
    if (!graph) return invalid_handle("graph");
    if (flags != 0) return {CUDA_ERROR_NOT_SUPPORTED, "graph flags are not modeled"};
    if (Status status = refuse_during_capture(context, "cuGraphInstantiate"); status.failed())
      return status;
    context.add<ExecutableGraph>(executable).nodes = graph->nodes;
    return {};
  });
}

CUresult cuGraphLaunch(CUgraphExec handle, CUstream stream) {
  return with_context([&](Context& context) {
    auto graph = context.find<ExecutableGraph>(handle);
    if (!graph) return invalid_handle("executable graph");
    Status status = submit_uncaptured(context, stream, "cuGraphLaunch",
                                      [graph] { return run_in_order(graph->nodes); });
    if (!status.failed()) counts.graph_launches++;
    return status;
  });
}

CUresult cuGraphDestroy(CUgraph handle) { return destroy<Graph>(handle, "graph"); }

CUresult cuGraphExecDestroy(CUgraphExec handle) {
  return destroy<ExecutableGraph>(handle, "executable graph");
}
