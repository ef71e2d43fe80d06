// The strategy table. The command, the viewer, the benchmark and the tests all read it.
#include "engine_state.h"

// A build without CUDA still knows the names, so that it can say why they cannot run.
#ifdef GWI_KERNELS
#define ON_GPU(symbol, text) &(symbol)
#else
#define ON_GPU(symbol, text)                                                                       \
    &(const gwi_strategy){                                                                         \
        .info = {.name = (text), .summary = "needs a build with CUDA", .needs_gpu = true}}
#endif

static const gwi_strategy *const table[] = {
    &gwi_sequential,
    ON_GPU(gwi_device_function, "device-function"),
    ON_GPU(gwi_neighbour_lists, "neighbour-lists"),
    ON_GPU(gwi_single_kernel, "single-kernel"),
    ON_GPU(gwi_streams, "streams"),
    ON_GPU(gwi_kernel_per_neighbour, "kernel-per-neighbour"),
    ON_GPU(gwi_tiles, "tiles"),
    ON_GPU(gwi_corners, "corners"),
    &gwi_corners_cpu,
};

static const gw_strategy_info automatic = {
    .name = "auto",
    .summary = "the fastest that fits the map, the query and the machine",
    .builds_fields = true,
    .uses_index = true,
};

const gwi_strategy *gwi_built_in_strategy(size_t index) {
    return index < GWI_COUNT(table) ? table[index] : NULL;
}

static const gwi_strategy *registered_strategy(gw_engine *engine, size_t index) {
    pthread_mutex_lock(&engine->lock);
    const gwi_strategy *strategy =
        index < engine->registered_count ? engine->registered[index] : NULL;
    pthread_mutex_unlock(&engine->lock);
    return strategy;
}

const gw_strategy_info *gw_engine_strategy(gw_engine *engine, size_t index) {
    if (index <= GWI_COUNT(table))
        return index < GWI_COUNT(table) ? &table[index]->info : &automatic;
    const gwi_strategy *strategy =
        engine ? registered_strategy(engine, index - GWI_COUNT(table) - 1) : NULL;
    return strategy ? &strategy->info : NULL;
}

// The engine's lock must be held.
static const gwi_strategy *look_up(const gw_engine *engine, const char *name) {
    for (size_t i = 0; i < GWI_COUNT(table); i++)
        if (strcmp(name, table[i]->info.name) == 0)
            return table[i];
    for (size_t i = 0; i < engine->registered_count; i++)
        if (strcmp(name, engine->registered[i]->info.name) == 0)
            return engine->registered[i];
    return NULL;
}

gw_status gwi_find_strategy(gw_engine *engine, const char *name, const gwi_strategy **strategy) {
    *strategy = NULL;
    if (!name || strcmp(name, automatic.name) == 0)
        return GW_OK;
    pthread_mutex_lock(&engine->lock);
    *strategy = look_up(engine, name);
    pthread_mutex_unlock(&engine->lock);
    if (*strategy)
        return GW_OK;
    gwi_set_message("unknown strategy '%.100s': choose from", name);
    for (size_t i = 0; gw_engine_strategy(engine, i); i++)
        gwi_set_message("%s%s %s", gw_error_message(), i ? "," : "",
                        gw_engine_strategy(engine, i)->name);
    return GW_BAD_ARGUMENT;
}

static gw_status add(gw_engine *engine, gwi_strategy *strategy) {
    const char *name = strategy->info.name;
    if (look_up(engine, name) || strcmp(name, automatic.name) == 0)
        return gwi_fail(GW_BAD_ARGUMENT, "there is already a strategy named '%s'", name);
    gwi_strategy **list = (gwi_strategy **)gwi_reserve(engine->heap, (void *)engine->registered,
                                                       engine->registered_count + 1, sizeof *list);
    if (!list)
        return GW_OUT_OF_MEMORY;
    list[engine->registered_count++] = strategy;
    engine->registered = list;
    return GW_OK;
}

gw_status gwi_engine_add_strategy(gw_engine *engine, gwi_strategy *strategy) {
    pthread_mutex_lock(&engine->lock);
    const gw_status status = add(engine, strategy);
    pthread_mutex_unlock(&engine->lock);
    return status;
}
