#include "cuda_context.h"

#include "cuda_images.h"
#include "engine/core/base.h"
#include "engine/core/status.h"
#include "engine/platform/atomics.h"
#include "engine/platform/clock.h"
#include "engine/platform/shared_library.h"

#include <stdlib.h>

// ---- Loading

// A driver runs the machine code of any toolkit of its own major version, or of an earlier one.
enum { OLDEST_DRIVER = CUDA_VERSION / 1000 * 1000 };

static int major_of(int version) {
    return version / 1000;
}

static int minor_of(int version) {
    return version % 1000 / 10;
}

// `function` is the address of a pointer to one, which is left null if the driver lacks it.
static bool find(PFN_cuGetProcAddress_v12000 look_up, const char *name, int since, void *function) {
    void *address = NULL;
    if (look_up(name, &address, since, CU_GET_PROC_ADDRESS_LEGACY_STREAM, NULL) != CUDA_SUCCESS)
        address = NULL;
    memcpy(function, (const void *)&address, sizeof address);
    return address != NULL;
}

static gw_status find_functions(void *library, gwi_cuda_api *api) {
#define ENTRY(name, since) {#name, since, offsetof(gwi_cuda_api, name)},
    static const struct {
        const char *name;
        int since;
        size_t offset;
    } entries[] = {GWI_CUDA_FUNCTIONS(ENTRY) GWI_CUDA_OPTIONAL_FUNCTIONS(ENTRY)};
#undef ENTRY
    const PFN_cuGetProcAddress_v12000 look_up =
        (PFN_cuGetProcAddress_v12000)gwi_find_function(library, "cuGetProcAddress_v2");
    for (size_t i = 0; i < GWI_COUNT(entries); i++) {
        const int since = entries[i].since;
        if (since <= api->version &&
            !(look_up && find(look_up, entries[i].name, since, (char *)api + entries[i].offset)) &&
            since <= 12000)
            return gwi_fail(GW_NO_DEVICE, "the NVIDIA driver lacks %s", entries[i].name);
    }
    return GW_OK;
}

// Opens the driver and finds its functions, but calls none that starts it. Fails with GW_NO_DEVICE.
static gw_status load_driver(gwi_cuda_api *api) {
    *api = (gwi_cuda_api){0};
    void *library = gwi_open_library(GWI_CUDA_DRIVER);
    const PFN_cuDriverGetVersion_v2020 get_version =
        library ? (PFN_cuDriverGetVersion_v2020)gwi_find_function(library, "cuDriverGetVersion")
                : NULL;
    if (!get_version || get_version(&api->version) != CUDA_SUCCESS)
        return gwi_fail(GW_NO_DEVICE, "no NVIDIA driver is installed");
    if (api->version < OLDEST_DRIVER)
        return gwi_fail(GW_NO_DEVICE,
                        "the NVIDIA driver is too old: it supports CUDA %d.%d, and this build of "
                        "Gridwave needs %d.0",
                        major_of(api->version), minor_of(api->version), major_of(OLDEST_DRIVER));
    return find_functions(library, api);
}

// ---- Errors

// These two are newer than the oldest cuda.h that we build with.
enum { ERROR_CONTAINED = 226, ERROR_TENSOR_MEMORY_LEAK = 721 };

static bool spoils_context(CUresult error) {
    switch ((int)error) {
    // Of these, cuda.h says that no more CUDA work can be done in the context or the process.
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_MPS_CLIENT_TERMINATED:
    case CUDA_ERROR_EXTERNAL_DEVICE:
    case ERROR_CONTAINED:
    case ERROR_TENSOR_MEMORY_LEAK:
    // The context is gone.
    case CUDA_ERROR_DEINITIALIZED:
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
    // The driver itself has gone wrong, as it does for good after some machines' suspends.
    case CUDA_ERROR_UNKNOWN:
    // Memory has been damaged, so the maps and indexes in it can no longer be trusted.
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_NVLINK_UNCORRECTABLE:
        return true;
    default:
        return false;
    }
}

