#include "strategy.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"

gw_status gwi_check_cancelled(const gwi_setup *setup) {
    return gwi_pace_poll(&setup->pace);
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
        return &engine->built_in[index];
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
