#include "strategy.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/device/device.h"

#include <assert.h>

// ---- Who can serve

// In the order of their bits.
static const char *const feature_names[] = {
    "weighted maps",
    "move rules other than no-corners",
    "hexes",
    "wrap, or edges such as links",
    "weights other than bytes, the mean step or equal diagonals",
    "edges such as one-way steps",
    "edges such as thin walls",
    "reproducible paths",
    "fields, or partial paths within a cost limit",
    "starting costs",
    "step costs",
    "travel at any angle",
};

static_assert(GWI_EVERY_FEATURE == (1 << GWI_COUNT(feature_names)) - 1, "a feature has no name");

gw_status gwi_check_device(const gw_engine *engine, const gwi_strategy *strategy) {
    const char *name = strategy->info.name;
    if (!strategy->info.needs_gpu)
        return GW_OK;
    if (!engine->device)
        return gwi_fail(GW_NO_DEVICE, "%s needs a GPU: %s", name, engine->no_gpu_reason);
    const char *loss = gwi_device_lost(engine->device);
    return loss ? gwi_fail(GW_DEVICE_LOST, "%s cannot run: %s", name, loss) : GW_OK;
}

gw_status gwi_fits(const gwi_setup *setup, const gwi_strategy *strategy) {
    GWI_ASSERT(strategy->info.builds_fields == ((strategy->serves & GWI_FLOODS) != 0));
    GWI_TRY(gwi_check_device(setup->engine, strategy));
    const gwi_features lacking = setup->needs & ~strategy->serves;
    // These bring other needs with them, which the user never asked for.
    const gwi_features asked = lacking & (GWI_STEP_COSTS | GWI_ANY_ANGLE);
    if (lacking)
        return gwi_fail(GW_UNSUPPORTED, "unsupported: %s does not support %s", strategy->info.name,
                        feature_names[gwi_lowest_bit(asked ? asked : lacking)]);
    if (!strategy->check)
        return GW_OK;
    gwi_setup own = *setup;
    own.strategy = strategy;
    return strategy->check(&own);
}

// ---- Running searches

// A job on the CPU looks up this often, to see if it is cancelled or should make way.
static const double JOB_SLICE_MS = 0.5;

gw_status gwi_check_cancelled(const gwi_setup *setup) {
    return gwi_pace_poll(&setup->pace);
}

gwi_budget gwi_full_budget(const gwi_setup *setup) {
    const double launch = setup->engine->options.max_launch_ms;
    const bool brief = setup->pace.cancel && !setup->strategy->info.needs_gpu;
    return (gwi_budget){UINT64_MAX, brief ? GWI_MIN(launch, JOB_SLICE_MS) : launch};
}

// It then reads out a field if there is a window, and else a route.
static gw_status run_to_end(const gwi_task *task, const gwi_field_window *window, bool waypoints,
                            gwi_route *route) {
    const gwi_setup *setup = task->setup;
    const gwi_strategy *strategy = setup->strategy;
    void *search = NULL;
    GWI_TRY(strategy->begin(task, &search));
    gw_status status = GW_OK;
    for (bool done = false; !done && status == GW_OK;) {
        status = gwi_check_cancelled(setup);
        if (status == GW_OK)
            status = strategy->advance(search, gwi_full_budget(setup), &done);
    }
    if (status == GW_OK)
        status =
            window ? strategy->field(search, window) : strategy->route(search, waypoints, route);
    strategy->end(search);
    return status;
}

gw_status gwi_solve(const gwi_task *task, bool waypoints, gwi_route *route) {
    GWI_ASSERT(task->source_count == 1 && task->target_count > 0 && !task->backward);
    GWI_ASSERT(!(task->setup->needs & ~task->setup->strategy->serves));
    return run_to_end(task, NULL, waypoints, route);
}

gw_status gwi_flood(const gwi_task *task, const gwi_field_window *window) {
    GWI_ASSERT(task->source_count > 0 && task->target_count == 0);
    GWI_ASSERT(!window->on_device || task->setup->strategy->info.needs_gpu);
    return run_to_end(task, window, false, NULL);
}

