// The driver calls that load and launch kernels. MATCH3_STANDIN_MODULES lists libraries of
// translated PTX, and loading an image picks the one that was made for it.
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "context.h"
#include "memory.h"
#include "scheduler.h"
#include "settings.h"

namespace standin {
namespace {

constexpr u64 kMaxSharedBytes = 48 << 10;  // without opting in to more

// An image is a fatbin, whose header gives its size, or PTX text.
u64 image_size(const u8* image) {
  constexpr char kFatbinMagic[] = "\x50\xed\x55\xba";
  auto* text = reinterpret_cast<const char*>(image);
  if (strncmp(text, kFatbinMagic, 4) != 0) return strlen(text);
  return load<u16>(image + 6) + load<u64>(image + 8);
}

u64 fnv1a(const u8* bytes, u64 size) {
  u64 hash = 0xcbf29ce484222325;
  for (u64 i = 0; i < size; i++) hash = (hash ^ bytes[i]) * 0x100000001b3;
  return hash;
}

Status find_translation(const u8* image, const Translation*& translation) {
  if (reinterpret_cast<u64>(image) % 8 != 0)
    return {CUDA_ERROR_INVALID_IMAGE, "the image is not aligned to 8 bytes"};
  u64 size = image_size(image), hash = fnv1a(image, size);
  const char* list = getenv("MATCH3_STANDIN_MODULES");
  while (list && *list) {
    std::string path(list, strcspn(list, ":"));
    list += path.size() + (list[path.size()] == ':');
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    translation =
        library ? static_cast<const Translation*>(dlsym(library, "match3_translation")) : nullptr;
    if (!translation) return {CUDA_ERROR_INVALID_IMAGE, dlerror()};
    if (translation->image_size == size && translation->image_hash == hash) return {};
  }
  return {CUDA_ERROR_INVALID_IMAGE,
          "the image is not one whose PTX was translated; is the program older than kernels/?"};
}

Status check_target(const Translation& translation) {
  if (translation.target <= 10 * settings().capability_major + settings().capability_minor)
    return {};
  return {CUDA_ERROR_NO_BINARY_FOR_GPU, format("the image needs sm_%u", translation.target)};
}

Status create_variables(Context& context, const Translation& translation,
                        std::vector<u64>& addresses) {
  for (const DeviceVariable* v = translation.variables; v->name; v++) {
    u64 address;
    u8* host;
    Status status = context.allocate(v->size, v->name, address);
    if (!status.failed()) status = find_global(address, v->size, host);
    if (status.failed()) {
      for (u64 earlier : addresses) context.free(earlier);
      return status;
    }
    memset(host, 0, v->size);
    memcpy(host, v->initial, v->initial_size);
    addresses.push_back(address);
  }
  return {};
}

bool fits(Dim3 size, Dim3 limit) {
  return size.x && size.y && size.z && size.x <= limit.x && size.y <= limit.y && size.z <= limit.z;
}

Status check_launch(const Kernel& kernel, Dim3 grid, Dim3 block, u64 shared_bytes) {
  for (const SharedVariable* v = kernel.shared; v->name; v++) shared_bytes += v->size;
  Dim3 required = kernel.required_block;
  std::string reason;
  if (!fits(grid, {0x7fffffff, 65535, 65535})) {
    reason = "the grid is outside the limit of 2147483647 x 65535 x 65535 blocks";
  } else if (!fits(block, {1024, 1024, 64}) || block.count() > kMaxBlockThreads) {
    reason = "the block is outside the limit of 1024 x 1024 x 64, and 1024 threads in all";
  } else if (kernel.max_threads && block.count() > kernel.max_threads) {
    reason = format("the block is over the launch bound of %u threads", kernel.max_threads);
  } else if (required.x && !(fits(block, required) && fits(required, block))) {
    reason =
        format("the block is not the required %u x %u x %u", required.x, required.y, required.z);
  } else if (shared_bytes > kMaxSharedBytes) {
    reason = format("%lu bytes of shared memory are over the limit of %lu", shared_bytes,
                    kMaxSharedBytes);
  } else {
    return {};
  }
  return {CUDA_ERROR_INVALID_VALUE, reason};
}

std::vector<u8> copy_arguments(const Kernel& kernel, void** arguments) {
  std::vector<u8> bytes;
  for (const Parameter* p = kernel.parameters; p->size; p++) {
    bytes.resize(p->offset + p->size);
    memcpy(&bytes[p->offset], *arguments++, p->size);
  }
  return bytes;
}

Status prepare_launch(Context& context, const CUDA_KERNEL_NODE_PARAMS& params, Work& launch) {
  auto function = context.find<Function>(params.func);
  if (!function) return invalid_handle("function");
  const Kernel& kernel = *function->kernel;
  if (params.extra || (!params.kernelParams && kernel.parameters->size)) {
    return {CUDA_ERROR_INVALID_VALUE, "the arguments must come as kernelParams"};
  }
  Dim3 grid{params.gridDimX, params.gridDimY, params.gridDimZ};
  Dim3 block{params.blockDimX, params.blockDimY, params.blockDimZ};
  if (Status status = check_launch(kernel, grid, block, params.sharedMemBytes); status.failed())
    return status;
  launch = [function, grid, block,
            bytes = copy_arguments(kernel, params.kernelParams)]() -> Status {
    if (!function->module->loaded) {
      return {CUDA_ERROR_LAUNCH_FAILED,
              format("the module of %s was unloaded before it ran", function->kernel->name)};
    }
    counts.kernel_launches++;
    return run_kernel(*function->kernel, grid, block, bytes.data(),
                      function->module->variables.data());
  };
  return {};
}

}  // namespace
}  // namespace standin

