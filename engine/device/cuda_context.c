#include "cuda_context.h"

#include "cuda_images.h"
#include "engine/core/base.h"
#include "engine/core/status.h"

enum { OLDEST_ARCHITECTURE = 75 };

// ---- Entering and leaving

// While a program captures a graph, CUDA refuses calls that allocate or wait, on any thread, and
// spoils the capture. Ours have no part in the graph, and the relaxed mode says so.
static CUresult begin_relaxed(const gwi_cuda_api *api, gwi_caller *caller) {
    GWI_CUDA_TRY(gwi_cuda_begin_calls());
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    const CUresult error = api->cuThreadExchangeStreamCaptureMode(&mode);
    caller->capture_mode = (int)mode;
    if (error != CUDA_SUCCESS)
        gwi_cuda_end_calls();
    return error;
}

static void end_relaxed(const gwi_cuda_api *api, gwi_caller caller) {
    CUstreamCaptureMode mode = (CUstreamCaptureMode)caller.capture_mode;
    (void)api->cuThreadExchangeStreamCaptureMode(&mode);
    gwi_cuda_end_calls();
}

static void end_turn(gwi_context *context, gwi_caller caller) {
    if (caller.has_turn)
        gwi_unlock(&context->turn);
    end_relaxed(&context->api, caller);
}

CUresult gwi_context_enter(gwi_context *context, gwi_scope scope, gwi_caller *caller) {
    GWI_CUDA_TRY(begin_relaxed(&context->api, caller));
    caller->has_turn = scope == GWI_OUR_WORK && context->confined;
    if (caller->has_turn) {
        atomic_fetch_add(&context->wanting_turn, 1);
        gwi_lock(&context->turn);
        atomic_fetch_sub(&context->wanting_turn, 1);
    }
    const CUresult error =
        context->api.cuCtxPushCurrent(caller->has_turn ? context->confined : context->primary);
    if (error != CUDA_SUCCESS)
        end_turn(context, *caller);
    return error;
}

void gwi_context_leave(gwi_context *context, gwi_caller caller) {
    CUcontext ours = NULL;
    (void)context->api.cuCtxPopCurrent(&ours);
    end_turn(context, caller);
}

// ---- Choosing the card

static int attribute(const gwi_context *context, CUdevice_attribute which) {
    int value = 0;
    (void)context->api.cuDeviceGetAttribute(&value, which, context->device);
    return value;
}

static gw_status check(const gwi_context *context, CUresult error, const char *doing) {
    return gwi_cuda_status(&context->api, error, doing) == GW_OK ? GW_OK : GW_NO_DEVICE;
}