gwi_rects gwi_flood_extent(const gwi_task *task, void *search) {
    const gwi_setup *setup = task->setup;
    const gwi_layer *layer = setup->layer;
    gwi_rects rects = {0};
    if (setup->strategy->reached) {
        setup->strategy->reached(search, &rects);
        return rects;
    }
    const uint64_t steps = layer->link_set ? GW_MAX_SIDE : setup->limit / layer->cheapest_straight;
    const int32_t reach = (int32_t)GWI_MIN(steps, GW_MAX_SIDE);
    const gwi_heuristic box = gwi_layer_heuristic(layer, task->sources, task->source_count);
    gwi_rects_add(&rects, gwi_rect_grow((gw_rect){box.left, box.top, box.right - box.left + 1,
                                                  box.bottom - box.top + 1},
                                        reach, reach, gwi_layer_rect(layer)));
    return rects;
}

void gwi_add_work(gw_report *total, const gw_report *part) {
    total->expanded += part->expanded;
    total->steps += part->steps;
    total->launches += part->launches;
    total->device_bytes = GWI_MAX(total->device_bytes, part->device_bytes);
}

// ---- An engine's list of strategies

// The engine's lock must be held.
static const gwi_strategy *entry_at(const gw_engine *engine, size_t index) {
    if (index < engine->built_in_count)
        return engine->built_in[index];
    index -= engine->built_in_count;
    return index < engine->plugin_count ? engine->plugins[index] : NULL;
}

// Likewise.
static const gwi_strategy *look_up(const gw_engine *engine, const char *name) {
    size_t index = 0;
    while (entry_at(engine, index) && strcmp(name, entry_at(engine, index)->info.name) != 0)
        index++;
    return entry_at(engine, index);
}

const gwi_strategy *gwi_strategy_at(gw_engine *engine, size_t index) {
    gwi_lock(&engine->lock);
    const gwi_strategy *strategy = entry_at(engine, index);
    gwi_unlock(&engine->lock);
    return strategy;
}

const gwi_strategy *gwi_plainest_strategy(const gw_engine *engine, gwi_features needs) {
    const gwi_strategy *const *strategy = engine->built_in;
    while ((needs & ~(*strategy)->serves) || (*strategy)->info.needs_gpu)
        strategy++;
    return *strategy;
}

gw_status gwi_find_strategy(gw_engine *engine, const char *name, const gwi_strategy **strategy) {
    *strategy = NULL;
    if (!name || strcmp(name, "auto") == 0)
        return GW_OK;
    gwi_lock(&engine->lock);
    *strategy = look_up(engine, name);
    gwi_unlock(&engine->lock);
    if (*strategy)
        return GW_OK;
    gwi_set_message("unknown strategy '%.100s': choose from", name);
    for (size_t i = 0; gwi_strategy_at(engine, i); i++)
        gwi_set_message("%s%s %s", gw_error_message(), i ? "," : "",
                        gwi_strategy_at(engine, i)->info.name);
    return GW_BAD_ARGUMENT;
}

static gw_status add(gw_engine *engine, gwi_strategy *strategy) {
    const char *name = strategy->info.name;
    if (look_up(engine, name))
        return gwi_fail(GW_BAD_ARGUMENT, "there is already a strategy named '%s'", name);
    gwi_strategy **list = (gwi_strategy **)gwi_reserve(engine->allocator, (void *)engine->plugins,
                                                       engine->plugin_count + 1, sizeof *list);
    if (!list)
        return GW_OUT_OF_MEMORY;
    list[engine->plugin_count++] = strategy;
    engine->plugins = list;
    return GW_OK;
}

gw_status gwi_add_strategy(gw_engine *engine, gwi_strategy *strategy) {
    gwi_lock(&engine->lock);
    const gw_status status = add(engine, strategy);
    gwi_unlock(&engine->lock);
    return status;
}
