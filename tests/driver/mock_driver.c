// It is plain C that needs only cuda.h, so it builds as libcuda.so.1 or as nvcuda.dll.
#include "mock_driver.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static mock_driver mock;
static _Thread_local mock_thread thread;

mock_thread *mock_driver_thread(void) {
    return &thread;
}

mock_driver *mock_driver_reset(void) {
    mock = (mock_driver){
        .version = CUDA_VERSION, .work_error = CUDA_ERROR_NOT_SUPPORTED, .has_pools = true};
    thread = (mock_thread){0};
    return &mock;
}

// ---- Cards and contexts

static CUresult succeed(void) {
    return CUDA_SUCCESS;
}

static CUresult describe_error(CUresult error, const char **text) {
    (void)error;
    *text = "the mock says no";
    return CUDA_SUCCESS;
}

static CUresult count_cards(int *count) {
    *count = MOCK_CARDS;
    return CUDA_SUCCESS;
}

static CUresult get_card(CUdevice *card, int index) {
    *card = index;
    return CUDA_SUCCESS;
}

static CUresult name_card(char *name, int size, CUdevice card) {
    (void)snprintf(name, (size_t)size, "Mock card %d (not a GPU)", card);
    return CUDA_SUCCESS;
}

static CUresult get_attribute(int *value, CUdevice_attribute which, CUdevice card) {
    (void)card;
    *value = which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 8
             : which == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT   ? MOCK_MULTIPROCESSORS
             : which == CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED ? mock.has_pools
                                                                   : 1;
    return CUDA_SUCCESS;
}

static CUresult retain_context(CUcontext *context, CUdevice card) {
    mock.context_starts[card] += mock.context_users[card]++ == 0;
    *context = (CUcontext)&mock.context_users[card];
    return CUDA_SUCCESS;
}

static CUresult release_context(CUdevice card) {
    mock.context_users[card]--;
    return CUDA_SUCCESS;
}

static CUresult push_context(CUcontext context) {
    const int which = (int)((int *)context - mock.context_users);
    thread.contexts[thread.depth++] = which;
    if (which == MOCK_GREEN)
        mock.green_clashes += mock.green_threads++ > 0;
    return CUDA_SUCCESS;
}

static CUresult pop_context(CUcontext *context) {
    const int which = thread.contexts[--thread.depth];
    mock.green_threads -= which == MOCK_GREEN;
    *context = (CUcontext)&mock.context_users[which];
    return CUDA_SUCCESS;
}

static CUresult exchange_mode(CUstreamCaptureMode *mode) {
    const CUstreamCaptureMode old = thread.capture_mode;
    thread.capture_mode = *mode;
    *mode = old;
    return CUDA_SUCCESS;
}

#if CUDA_VERSION >= 12040
static CUresult split_multiprocessors(CUdevResource *part) {
    part->sm.smCount = 8;
    return CUDA_SUCCESS;
}

static CUresult create_green(void **green) {
    *green = &mock.context_users[MOCK_GREEN];
    mock.context_users[MOCK_GREEN]++;
    return CUDA_SUCCESS;
}

static CUresult destroy_green(void) {
    return release_context(MOCK_GREEN);
}

static CUresult convert_green(void **context, void *green) {
    *context = green;
    return CUDA_SUCCESS;
}
#endif

// ---- Calls within a context

static int current(void) {
    return thread.depth > 0 ? thread.contexts[thread.depth - 1] : 0;
}

static CUresult in_context(void) {
    mock.stray_calls += thread.depth == 0 || !mock.context_users[current()] ||
                        thread.capture_mode != CU_STREAM_CAPTURE_MODE_RELAXED;
    return CUDA_SUCCESS;
}

// A handle tells which context made it.
static CUresult create(void **handle) {
    *handle = &mock.context_users[current()];
    mock.held++;
    return in_context();
}

static CUresult destroy(void) {
    mock.held--;
    return in_context();
}

static CUresult load_module(void **module, const uint32_t *image) {
    const uint32_t fatbin_magic = 0xBA55ED50;
    mock.waiting_calls++;
    if (*image != fatbin_magic)
        return CUDA_ERROR_INVALID_IMAGE;
    return mock.load_error ? mock.load_error : create(module);
}

static CUresult get_function(void **function) {
    *function = &mock;
    mock.waiting_calls++;
    return in_context();
}

static CUresult count_blocks(int *blocks) {
    *blocks = 2;
    return in_context();
}

static CUresult measure_memory(size_t *left, size_t *total) {
    *left = *total = (size_t)1 << 30;
    return in_context();
}

// The host must never touch device memory, so there is none behind these addresses.
static CUresult allocate(CUdeviceptr *address, size_t bytes) {
    static _Atomic CUdeviceptr next = 1 << 12;
    *address = atomic_fetch_add(&next, bytes);
    mock.held++;
    return in_context();
}

