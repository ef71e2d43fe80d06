// NVIDIA's driver, which is opened at run time, and an engine's place in it.
#ifndef GWI_DEVICE_CUDA_CONTEXT_H
#define GWI_DEVICE_CUDA_CONTEXT_H

#include "driver.h"
#include "engine/platform/atomics.h"
#include "engine/platform/threads.h"
#include "gridwave/gridwave.h"

#include <cudaTypedefs.h>

// Each function comes with the CUDA version that gave it the form that we call.
#define GWI_CUDA_FUNCTIONS(X)                                                                      \
    X(cuInit, 2000)                                                                                \
    X(cuGetErrorString, 6000)                                                                      \
    X(cuDeviceGet, 2000)                                                                           \
    X(cuDeviceGetCount, 2000)                                                                      \
    X(cuDeviceGetName, 2000)                                                                       \
    X(cuDeviceGetAttribute, 2000)                                                                  \
    X(cuDevicePrimaryCtxRetain, 7000)                                                              \
    X(cuDevicePrimaryCtxRelease, 11000)                                                            \
    X(cuCtxPushCurrent, 4000)                                                                      \
    X(cuCtxPopCurrent, 4000)                                                                       \
    X(cuThreadExchangeStreamCaptureMode, 10010)                                                    \
    X(cuModuleLoadData, 2000)                                                                      \
    X(cuModuleUnload, 2000)                                                                        \
    X(cuModuleGetFunction, 2000)                                                                   \
    X(cuFuncGetAttribute, 2020)                                                                    \
    X(cuFuncSetAttribute, 9000)                                                                    \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor, 6050)                                           \
    X(cuMemGetInfo, 3020)                                                                          \
    X(cuMemAlloc, 3020)                                                                            \
    X(cuMemFree, 3020)                                                                             \
    X(cuMemHostAlloc, 2020)                                                                        \
    X(cuMemFreeHost, 2000)                                                                         \
    X(cuMemPoolCreate, 11020)                                                                      \
    X(cuMemPoolDestroy, 11020)                                                                     \
    X(cuMemAllocFromPoolAsync, 11020)                                                              \
    X(cuMemFreeAsync, 11020)                                                                       \
    X(cuMemcpyAsync, 4000)                                                                         \
    X(cuMemcpy2DAsync, 3020)                                                                       \
    X(cuMemsetD8Async, 3020)                                                                       \
    X(cuStreamCreate, 2000)                                                                        \
    X(cuStreamDestroy, 4000)                                                                       \
    X(cuStreamQuery, 2000)                                                                         \
    X(cuStreamSynchronize, 2000)                                                                   \
    X(cuStreamWaitEvent, 3020)                                                                     \
    X(cuEventCreate, 2000)                                                                         \
    X(cuEventDestroy, 4000)                                                                        \
    X(cuEventRecord, 2000)                                                                         \
    X(cuEventSynchronize, 2000)                                                                    \
    X(cuLaunchKernel, 4000)                                                                        \
    X(cuLaunchCooperativeKernel, 9000)                                                             \
    X(cuGraphCreate, 10000)                                                                        \
    X(cuGraphDestroy, 10000)                                                                       \
    X(cuGraphAddKernelNode, 12000)                                                                 \
    X(cuGraphInstantiateWithFlags, 11040)                                                          \
    X(cuGraphExecUpdate, 12000)                                                                    \
    X(cuGraphLaunch, 10000)                                                                        \
    X(cuGraphExecDestroy, 10000)

// Green contexts confine work to some of the multiprocessors. An older driver leaves these null.
#if CUDA_VERSION >= 12040
#define GWI_GREEN_CONTEXTS
#define GWI_CUDA_OPTIONAL_FUNCTIONS(X)                                                             \
    X(cuDeviceGetDevResource, 12040)                                                               \
    X(cuDevSmResourceSplitByCount, 12040)                                                          \
    X(cuDevResourceGenerateDesc, 12040)                                                            \
    X(cuGreenCtxCreate, 12040)                                                                     \
    X(cuGreenCtxDestroy, 12040)                                                                    \
    X(cuCtxFromGreenCtx, 12040)
#else
#define GWI_CUDA_OPTIONAL_FUNCTIONS(X)
#endif

typedef struct gwi_cuda_api {
    int version;
#define GWI_CUDA_FIELD(name, since) PFN_##name##_v##since name;
    GWI_CUDA_FUNCTIONS(GWI_CUDA_FIELD)
    GWI_CUDA_OPTIONAL_FUNCTIONS(GWI_CUDA_FIELD)
#undef GWI_CUDA_FIELD
} gwi_cuda_api;

// Returns a call's error, if it has one.
#define GWI_CUDA_TRY(call)                                                                         \
    do {                                                                                           \
        const CUresult error_ = (call);                                                            \
        if (error_ != CUDA_SUCCESS)                                                                \
            return error_;                                                                         \
    } while (0)

// The status for an error. It sets the message, unless `doing` is null.
gw_status gwi_cuda_status(const gwi_cuda_api *api, CUresult error, const char *doing);

// ---- Contexts

// An engine's place in a GPU's primary context, which it shares with the program: its kernels and
// its pool of memory.

typedef struct gwi_context {
    gwi_cuda_api api;
    CUdevice device;
    CUcontext primary;
    // Null, or a green context that keeps our kernels to some of the multiprocessors, and the same
    // as a CUcontext. CUDA lets it be current to only one thread at a time, so threads take turns.
    void *green;
    CUcontext confined;
    gwi_mutex turn;
    atomic_int wanting_turn;
    // Freeing a pool's memory waits for nothing, while cuMemFree() waits for the whole device. The
    // pool is null on a device that has none. The stream only orders the pool's calls.
    CUmemoryPool pool;
    CUstream pool_stream;
    CUmodule *modules;      // As gwi_cuda_images.
    CUfunction functions[]; // As gwi_cuda_kernels.
} gwi_context;

// Fills in all of the gpu but its free bytes. After a failure, close gpu->context unless it is
// null.
gw_status gwi_context_open(gwi_allocator *allocator, const gw_engine_options *options,
                           gwi_gpu *gpu);
void gwi_context_close(gwi_context *context);

// Our streams and kernels are in the green context, if there is one. Memory and the program's own
// streams are in the primary one, and so is any call that sleeps, since that takes no turn.
typedef enum gwi_scope { GWI_OUR_WORK, GWI_PRIMARY } gwi_scope;

// As gwi_driver_enter() and gwi_driver_leave().
CUresult gwi_context_enter(gwi_context *context, gwi_scope scope, gwi_caller *caller);
void gwi_context_leave(gwi_context *context, gwi_caller caller);

#endif