// None of these calls starts a context.
static gw_status find_card(gwi_context *context, gwi_gpu *gpu) {
    const gwi_cuda_api *api = &context->api;
    int count = 0;
    GWI_TRY(check(context, api->cuInit(0), "starting"));
    GWI_TRY(check(context, api->cuDeviceGetCount(&count), "starting"));
    if (gpu->index >= count)
        return gwi_fail(GW_NO_DEVICE, "there is no GPU %d: this machine has %d", gpu->index, count);
    GWI_TRY(check(context, api->cuDeviceGet(&context->device, gpu->index), "starting"));
    GWI_TRY(check(context, api->cuDeviceGetName(gpu->name, sizeof gpu->name, context->device),
                  "starting"));
    const int major = attribute(context, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    const int minor = attribute(context, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    if (major * 10 + minor < OLDEST_ARCHITECTURE)
        return gwi_fail(GW_NO_DEVICE, "%s has compute capability %d.%d, and 7.5 is needed",
                        gpu->name, major, minor);
    if (!attribute(context, CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH) ||
        !attribute(context, CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING))
        return gwi_fail(GW_NO_DEVICE, "%s lacks cooperative launches or unified addressing",
                        gpu->name);
    gpu->driver_version = api->version;
    gpu->multiprocessors = attribute(context, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    gpu->shared_bytes =
        (size_t)attribute(context, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    return GW_OK;
}

// ---- Keeping to some of the multiprocessors

// Returns how many the engine then has. The driver rounds a request up to groups that suit the
// card, so this asks for fewer until they fit. If it cannot confine us, the bound only sizes the
// launches.
static int confine(gwi_context *context, int most) {
#ifdef GWI_GREEN_CONTEXTS
    const gwi_cuda_api *api = &context->api;
    CUdevResource all = {0}, part = {0};
    if (!api->cuGreenCtxCreate ||
        api->cuDeviceGetDevResource(context->device, &all, CU_DEV_RESOURCE_TYPE_SM) != CUDA_SUCCESS)
        return most;
    for (unsigned asked = (unsigned)most; asked > 0; asked--) {
        unsigned groups = 1;
        if (api->cuDevSmResourceSplitByCount(&part, &groups, &all, NULL, 0, asked) != CUDA_SUCCESS)
            part.sm.smCount = 0;
        if (part.sm.smCount > 0 && part.sm.smCount <= (unsigned)most)
            break;
    }
    CUdevResourceDesc description = NULL;
    CUgreenCtx green = NULL;
    CUcontext within = NULL;
    if (part.sm.smCount == 0 ||
        api->cuDevResourceGenerateDesc(&description, &part, 1) != CUDA_SUCCESS ||
        api->cuGreenCtxCreate(&green, description, context->device, CU_GREEN_CTX_DEFAULT_STREAM) !=
            CUDA_SUCCESS)
        return most;
    context->green = green;
    if (api->cuCtxFromGreenCtx(&within, green) != CUDA_SUCCESS)
        return most;
    context->confined = within;
    return GWI_MIN(most, (int)part.sm.smCount);
#else
    (void)context;
    return most;
#endif
}

// ---- Opening and closing

// CUDA would load each kernel at its first launch, and wait for the whole device to do so. Asking
// for a kernel's function loads it now.
static CUresult load_kernels(gwi_context *context) {
    const gwi_cuda_api *api = &context->api;
    for (size_t i = 0; i < gwi_cuda_image_count; i++)
        GWI_CUDA_TRY(api->cuModuleLoadData(&context->modules[i], gwi_cuda_images[i]));
    for (size_t i = 0; i < gwi_cuda_kernel_count; i++) {
        const gwi_kernel *kernel = gwi_cuda_kernels[i];
        GWI_CUDA_TRY(api->cuModuleGetFunction(&context->functions[i],
                                              context->modules[kernel->image], kernel->name));
    }
    return CUDA_SUCCESS;
}

// The pool is our own, so the settings of the program's default pool stay as they are.
static CUresult make_pool(gwi_context *context, int index) {
    const gwi_cuda_api *api = &context->api;
    const CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                       .location = {CU_MEM_LOCATION_TYPE_DEVICE, index}};
    if (!attribute(context, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED) ||
        api->cuMemPoolCreate(&context->pool, &properties) != CUDA_SUCCESS) {
        context->pool = NULL;
        return CUDA_SUCCESS;
    }
    return api->cuStreamCreate(&context->pool_stream, CU_STREAM_NON_BLOCKING);
}

static gw_status settle_in(gwi_context *context, int most_multiprocessors, gwi_gpu *gpu) {
    const gwi_cuda_api *api = &context->api;
    gwi_caller caller = {0};
    GWI_TRY(check(context, begin_relaxed(api, &caller), "starting"));
    CUcontext primary = NULL;
    const CUresult error = api->cuDevicePrimaryCtxRetain(&primary, context->device);
    if (error == CUDA_SUCCESS) {
        context->primary = primary;
        if (most_multiprocessors > 0 && most_multiprocessors < gpu->multiprocessors)
            gpu->multiprocessors = confine(context, most_multiprocessors);
    }
    end_relaxed(api, caller);
    GWI_TRY(check(context, error, "starting"));

    GWI_TRY(check(context, gwi_context_enter(context, GWI_OUR_WORK, &caller), "starting"));
    gw_status status = check(context, load_kernels(context), "loading the kernels");
    gwi_context_leave(context, caller);
    GWI_TRY(status);

    GWI_TRY(check(context, gwi_context_enter(context, GWI_PRIMARY, &caller), "starting"));
    status = check(context, make_pool(context, gpu->index), "starting");
    gwi_context_leave(context, caller);
    return status;
}

gw_status gwi_context_open(gwi_allocator *allocator, const gw_engine_options *options,
                           gwi_gpu *gpu) {
    *gpu = (gwi_gpu){.index = options->gpu_index};
    gwi_cuda_api api;
    GWI_TRY(gwi_cuda_load(&api));
    gwi_context *context =
        gwi_alloc_zeroed(allocator, 1,
                         sizeof *context + gwi_cuda_kernel_count * sizeof(CUfunction) +
                             gwi_cuda_image_count * sizeof(CUmodule));
    if (!context)
        return GW_OUT_OF_MEMORY;
    gpu->context = context;
    context->api = api;
    gwi_mutex_init(&context->turn);
    context->modules = (CUmodule *)(context->functions + gwi_cuda_kernel_count);
    GWI_TRY(check(context, gwi_cuda_begin_calls(), "starting"));
    const gw_status status = find_card(context, gpu);
    gwi_cuda_end_calls();
    GWI_TRY(status);
    GWI_TRY(settle_in(context, (int)GWI_MIN(options->max_multiprocessors, INT32_MAX), gpu));
    gwi_cuda_guard_exit();
    return GW_OK;
}

void gwi_context_close(gwi_context *context) {
    const gwi_cuda_api *api = &context->api;
    gwi_caller caller = {0};
    if (context->pool && gwi_context_enter(context, GWI_PRIMARY, &caller) == CUDA_SUCCESS) {
        if (context->pool_stream)
            (void)api->cuStreamDestroy(context->pool_stream);
        (void)api->cuMemPoolDestroy(context->pool);
        gwi_context_leave(context, caller);
    }
    if (context->primary && gwi_context_enter(context, GWI_OUR_WORK, &caller) == CUDA_SUCCESS) {
        for (size_t i = 0; i < gwi_cuda_image_count && context->modules[i]; i++)
            (void)api->cuModuleUnload(context->modules[i]);
        gwi_context_leave(context, caller);
    }
    if (context->primary && begin_relaxed(api, &caller) == CUDA_SUCCESS) {
#ifdef GWI_GREEN_CONTEXTS
        if (context->green)
            (void)api->cuGreenCtxDestroy(context->green);
#endif
        (void)api->cuDevicePrimaryCtxRelease(context->device);
        end_relaxed(api, caller);
    }
    gwi_mutex_destroy(&context->turn);
    gwi_free(context);
}
