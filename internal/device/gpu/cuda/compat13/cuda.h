// Lets gorgonia.org/cu v0.9.6 compile against CUDA 13 headers, which changed five signatures that
// it uses. Put this folder before the toolkit's in CGO_CFLAGS. With CUDA 12 headers it changes
// nothing.
#include_next <cuda.h>

#if CUDA_VERSION >= 13000 && !defined(MATCH3_COMPAT13)
#define MATCH3_COMPAT13
#undef cuCtxCreate
#undef cuMemAdvise
#undef cuMemPrefetchAsync
#undef cuGraphAddDependencies
#undef cuGraphGetEdges
#define cuCtxCreate cuCtxCreate_v2
CUresult cuCtxCreate_v2(CUcontext*, unsigned, CUdevice);
CUresult cuMemAdvise(CUdeviceptr, size_t, CUmem_advise, CUdevice);
CUresult cuMemPrefetchAsync(CUdeviceptr, size_t, CUdevice, CUstream);
CUresult cuGraphAddDependencies(CUgraph, const CUgraphNode*, const CUgraphNode*, size_t);
CUresult cuGraphGetEdges(CUgraph, CUgraphNode*, CUgraphNode*, size_t*);
#endif
