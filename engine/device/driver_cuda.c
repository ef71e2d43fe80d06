// The driver over the CUDA runtime.
#include "driver.h"
#include "engine/core/status.h"

#include <cuda_runtime_api.h>
#include <stdio.h>

enum { OLDEST_ARCHITECTURE = 75 };

static gw_status check(cudaError_t error, const char *doing) {
    if (error == cudaSuccess)
        return GW_OK;
    (void)cudaGetLastError();
    return gwi_fail(error == cudaErrorMemoryAllocation ? GW_OUT_OF_MEMORY : GW_DEVICE_LOST,
                    "the GPU failed while %s: %s", doing, cudaGetErrorString(error));
}

// Selects a GPU, and returns the one to restore.
static int enter(const gwi_gpu *gpu) {
    int caller = gpu->index;
    (void)cudaGetDevice(&caller);
    if (caller != gpu->index)
        (void)cudaSetDevice(gpu->index);
    return caller;
}

static gw_status leave(const gwi_gpu *gpu, int caller, cudaError_t error, const char *doing) {
    if (caller != gpu->index)
        (void)cudaSetDevice(caller);
    return check(error, doing);
}

#define RETURN_ON(gpu, doing, call)                                                                \
    const int caller = enter(gpu);                                                                 \
    return leave(gpu, caller, call, doing)

static gw_status no_device(cudaError_t error) {
    (void)cudaGetLastError();
    return gwi_fail(GW_NO_DEVICE, "CUDA cannot start: %s", cudaGetErrorString(error));
}

gw_status gwi_driver_open(int index, gwi_gpu *gpu) {
    *gpu = (gwi_gpu){.index = index};
    if (cudaDriverGetVersion(&gpu->driver_version) != cudaSuccess || !gpu->driver_version)
        return gwi_fail(GW_NO_DEVICE, "no NVIDIA driver is installed");
    int count = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    if (error != cudaSuccess)
        return no_device(error);
    if (index >= count)
        return gwi_fail(GW_NO_DEVICE, "there is no GPU %d: this machine has %d", index, count);
    struct cudaDeviceProp card;
    error = cudaGetDeviceProperties(&card, index);
    if (error != cudaSuccess)
        return no_device(error);
    if (card.major * 10 + card.minor < OLDEST_ARCHITECTURE)
        return gwi_fail(GW_NO_DEVICE, "%s has compute capability %d.%d, and 7.5 is needed",
                        card.name, card.major, card.minor);
    if (!card.cooperativeLaunch || !card.unifiedAddressing)
        return gwi_fail(GW_NO_DEVICE, "%s lacks cooperative launches or unified addressing",
                        card.name);
    (void)snprintf(gpu->name, sizeof gpu->name, "%s", card.name);
    gpu->multiprocessors = card.multiProcessorCount;
    gpu->shared_bytes = card.sharedMemPerBlockOptin;
    return gwi_driver_free_bytes(gpu, &gpu->free_bytes) == GW_OK ? GW_OK : GW_NO_DEVICE;
}

gw_status gwi_driver_free_bytes(const gwi_gpu *gpu, size_t *bytes) {
    size_t total = 0;
    RETURN_ON(gpu, "measuring its memory", cudaMemGetInfo(bytes, &total));
}

gw_status gwi_driver_alloc(const gwi_gpu *gpu, gwi_memory kind, size_t bytes, void **block) {
    RETURN_ON(gpu, "allocating memory",
              kind == GWI_PINNED ? cudaHostAlloc(block, bytes, cudaHostAllocMapped)
                                 : cudaMalloc(block, bytes));
}

// Clean-up keeps quiet: the thread's message may describe the failure that led to it.
static void leave_quietly(const gwi_gpu *gpu, int caller, cudaError_t error) {
    if (error != cudaSuccess)
        (void)cudaGetLastError();
    (void)leave(gpu, caller, cudaSuccess, "");
}

void gwi_driver_free(const gwi_gpu *gpu, gwi_memory kind, void *block) {
    const int caller = enter(gpu);
    leave_quietly(gpu, caller, kind == GWI_PINNED ? cudaFreeHost(block) : cudaFree(block));
}

static cudaError_t create_queue(gwi_queue *queue) {
    cudaStream_t stream = NULL;
    cudaEvent_t event = NULL;
    cudaError_t error = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    if (error != cudaSuccess)
        return error;
    error = cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    if (error != cudaSuccess)
        (void)cudaStreamDestroy(stream);
    queue->stream = stream;
    queue->event = event;
    return error;
}

gw_status gwi_driver_create_queue(const gwi_gpu *gpu, gwi_queue *queue) {
    queue->gpu = gpu;
    RETURN_ON(gpu, "creating a stream", create_queue(queue));
}

void gwi_driver_destroy_queue(const gwi_queue *queue) {
    const int caller = enter(queue->gpu);
    (void)cudaEventDestroy(queue->event);
    leave_quietly(queue->gpu, caller, cudaStreamDestroy(queue->stream));
}

gw_status gwi_driver_copy(const gwi_queue *queue, void *to, size_t to_pitch, const void *from,
                          size_t from_pitch, size_t bytes, size_t rows) {
    const bool whole = rows == 1 || (to_pitch == bytes && from_pitch == bytes);
    RETURN_ON(queue->gpu, "copying",
              whole ? cudaMemcpyAsync(to, from, bytes * rows, cudaMemcpyDefault, queue->stream)
                    : cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, bytes, rows,
                                        cudaMemcpyDefault, queue->stream));
}