static CUresult free_waiting(void) {
    mock.waiting_calls++;
    return destroy();
}

static CUresult allocate_pinned(void **block, size_t bytes) {
    *block = calloc(bytes, 1);
    mock.held += *block != NULL;
    return *block ? in_context() : CUDA_ERROR_OUT_OF_MEMORY;
}

static CUresult free_pinned(void *block) {
    free(block);
    return free_waiting();
}

static CUresult launch(void) {
    in_context();
    mock.launches[current()]++;
    if (mock.during_launch)
        mock.during_launch();
    return mock.work_error;
}

static CUresult query_stream(void) {
    in_context();
    return mock.busy ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}

// A null stream is the legacy stream of the current context.
static CUresult record_event(const int *event, const int *stream) {
    mock.legacy_marks[current()] += !stream;
    mock.stray_calls += event != (stream ? stream : &mock.context_users[current()]);
    return in_context();
}

static CUresult sleep_on_event(void) {
    mock.sleeps[current()]++;
    return in_context();
}

// ---- What it exports

// Each function takes only the leading arguments that it needs, which every 64-bit calling
// convention allows.
typedef void (*function)(void);

static const struct {
    const char *names; // Each is followed by a space.
    function address;
} table[] = {
    {"cuInit ", (function)succeed},
    {"cuGetErrorString ", (function)describe_error},
    {"cuDeviceGetCount ", (function)count_cards},
    {"cuDeviceGet ", (function)get_card},
    {"cuDeviceGetName ", (function)name_card},
    {"cuDeviceGetAttribute ", (function)get_attribute},
    {"cuDevicePrimaryCtxRetain ", (function)retain_context},
    {"cuDevicePrimaryCtxRelease ", (function)release_context},
    {"cuCtxPushCurrent ", (function)push_context},
    {"cuCtxPopCurrent ", (function)pop_context},
    {"cuThreadExchangeStreamCaptureMode ", (function)exchange_mode},
    {"cuModuleLoadData ", (function)load_module},
    {"cuModuleGetFunction ", (function)get_function},
    {"cuOccupancyMaxActiveBlocksPerMultiprocessor ", (function)count_blocks},
    {"cuMemGetInfo ", (function)measure_memory},
    {"cuMemAlloc cuMemAllocFromPoolAsync ", (function)allocate},
    {"cuMemFree ", (function)free_waiting},
    {"cuMemHostAlloc ", (function)allocate_pinned},
    {"cuMemFreeHost ", (function)free_pinned},
    {"cuMemPoolCreate cuStreamCreate cuEventCreate cuGraphCreate cuGraphInstantiateWithFlags ",
     (function)create},
    {"cuMemPoolDestroy cuStreamDestroy cuEventDestroy cuGraphDestroy cuGraphExecDestroy "
     "cuModuleUnload cuMemFreeAsync ",
     (function)destroy},
    {"cuLaunchKernel cuLaunchCooperativeKernel cuGraphLaunch ", (function)launch},
    {"cuFuncGetAttribute cuFuncSetAttribute cuMemcpyAsync cuMemcpy2DAsync cuMemsetD8Async "
     "cuStreamSynchronize cuStreamWaitEvent cuGraphAddKernelNode cuGraphExecUpdate ",
     (function)in_context},
    {"cuStreamQuery ", (function)query_stream},
    {"cuEventRecord ", (function)record_event},
    {"cuEventSynchronize ", (function)sleep_on_event},
#if CUDA_VERSION >= 12040
    {"cuDeviceGetDevResource cuDevResourceGenerateDesc ", (function)succeed},
    {"cuDevSmResourceSplitByCount ", (function)split_multiprocessors},
    {"cuGreenCtxCreate ", (function)create_green},
    {"cuGreenCtxDestroy ", (function)destroy_green},
    {"cuCtxFromGreenCtx ", (function)convert_green},
#endif
};

CUresult CUDAAPI cuDriverGetVersion(int *driverVersion) {
    *driverVersion = mock.version;
    return CUDA_SUCCESS;
}

// Like the real one, it succeeds with a null address for a function that it lacks.
CUresult CUDAAPI cuGetProcAddress(const char *symbol, void **pfn, int cudaVersion, cuuint64_t flags,
                                  CUdriverProcAddressQueryResult *symbolStatus) {
    (void)flags;
    char word[128];
    (void)snprintf(word, sizeof word, "%s ", symbol);
    *pfn = NULL;
    for (size_t i = 0; i < sizeof table / sizeof *table; i++)
        if (strstr(table[i].names, word) && !(mock.missing && strcmp(symbol, mock.missing) == 0))
            memcpy((void *)pfn, (const void *)&table[i].address, sizeof *pfn);
    if (symbolStatus)
        *symbolStatus = *pfn ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return cudaVersion > mock.version ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}
