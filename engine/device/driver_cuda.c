// The driver over CUDA's driver API.
#include "cuda_context.h"
#include "cuda_images.h"
#include "driver.h"
#include "engine/core/status.h"
#include "engine/platform/atomics.h"
#include "engine/platform/clock.h"

// Makes a call inside one of the GPU's contexts, and returns its status. Clean-up passes a null
// `doing` to keep quiet, since the thread's message may describe the failure that led to it.
#define RETURN_IN(scope, gpu, doing, call)                                                         \
    gwi_context *const context = (gpu)->context;                                                   \
    const gwi_cuda_api *const api = &context->api;                                                 \
    gwi_caller caller;                                                                             \
    CUresult error = gwi_context_enter(context, scope, &caller);                                   \
    if (error == CUDA_SUCCESS) {                                                                   \
        error = (call);                                                                            \
        gwi_context_leave(context, caller);                                                        \
    }                                                                                              \
    return gwi_cuda_status(api, error, doing)
#define RETURN_ON(gpu, doing, call) RETURN_IN(GWI_OUR_WORK, gpu, doing, call)

gw_status gwi_driver_open(gwi_allocator *allocator, const gw_engine_options *options,
                          gwi_gpu *gpu) {
    gw_status status = gwi_context_open(allocator, options, gpu);
    if (status == GW_OK && gwi_driver_free_bytes(gpu, &gpu->free_bytes) != GW_OK)
        status = GW_NO_DEVICE;
    if (status != GW_OK && gpu->context)
        gwi_driver_close(gpu);
    return status;
}

void gwi_driver_close(const gwi_gpu *gpu) {
    gwi_context_close(gpu->context);
}

gw_status gwi_driver_enter(const gwi_gpu *gpu, gwi_caller *caller) {
    return gwi_cuda_status(&gpu->context->api,
                           gwi_context_enter(gpu->context, GWI_OUR_WORK, caller), "running");
}

void gwi_driver_leave(const gwi_gpu *gpu, gwi_caller caller) {
    gwi_context_leave(gpu->context, caller);
}

// ---- Memory

static CUdeviceptr address_of(const void *memory) {
    return (CUdeviceptr)(uintptr_t)memory;
}

gw_status gwi_driver_free_bytes(const gwi_gpu *gpu, size_t *bytes) {
    size_t total = 0;
    RETURN_IN(GWI_PRIMARY, gpu, "measuring its memory", api->cuMemGetInfo(bytes, &total));
}

