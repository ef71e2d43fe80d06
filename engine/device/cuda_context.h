// An engine's place in a GPU's primary context, which it shares with the program: its kernels and
// its pool of memory.
#ifndef GWI_DEVICE_CUDA_CONTEXT_H
#define GWI_DEVICE_CUDA_CONTEXT_H

#include "cuda_api.h"
#include "driver.h"
#include "engine/platform/atomics.h"
#include "engine/platform/threads.h"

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