gw_status gwi_cuda_status(const gwi_cuda_api *api, CUresult error, const char *doing) {
    if (error == CUDA_SUCCESS)
        return GW_OK;
    const gw_status status = error == CUDA_ERROR_OUT_OF_MEMORY ? GW_OUT_OF_MEMORY
                             : spoils_context(error)           ? GW_DEVICE_LOST
                                                               : GW_DEVICE_FAILED;
    if (!doing)
        return status;
    if (error == CUDA_ERROR_DEINITIALIZED)
        return gwi_fail(status, "the GPU failed while %s: the driver is shutting down", doing);
    if (error == CUDA_ERROR_UNSUPPORTED_PTX_VERSION)
        return gwi_fail(status,
                        "the NVIDIA driver is too old: it supports CUDA %d.%d, and on this card "
                        "this build of Gridwave needs %d.%d",
                        major_of(api->version), minor_of(api->version), major_of(CUDA_VERSION),
                        minor_of(CUDA_VERSION));
    const char *text = NULL;
    if (api->cuGetErrorString(error, &text) != CUDA_SUCCESS || !text)
        text = "unknown error";
    return gwi_fail(status, "the GPU failed while %s: %s (CUDA error %d)", doing, text, (int)error);
}

// ---- Exit

// The wait has a limit, since a forked child inherits the count of calls but not their threads.
static const double LONGEST_EXIT_MS = 2000;

static atomic_bool exiting, guarded;
static atomic_int calls;

static void end_calls(void) {
    GWI_ASSERT(atomic_load(&calls) > 0);
    atomic_fetch_sub(&calls, 1);
}

// The driver takes itself down as the process exits, while our threads may still be running. So all
// calls to it are made between begin_calls() and end_calls(), and the exit first waits for those in
// progress. After that this gives CUDA_ERROR_DEINITIALIZED, and needs no ending.
static CUresult begin_calls(void) {
    atomic_fetch_add(&calls, 1);
    if (!atomic_load(&exiting))
        return CUDA_SUCCESS;
    end_calls();
    return CUDA_ERROR_DEINITIALIZED;
}

static void await_calls(void) {
    atomic_store(&exiting, true);
    const double deadline = gwi_now_ms() + LONGEST_EXIT_MS;
    while (atomic_load(&calls) > 0 && gwi_now_ms() < deadline)
        gwi_sleep_ms(0.2);
}

// The C library also runs a shared library's handlers when that is unloaded, and forgets them.
// Sets that wait up. Exit handlers run in reverse order, so call this once the driver has started.
static void guard_exit(void) {
    if (!atomic_exchange(&guarded, true))
        (void)atexit(await_calls);
}

enum { OLDEST_ARCHITECTURE = 75 };

// ---- Entering and leaving

// While a program captures a graph, CUDA refuses calls that allocate or wait, on any thread, and
// spoils the capture. Ours have no part in the graph, and the relaxed mode says so.
static CUresult begin_relaxed(const gwi_cuda_api *api, gwi_caller *caller) {
    GWI_CUDA_TRY(begin_calls());
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    const CUresult error = api->cuThreadExchangeStreamCaptureMode(&mode);
    caller->capture_mode = (int)mode;
    if (error != CUDA_SUCCESS)
        end_calls();
    return error;
}

static void end_relaxed(const gwi_cuda_api *api, gwi_caller caller) {
    CUstreamCaptureMode mode = (CUstreamCaptureMode)caller.capture_mode;
    (void)api->cuThreadExchangeStreamCaptureMode(&mode);
    end_calls();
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
    GWI_TRY(load_driver(&api));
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
    GWI_TRY(check(context, begin_calls(), "starting"));
    const gw_status status = find_card(context, gpu);
    end_calls();
    GWI_TRY(status);
    GWI_TRY(settle_in(context, (int)GWI_MIN(options->max_multiprocessors, INT32_MAX), gpu));
    guard_exit();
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