gw_status gwi_driver_fill(const gwi_queue *queue, void *to, int byte, size_t bytes) {
    RETURN_ON(queue->gpu, "filling memory", cudaMemsetAsync(to, byte, bytes, queue->stream));
}

// Shared memory past 48 KB must be asked for. Always asking for the most that the kernel can have
// keeps threads that launch it with different amounts out of each other's way.
static cudaError_t allow_shared(const gwi_gpu *gpu, const void *kernel, gwi_shape shape) {
    if (!shape.shared_bytes)
        return cudaSuccess;
    struct cudaFuncAttributes attributes;
    const cudaError_t error = cudaFuncGetAttributes(&attributes, kernel);
    if (error != cudaSuccess || shape.shared_bytes <= (size_t)attributes.maxDynamicSharedSizeBytes)
        return error;
    return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                (int)(gpu->shared_bytes - attributes.sharedSizeBytes));
}

static dim3 grid_of(gwi_shape shape) {
    return (dim3){shape.blocks, shape.blocks_y ? shape.blocks_y : 1, 1};
}

static cudaError_t launch(const gwi_queue *queue, const void *kernel, gwi_shape shape,
                          const void *arguments) {
    const cudaError_t error = allow_shared(queue->gpu, kernel, shape);
    if (error != cudaSuccess)
        return error;
    const dim3 grid = grid_of(shape);
    const dim3 block = {shape.threads, 1, 1};
    void *list[] = {(void *)arguments};
    return shape.resident
               ? cudaLaunchCooperativeKernel(kernel, grid, block, list, shape.shared_bytes,
                                             queue->stream)
               : cudaLaunchKernel(kernel, grid, block, list, shape.shared_bytes, queue->stream);
}

gw_status gwi_driver_launch(const gwi_queue *queue, const void *kernel, gwi_shape shape,
                            const void *arguments) {
    RETURN_ON(queue->gpu, "launching a kernel", launch(queue, kernel, shape, arguments));
}

static cudaError_t count_blocks(const gwi_gpu *gpu, const void *kernel, gwi_shape shape,
                                unsigned *blocks) {
    int each = 0;
    cudaError_t error = allow_shared(gpu, kernel, shape);
    if (error == cudaSuccess)
        error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, (int)shape.threads,
                                                              shape.shared_bytes);
    *blocks = (unsigned)(each * gpu->multiprocessors);
    return error;
}

gw_status gwi_driver_resident_blocks(const gwi_gpu *gpu, const void *kernel, gwi_shape shape,
                                     unsigned *blocks) {
    RETURN_ON(gpu, "sizing a launch", count_blocks(gpu, kernel, shape, blocks));
}

gw_status gwi_driver_mark(const gwi_queue *queue) {
    RETURN_ON(queue->gpu, "recording an event", cudaEventRecord(queue->event, queue->stream));
}

gw_status gwi_driver_follow(const gwi_queue *queue, const gwi_queue *leader) {
    RETURN_ON(queue->gpu, "joining streams", cudaStreamWaitEvent(queue->stream, leader->event, 0));
}

gw_status gwi_driver_wait(const gwi_queue *queue) {
    RETURN_ON(queue->gpu, "running", cudaStreamSynchronize(queue->stream));
}

gw_status gwi_driver_begin_draft(const gwi_gpu *gpu, void **draft) {
    cudaGraph_t made = NULL;
    const int caller = enter(gpu);
    const cudaError_t error = cudaGraphCreate(&made, 0);
    *draft = made;
    return leave(gpu, caller, error, "making a graph");
}

gw_status gwi_driver_draft_launch(const gwi_gpu *gpu, void *draft, const gwi_nodes *after,
                                  const void *kernel, gwi_shape shape, const void *arguments,
                                  void **node) {
    cudaGraphNode_t earlier[GWI_MOST_BRANCHES] = {0};
    for (size_t i = 0; i < after->count; i++)
        earlier[i] = after->items[i];
    void *list[] = {(void *)arguments};
    const struct cudaKernelNodeParams launched = {.func = (void *)kernel,
                                                  .gridDim = grid_of(shape),
                                                  .blockDim = {shape.threads, 1, 1},
                                                  .sharedMemBytes = (unsigned)shape.shared_bytes,
                                                  .kernelParams = list};
    cudaGraphNode_t added = NULL;
    const int caller = enter(gpu);
    const cudaError_t error = cudaGraphAddKernelNode(&added, draft, after->count ? earlier : NULL,
                                                     after->count, &launched);
    *node = added;
    return leave(gpu, caller, error, "making a graph");
}

gw_status gwi_driver_finish_draft(const gwi_gpu *gpu, void *draft, void **graph) {
    cudaGraphExec_t ready = NULL;
    const int caller = enter(gpu);
    const cudaError_t error = cudaGraphInstantiateWithFlags(&ready, draft, 0);
    (void)cudaGraphDestroy(draft);
    *graph = ready;
    return leave(gpu, caller, error, "making a graph");
}

gw_status gwi_driver_replay_graph(const gwi_queue *queue, void *graph) {
    RETURN_ON(queue->gpu, "replaying a graph", cudaGraphLaunch(graph, queue->stream));
}

void gwi_driver_free_graph(const gwi_gpu *gpu, void *graph) {
    const int caller = enter(gpu);
    leave_quietly(gpu, caller, cudaGraphExecDestroy(graph));
}