static CUresult allocate(const gwi_context *context, gwi_memory kind, size_t bytes, void **block) {
    const gwi_cuda_api *api = &context->api;
    if (kind == GWI_PINNED)
        return api->cuMemHostAlloc(block, bytes, CU_MEMHOSTALLOC_DEVICEMAP);
    CUdeviceptr address = 0;
    if (context->pool) {
        GWI_CUDA_TRY(
            api->cuMemAllocFromPoolAsync(&address, bytes, context->pool, context->pool_stream));
        GWI_CUDA_TRY(api->cuStreamSynchronize(context->pool_stream));
    } else {
        GWI_CUDA_TRY(api->cuMemAlloc(&address, bytes));
    }
    *block = (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
    return CUDA_SUCCESS;
}

gw_status gwi_driver_alloc(const gwi_gpu *gpu, gwi_memory kind, size_t bytes, void **block) {
    RETURN_IN(GWI_PRIMARY, gpu, "allocating memory", allocate(context, kind, bytes, block));
}

// Waiting for the pool's stream is what makes the pool hand its spare memory back to the system.
static CUresult release(const gwi_context *context, gwi_memory kind, void *block) {
    const gwi_cuda_api *api = &context->api;
    if (kind == GWI_PINNED)
        return api->cuMemFreeHost(block);
    if (!context->pool)
        return api->cuMemFree(address_of(block));
    GWI_CUDA_TRY(api->cuMemFreeAsync(address_of(block), context->pool_stream));
    return api->cuStreamSynchronize(context->pool_stream);
}

static gw_status free_quietly(const gwi_gpu *gpu, gwi_memory kind, void *block) {
    RETURN_IN(GWI_PRIMARY, gpu, NULL, release(context, kind, block));
}

void gwi_driver_free(const gwi_gpu *gpu, gwi_memory kind, void *block) {
    (void)free_quietly(gpu, kind, block);
}

// ---- Queues

enum { EVENT_FLAGS = CU_EVENT_DISABLE_TIMING | CU_EVENT_BLOCKING_SYNC };

static CUresult create_queue(const gwi_cuda_api *api, gwi_queue *queue) {
    CUstream stream = NULL;
    CUevent event = NULL;
    GWI_CUDA_TRY(api->cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    const CUresult error = api->cuEventCreate(&event, EVENT_FLAGS);
    if (error != CUDA_SUCCESS)
        (void)api->cuStreamDestroy(stream);
    queue->stream = stream;
    queue->event = event;
    return error;
}

gw_status gwi_driver_create_queue(const gwi_gpu *gpu, gwi_queue *queue) {
    queue->gpu = gpu;
    RETURN_ON(gpu, "creating a stream", create_queue(api, queue));
}

static gw_status destroy_quietly(const gwi_queue *queue) {
    RETURN_ON(queue->gpu, NULL,
              ((void)api->cuEventDestroy(queue->event), api->cuStreamDestroy(queue->stream)));
}

void gwi_driver_destroy_queue(const gwi_queue *queue) {
    (void)destroy_quietly(queue);
}

gw_status gwi_driver_copy(const gwi_queue *queue, void *to, size_t to_pitch, const void *from,
                          size_t from_pitch, size_t bytes, size_t rows) {
    const bool whole = rows == 1 || (to_pitch == bytes && from_pitch == bytes);
    const CUDA_MEMCPY2D runs = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                                .srcDevice = address_of(from),
                                .srcPitch = from_pitch,
                                .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                                .dstDevice = address_of(to),
                                .dstPitch = to_pitch,
                                .WidthInBytes = bytes,
                                .Height = rows};
    RETURN_ON(queue->gpu, "copying",
              whole
                  ? api->cuMemcpyAsync(runs.dstDevice, runs.srcDevice, bytes * rows, queue->stream)
                  : api->cuMemcpy2DAsync(&runs, queue->stream));
}

gw_status gwi_driver_fill(const gwi_queue *queue, void *to, int byte, size_t bytes) {
    RETURN_ON(queue->gpu, "filling memory",
              api->cuMemsetD8Async(address_of(to), (unsigned char)byte, bytes, queue->stream));
}

gw_status gwi_driver_mark(const gwi_queue *queue) {
    RETURN_ON(queue->gpu, "recording an event", api->cuEventRecord(queue->event, queue->stream));
}

gw_status gwi_driver_follow(const gwi_queue *queue, const gwi_queue *leader) {
    RETURN_ON(queue->gpu, "joining streams",
              api->cuStreamWaitEvent(queue->stream, leader->event, 0));
}

// ---- Waiting

// A thread that sleeps until the device is done wakes some tens of microseconds late, which a short
// query would feel. So a thread polls first: for long enough to hide that if it is the only one
// that waits, and otherwise for just as long as a small copy takes.
static const double LONE_POLLING_MS = 2, SHARED_POLLING_MS = 0.015;

static atomic_int waiting_threads; // In the whole process.

static CUresult poll_a_while(gwi_context *context, CUstream stream) {
    const double began = gwi_now_ms();
    for (;;) {
        const CUresult error = context->api.cuStreamQuery(stream);
        const bool alone = gwi_load_relaxed(&waiting_threads) == 1 &&
                           gwi_load_relaxed(&context->wanting_turn) == 0;
        if (error != CUDA_ERROR_NOT_READY ||
            gwi_now_ms() - began >= (alone ? LONE_POLLING_MS : SHARED_POLLING_MS))
            return error;
    }
}

static CUresult finish_or_mark(gwi_context *context, const gwi_queue *queue, bool *marked) {
    const CUresult error = poll_a_while(context, queue->stream);
    *marked = error == CUDA_ERROR_NOT_READY;
    return *marked ? context->api.cuEventRecord(queue->event, queue->stream) : error;
}

static gw_status begin_waiting(const gwi_queue *queue, bool *marked) {
    RETURN_ON(queue->gpu, "running", finish_or_mark(context, queue, marked));
}

static gw_status sleep_until_mark(const gwi_queue *queue) {
    RETURN_IN(GWI_PRIMARY, queue->gpu, "running", api->cuEventSynchronize(queue->event));
}

static gw_status drain_quietly(const gwi_queue *queue) {
    RETURN_ON(queue->gpu, NULL, api->cuStreamSynchronize(queue->stream));
}

gw_status gwi_driver_wait(const gwi_queue *queue) {
    bool marked = false;
    atomic_fetch_add(&waiting_threads, 1);
    gw_status status = begin_waiting(queue, &marked);
    if (status == GW_OK && marked)
        status = sleep_until_mark(queue);
    atomic_fetch_sub(&waiting_threads, 1);
    // The caller will reuse the work's memory, so even after a failure the work must be over.
    if (status != GW_OK)
        (void)drain_quietly(queue);
    return status;
}

// An event can mark only a stream of its own context, so those of our queues would not do.
static CUresult sleep_until_idle(const gwi_cuda_api *api, CUstream stream) {
    CUevent event = NULL;
    GWI_CUDA_TRY(api->cuEventCreate(&event, EVENT_FLAGS));
    CUresult error = api->cuEventRecord(event, stream);
    if (error == CUDA_SUCCESS)
        error = api->cuEventSynchronize(event);
    (void)api->cuEventDestroy(event);
    return error;
}

static CUresult await_program(gwi_context *context, CUstream stream) {
    atomic_fetch_add(&waiting_threads, 1);
    CUresult error = poll_a_while(context, stream);
    if (error == CUDA_ERROR_NOT_READY)
        error = sleep_until_idle(&context->api, stream);
    atomic_fetch_sub(&waiting_threads, 1);
    return error;
}

gw_status gwi_driver_wait_for_program(const gwi_gpu *gpu, void *stream) {
    RETURN_IN(GWI_PRIMARY, gpu, "waiting for the program's stream", await_program(context, stream));
}

static CUresult poll_once(const gwi_cuda_api *api, const gwi_queue *queue, bool *done) {
    const CUresult error = api->cuStreamQuery(queue->stream);
    *done = error != CUDA_ERROR_NOT_READY;
    return *done ? error : CUDA_SUCCESS;
}

gw_status gwi_driver_poll(const gwi_queue *queue, bool *done) {
    RETURN_ON(queue->gpu, "running", poll_once(api, queue, done));
}

// ---- Launches

// Shared memory past 48 KB must be asked for. Always asking for the most that the kernel can have
// keeps threads that launch it with different amounts out of each other's way.
static CUresult function_for(const gwi_gpu *gpu, const gwi_kernel *kernel, gwi_shape shape,
                             CUfunction *function) {
    const gwi_cuda_api *api = &gpu->context->api;
    *function = gpu->context->functions[kernel->number];
    if (shape.shared_bytes == 0)
        return CUDA_SUCCESS;
    int fixed = 0;
    GWI_CUDA_TRY(api->cuFuncGetAttribute(&fixed, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, *function));
    return api->cuFuncSetAttribute(*function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                   (int)gpu->shared_bytes - fixed);
}

static unsigned layers_of(gwi_shape shape) {
    return shape.blocks_y ? shape.blocks_y : 1;
}

static CUresult launch(const gwi_queue *queue, const gwi_kernel *kernel, gwi_shape shape,
                       const void *arguments) {
    const gwi_cuda_api *api = &queue->gpu->context->api;
    CUfunction function = NULL;
    GWI_CUDA_TRY(function_for(queue->gpu, kernel, shape, &function));
    void *list[] = {(void *)arguments};
    const unsigned shared = (unsigned)shape.shared_bytes;
    return shape.resident
               ? api->cuLaunchCooperativeKernel(function, shape.blocks, layers_of(shape), 1,
                                                shape.threads, 1, 1, shared, queue->stream, list)
               : api->cuLaunchKernel(function, shape.blocks, layers_of(shape), 1, shape.threads, 1,
                                     1, shared, queue->stream, list, NULL);
}

gw_status gwi_driver_launch(const gwi_queue *queue, const gwi_kernel *kernel, gwi_shape shape,
                            const void *arguments) {
    RETURN_ON(queue->gpu, "launching a kernel", launch(queue, kernel, shape, arguments));
}

static CUresult count_blocks(const gwi_gpu *gpu, const gwi_kernel *kernel, gwi_shape shape,
                             unsigned *blocks) {
    CUfunction function = NULL;
    int each = 0;
    GWI_CUDA_TRY(function_for(gpu, kernel, shape, &function));
    GWI_CUDA_TRY(gpu->context->api.cuOccupancyMaxActiveBlocksPerMultiprocessor(
        &each, function, (int)shape.threads, shape.shared_bytes));
    *blocks = (unsigned)(each * gpu->multiprocessors);
    return CUDA_SUCCESS;
}

gw_status gwi_driver_resident_blocks(const gwi_gpu *gpu, const gwi_kernel *kernel, gwi_shape shape,
                                     unsigned *blocks) {
    RETURN_ON(gpu, "sizing a launch", count_blocks(gpu, kernel, shape, blocks));
}

// ---- Graphs

gw_status gwi_driver_begin_draft(const gwi_gpu *gpu, void **draft) {
    *draft = NULL;
    RETURN_ON(gpu, "making a graph", api->cuGraphCreate((CUgraph *)draft, 0));
}

static CUresult add_launch(const gwi_gpu *gpu, CUgraph draft, const gwi_nodes *after,
                           const gwi_kernel *kernel, gwi_shape shape, const void *arguments,
                           void **node) {
    CUgraphNode earlier[GWI_MOST_BRANCHES] = {0};
    for (size_t i = 0; i < after->count; i++)
        earlier[i] = after->items[i];
    void *list[] = {(void *)arguments};
    CUDA_KERNEL_NODE_PARAMS_v2 launched = {.gridDimX = shape.blocks,
                                           .gridDimY = layers_of(shape),
                                           .gridDimZ = 1,
                                           .blockDimX = shape.threads,
                                           .blockDimY = 1,
                                           .blockDimZ = 1,
                                           .sharedMemBytes = (unsigned)shape.shared_bytes,
                                           .kernelParams = list};
    GWI_CUDA_TRY(function_for(gpu, kernel, shape, &launched.func));
    return gpu->context->api.cuGraphAddKernelNode(
        (CUgraphNode *)node, draft, after->count ? earlier : NULL, after->count, &launched);
}

gw_status gwi_driver_draft_launch(const gwi_gpu *gpu, void *draft, const gwi_nodes *after,
                                  const gwi_kernel *kernel, gwi_shape shape, const void *arguments,
                                  void **node) {
    RETURN_ON(gpu, "making a graph", add_launch(gpu, draft, after, kernel, shape, arguments, node));
}

static CUresult instantiate(const gwi_cuda_api *api, CUgraph draft, void **graph) {
    CUgraphExec ready = *graph;
    CUgraphExecUpdateResultInfo_v1 outcome = {0};
    CUresult error = CUDA_SUCCESS;
    if (!ready || api->cuGraphExecUpdate(ready, draft, &outcome) != CUDA_SUCCESS) {
        if (ready)
            (void)api->cuGraphExecDestroy(ready);
        error = api->cuGraphInstantiateWithFlags(&ready, draft, 0);
        *graph = error == CUDA_SUCCESS ? ready : NULL;
    }
    (void)api->cuGraphDestroy(draft);
    return error;
}

gw_status gwi_driver_finish_draft(const gwi_gpu *gpu, void *draft, void **graph) {
    RETURN_ON(gpu, "making a graph", instantiate(api, draft, graph));
}

gw_status gwi_driver_replay_graph(const gwi_queue *queue, void *graph) {
    RETURN_ON(queue->gpu, "replaying a graph", api->cuGraphLaunch(graph, queue->stream));
}

static gw_status free_graph_quietly(const gwi_gpu *gpu, void *graph) {
    RETURN_ON(gpu, NULL, api->cuGraphExecDestroy(graph));
}

void gwi_driver_free_graph(const gwi_gpu *gpu, void *graph) {
    (void)free_graph_quietly(gpu, graph);
}
