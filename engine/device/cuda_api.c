#include "cuda_api.h"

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

gw_status gwi_cuda_load(gwi_cuda_api *api) {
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

CUresult gwi_cuda_begin_calls(void) {
    atomic_fetch_add(&calls, 1);
    if (!atomic_load(&exiting))
        return CUDA_SUCCESS;
    gwi_cuda_end_calls();
    return CUDA_ERROR_DEINITIALIZED;
}

void gwi_cuda_end_calls(void) {
    atomic_fetch_sub(&calls, 1);
}

static void await_calls(void) {
    atomic_store(&exiting, true);
    const double deadline = gwi_now_ms() + LONGEST_EXIT_MS;
    while (atomic_load(&calls) > 0 && gwi_now_ms() < deadline)
        gwi_sleep_ms(0.2);
}

// The C library also runs a shared library's handlers when that is unloaded, and forgets them.
void gwi_cuda_guard_exit(void) {
    if (!atomic_exchange(&guarded, true))
        (void)atexit(await_calls);
}
