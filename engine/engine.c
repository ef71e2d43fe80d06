// Making an engine, describing it and its strategies, and destroying it.
#include "engine/auto/contention.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/device/stream.h"
#include "engine/query/prepare.h"
#include "engine/strategies/built_in.h"

#include <assert.h>
#include <math.h>

static const size_t DEFAULT_INDEX_BUDGET = (size_t)1 << 30;
static const double DEFAULT_LAUNCH_MS = 50;
static const double LONGEST_LAUNCH_MS = 3600e3;

static const gwi_strategy automatic = {
    .info = {"auto", "the fastest that fits the map, the query and the machine",
             .builds_fields = true, .uses_index = true}};

// No browser has CUDA, so there a GPU's strategy is only a name, and its code is not downloaded.
#ifdef __EMSCRIPTEN__
#define ON_GPU(strategy, name, floods, waves)                                                      \
    (&(const gwi_strategy){.info = {name, "only in the desktop library", .needs_gpu = true,        \
                                    .builds_fields = (floods), .uses_waves = (waves)},             \
                           .serves = (floods) ? GWI_FLOODS : 0})
#else
#define ON_GPU(strategy, ...) (&(strategy))
#endif
#define IN_WAVES(strategy, name) ON_GPU(strategy, name, true, true)

// The command, the viewer, the benchmark and the tests all read this table.
static const gwi_strategy *const strategies[] = {
    &gwi_sequential,
    IN_WAVES(gwi_device_function, "device-function"),
    IN_WAVES(gwi_neighbour_lists, "neighbour-lists"),
    IN_WAVES(gwi_single_kernel, "single-kernel"),
    IN_WAVES(gwi_streams, "streams"),
    IN_WAVES(gwi_kernel_per_neighbour, "kernel-per-neighbour"),
    ON_GPU(gwi_tiles, "tiles", true, false),
    &gwi_tiles_cpu,
    ON_GPU(gwi_corners, "corners", false, false),
    &gwi_corners_cpu,
    &automatic};

static_assert(GWI_COUNT(strategies) <= GWI_MOST_BUILT_IN, "\"auto\" has no space for them all");

const gw_strategy_info *gw_engine_strategy(gw_engine *engine, size_t index) {
    if (index < GWI_COUNT(strategies))
        return &strategies[index]->info;
    const gwi_strategy *plugin = engine ? gwi_strategy_at(engine, index) : NULL;
    return plugin ? &plugin->info : NULL;
}

static gw_status read_options(const gw_engine_options *given, gw_engine_options *options) {
    GWI_TRY(gwi_read_options(options, sizeof *options, given, "gw_engine_options"));
    if ((unsigned)options->device > GW_DEVICE_GPU)
        return gwi_fail(GW_BAD_ARGUMENT, "unknown kind of device %d", (int)options->device);
    if (options->gpu_index < 0)
        return gwi_fail(GW_BAD_ARGUMENT, "the GPU index %d is negative", options->gpu_index);
    if (options->threads > GWI_MOST_THREADS && options->threads != GW_NO_THREADS)
        return gwi_fail(GW_BAD_ARGUMENT, "%zu threads were asked for, and the most is %d",
                        options->threads, GWI_MOST_THREADS);
    if (isnan(options->max_launch_ms) || options->max_launch_ms < 0)
        return gwi_fail(GW_BAD_ARGUMENT, "max_launch_ms must be 0 or more");
    if (!options->allocate != !options->release)
        return gwi_fail(GW_BAD_ARGUMENT, "give both the allocate and release hooks, or neither");

    if (!gwi_has_threads())
        options->threads = GW_NO_THREADS;
    if (!options->threads)
        options->threads = GWI_MIN(gwi_processor_count(), GWI_MOST_THREADS);
    if (!options->index_budget)
        options->index_budget = DEFAULT_INDEX_BUDGET;
    options->max_launch_ms = options->max_launch_ms > 0
                                 ? fmin(options->max_launch_ms, LONGEST_LAUNCH_MS)
                                 : DEFAULT_LAUNCH_MS;
    return GW_OK;
}

static gw_status open_gpu(gw_engine *engine) {
    if (engine->options.device == GW_DEVICE_CPU)
        return gwi_fail(GW_NO_DEVICE, "the CPU was chosen as the device");
    GWI_TRY(gwi_device_open(engine->allocator, &engine->options, &engine->device));
    gwi_warm_kernels(engine);
    gwi_contention_start(engine);
    const char *loss = gwi_device_lost(engine->device);
    if (loss) {
        gwi_set_message("%s", loss);
        gwi_contention_stop(engine);
        gwi_stream_drop_idle(engine->device);
        gwi_device_close(engine->device);
        engine->device = NULL;
        return GW_NO_DEVICE;
    }
    gwi_device_trim(engine->device);
    gwi_warm_transfers(engine);
    return GW_OK;
}