using namespace standin;

CUresult cuModuleLoadData(CUmodule* handle, const void* image) {
  return with_context([&](Context& context) {
    const Translation* translation = nullptr;
    std::vector<u64> variables;
    Status status = refuse_during_capture(context, "cuModuleLoadData");
    if (!status.failed()) status = find_translation(static_cast<const u8*>(image), translation);
    if (!status.failed()) status = check_target(*translation);
    if (!status.failed()) status = create_variables(context, *translation, variables);
    if (status.failed()) return status;
    Module& module = context.add<Module>(handle);
    module.translation = translation;
    module.variables = variables;
    return status;
  });
}

CUresult cuModuleUnload(CUmodule handle) {
  return with_context([&](Context& context) {
    auto module = context.find<Module>(handle);
    if (!module) return invalid_handle("module");
    if (Status status = refuse_during_capture(context, "cuModuleUnload"); status.failed())
      return status;
    module->loaded = false;
    for (u64 address : module->variables) context.free(address);
    for (auto at = context.objects.begin(); at != context.objects.end();) {
      auto* function = dynamic_cast<Function*>(at->second.get());
      bool goes = at->first == handle || (function && function->module == module);
      at = goes ? context.objects.erase(at) : std::next(at);
    }
    return Status{};
  });
}

CUresult cuModuleGetFunction(CUfunction* handle, CUmodule module_handle, const char* name) {
  return with_context([&](Context& context) -> Status {
    auto module = context.find<Module>(module_handle);
    if (!module) return invalid_handle("module");
    for (const Kernel* kernel = module->translation->kernels; kernel->name; kernel++) {
      if (strcmp(kernel->name, name) != 0) continue;
      Function& function = context.add<Function>(handle);
      function.module = module;
      function.kernel = kernel;
      return {};
    }
    return {CUDA_ERROR_NOT_FOUND, "the module has no such kernel"};
  });
}

// Nodes run in the order that they were added, so each must depend on the one before it.
CUresult cuGraphAddKernelNode(CUgraphNode* node, CUgraph handle, const CUgraphNode* dependencies,
                              size_t dependency_count, const CUDA_KERNEL_NODE_PARAMS* params) {
  return with_context([&](Context& context) -> Status {
    auto graph = context.find<Graph>(handle);
    if (!graph) return invalid_handle("graph");
    const bool follows_last = graph->nodes.empty()
                                  ? dependency_count == 0
                                  : dependency_count == 1 && *dependencies == graph->last_node();
    if (!follows_last) {
      return {CUDA_ERROR_NOT_SUPPORTED, "a node must depend on the one before it, and no other"};
    }
    Work launch;
    if (Status status = prepare_launch(context, *params, launch); status.failed()) return status;
    graph->nodes.push_back(std::move(launch));
    *node = graph->last_node();
    return {};
  });
}