static gw_status start(gw_engine *engine) {
    engine->threadless = engine->options.threads == GW_NO_THREADS;
    if (engine->threadless)
        engine->options.threads = 1;
    GWI_TRY(gwi_pool_start(engine->allocator, engine->threadless ? 0 : engine->options.threads,
                           &engine->pool));
    const gw_status status = open_gpu(engine);
    if (status != GW_NO_DEVICE)
        return status;
    if (engine->options.device == GW_DEVICE_GPU)
        return gwi_fail(GW_NO_DEVICE, "no GPU can be used: %s", gw_error_message());
    (void)snprintf(engine->no_gpu_reason, sizeof engine->no_gpu_reason, "%s", gw_error_message());
    return GW_OK;
}

static void destroy(gw_engine *engine) {
    gwi_contention_stop(engine);
    gw_engine_trim(engine);
    gwi_device_close(engine->device);
    gwi_pool_free(engine->pool);
    gwi_pool_free(engine->background);
    for (size_t i = 0; i < engine->plugin_count; i++)
        gwi_free(engine->plugins[i]);
    gwi_free((void *)engine->plugins);
    gwi_mutex_destroy(&engine->lock);
    gwi_allocator_release(engine->allocator);
    gwi_free(engine);
}

gw_status gw_engine_create(const gw_engine_options *options, gw_engine **engine) {
    GWI_REQUIRE(engine);
    *engine = NULL;
    gw_engine_options chosen;
    GWI_TRY(read_options(options, &chosen));
    gwi_allocator *allocator = gwi_allocator_create(&chosen);
    gw_engine *made = allocator ? gwi_alloc(allocator, 1, sizeof *made) : NULL;
    if (!made) {
        gwi_allocator_release(allocator);
        return GW_OUT_OF_MEMORY;
    }
    *made = (gw_engine){.references = 1,
                        .destroy = destroy,
                        .options = chosen,
                        .allocator = allocator,
                        .built_in = strategies,
                        .built_in_count = GWI_COUNT(strategies),
                        .lock = GWI_MUTEX_INITIALISER};
    made->options.log = NULL; // The caller need not hear of the indexes that warming up builds.
    const gw_status status = start(made);
    if (status != GW_OK) {
        gw_engine_destroy(made);
        return status;
    }
    made->options.log = chosen.log;
    if (made->device)
        gwi_log(made, GW_LOG_INFO, "running on %s", gwi_device_gpu(made->device)->name);
    else
        gwi_log(made, GW_LOG_INFO, "running on the CPU: %s", made->no_gpu_reason);
    *engine = made;
    return GW_OK;
}

void gw_engine_destroy(gw_engine *engine) {
    if (!engine || gwi_check_not_forked(engine) != GW_OK)
        return;
    atomic_store(&engine->closing.raised, true);
    gwi_pool_stop(engine->pool);
    gwi_lock(&engine->lock);
    gwi_thread_pool *background = engine->background;
    gwi_unlock(&engine->lock);
    gwi_pool_stop(background);
    gw_engine_trim(engine); // A map or a field may keep the rest for long.
    gwi_engine_release(engine);
}

gw_status gw_engine_get_info(gw_engine *engine, gw_engine_info *info) {
    GWI_REQUIRE(engine);
    GWI_REQUIRE(info);
    if (info->size < sizeof info->size)
        return gwi_fail(GW_BAD_ARGUMENT, "start a gw_engine_info from gw_default_engine_info()");
    gw_engine_info ours = {
        .size = info->size,
        .device = "cpu",
        .no_gpu_reason = engine->device ? gwi_device_lost(engine->device) : engine->no_gpu_reason,
        .gpu_index = -1,
        .threads = engine->threadless ? 0 : engine->options.threads,
        .host_bytes = gwi_allocator_bytes(engine->allocator),
    };
    if (engine->device)
        gwi_device_describe(engine->device, &ours);
    if (!ours.no_gpu_reason) {
        const gwi_gpu *gpu = gwi_device_gpu(engine->device);
        ours.device = gpu->name;
        ours.gpu_index = gpu->index;
        ours.driver_version = gpu->driver_version;
        ours.multiprocessors = (size_t)gpu->multiprocessors;
    }
    memcpy(info, &ours, GWI_MIN(info->size, sizeof ours));
    return GW_OK;
}

void gw_engine_trim(gw_engine *engine) {
    if (!engine)
        return;
    gwi_workspace_drop_idle(engine);
    if (engine->device) {
        gwi_device_trim(engine->device);
        gwi_stream_drop_idle(engine->device);
    }
    gwi_allocator_trim(engine->allocator);
}
