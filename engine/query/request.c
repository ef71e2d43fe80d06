#include "request.h"

#include "engine/core/engine_state.h"
#include "engine/core/options.h"
#include "engine/core/status.h"
#include "engine/device/device.h"
#include "engine/map/layer_cache.h"
#include "engine/map/map.h"
#include "engine/platform/clock.h"
#include "prices.h"

#include <math.h>

static const uint64_t KNOWN_FLAGS = 2 * GW_NO_DIRECTIONS - 1;
static const uint64_t FIELD_FLAGS =
    GW_LIMIT_COST | GW_OUTWARD | GW_FLOAT_COSTS | GW_NO_COSTS | GW_NO_DIRECTIONS;

// No path costs this much, so larger limits and deltas change nothing.
static const double DEAREST_PATH = 1e11;

gw_status gwi_check_point(const gwi_weights *map, const char *what, gw_point point) {
    if (point.x < 0 || point.y < 0 || point.x >= map->width || point.y >= map->height)
        return gwi_fail(GW_BAD_ARGUMENT, "the %s %d,%d is outside the %dx%d map", what, point.x,
                        point.y, map->width, map->height);
    return GW_OK;
}

gw_status gwi_check_pairs(const gw_pair *pairs, size_t count) {
    if (count && !pairs)
        return gwi_fail(GW_BAD_ARGUMENT, "the count is %zu, but pairs is null", count);
    if (count > SIZE_MAX / 2 / sizeof *pairs)
        return gwi_fail(GW_TOO_LARGE, "%zu pairs cannot be held in memory", count);
    return GW_OK;
}

static gw_status check_options(const gw_query *query) {
    if (!gw_moves_name(query->moves))
        return gwi_fail(GW_BAD_ARGUMENT, "unknown move rule %d", (int)query->moves);
    if (query->agent_size < 0 || query->agent_size > GW_MAX_SIDE)
        return gwi_fail(GW_BAD_ARGUMENT, "the agent size %d is not from 1 to %d", query->agent_size,
                        GW_MAX_SIDE);
    if (query->flags & ~KNOWN_FLAGS)
        return gwi_fail(GW_BAD_ARGUMENT, "unknown query flags 0x%llx",
                        (unsigned long long)(query->flags & ~KNOWN_FLAGS));
    if ((query->flags & GW_NO_COSTS) && (query->flags & (GW_FLOAT_COSTS | GW_NO_DIRECTIONS)))
        return gwi_fail(GW_BAD_ARGUMENT, "GW_NO_COSTS cannot be joined with %s",
                        query->flags & GW_FLOAT_COSTS ? "GW_FLOAT_COSTS" : "GW_NO_DIRECTIONS");
    if ((query->flags & GW_LIMIT_COST) && (isnan(query->max_cost) || query->max_cost < 0))
        return gwi_fail(GW_BAD_ARGUMENT, "the cost limit must be 0 or more");
    if (isnan(query->wave_delta) || query->wave_delta < 0)
        return gwi_fail(GW_BAD_ARGUMENT, "the wave delta must be 0 or more");
    return GW_OK;
}

// Checks the ends that the request uses, and gives it its own copy of the goals.
static gw_status take_ends(gwi_request *request, const gw_point *goals, size_t count) {
    if (request->kind == GWI_FOR_BATCH && count)
        return gwi_fail(GW_BAD_ARGUMENT, "a batch takes one goal from each pair, not a list");
    if (request->kind != GWI_FOR_PATH && request->kind != GWI_FOR_FIELD)
        return GW_OK;
    const gwi_weights *map = &request->snapshot->weights;
    gw_query *query = &request->query;
    if (request->kind == GWI_FOR_PATH)
        GWI_TRY(gwi_check_point(map, "start", query->start));
    if (!count)
        return gwi_check_point(map, "goal", query->goal);
    if (!goals)
        return gwi_fail(GW_BAD_ARGUMENT, "goal_count is %zu, but goals is null", count);
    if (count > INT32_MAX)
        return gwi_fail(GW_TOO_LARGE, "%zu goals are too many: the most is %d", count, INT32_MAX);
    for (size_t i = 0; i < count; i++)
        GWI_TRY(gwi_check_point(map, "goal", goals[i]));
    gw_point *copy = gwi_alloc(request->setup.engine->heap, count, sizeof *copy);
    if (!copy)
        return GW_OUT_OF_MEMORY;
    query->goals = memcpy(copy, goals, count * sizeof *copy);
    query->goal_count = count;
    return GW_OK;
}

// A path's reported cost, even when printed to six places, must admit that path as a limit. Its
// integer cost is up to 1.6 ppm higher.
static uint64_t integer_limit(const gw_query *query) {
    if (!(query->flags & GW_LIMIT_COST) || query->max_cost >= DEAREST_PATH)
        return GWI_NO_COST;
    return (uint64_t)((query->max_cost * (1 + 1.6e-6) + 1e-6) * GWI_STRAIGHT);
}

gw_status gwi_request_make(gwi_request *request, gwi_request_kind kind, gw_map *map,
                           const gw_query *query) {
    *request = (gwi_request){.kind = kind};
    if (!map)
        return gwi_fail(GW_BAD_ARGUMENT, "the map is null");
    if (!query && (kind == GWI_FOR_PATH || kind == GWI_FOR_FIELD))
        return gwi_fail(GW_BAD_ARGUMENT, "the query is null");
    gw_query given;
    GWI_TRY(gwi_read_options(&given, sizeof given, query, "gw_query"));
    GWI_TRY(check_options(&given));
    request->query = given;
    request->query.goals = NULL;
    request->query.goal_count = 0;
    request->query.strategy = NULL;
    request->query.agent_size = GWI_MAX(given.agent_size, 1);
    if (kind == GWI_FOR_FIELD)
        request->query.flags &= FIELD_FLAGS;

    request->snapshot = gwi_map_hold(map);
    request->report.map_version = request->snapshot->weights.version;
    request->setup = (gwi_setup){
        .engine = request->snapshot->engine,
        .limit = integer_limit(&given),
        .wave_delta = (uint64_t)ceil(fmin(given.wave_delta, DEAREST_PATH) * GWI_STRAIGHT),
        .canonical = gwi_request_has(request, GW_REPRODUCIBLE),
    };
    GWI_TRY(gwi_find_strategy(request->setup.engine, given.strategy, &request->named));
    request->setup.strategy = request->named ? request->named : request->setup.engine->built_in;
    return take_ends(request, given.goals, given.goal_count);
}

gw_status gwi_request_open(gwi_request *request) {
    GWI_ASSERT(request->snapshot && !request->setup.layer);
    request->busy_since = gwi_now_ms();
    GWI_TRY(gwi_check_cancelled(&request->setup));
    GWI_TRY(gwi_snapshot_layer(request->snapshot, request->query.moves, request->query.agent_size,
                               &request->setup.layer));
    gwi_snapshot_release(request->snapshot);
    request->snapshot = NULL;
    request->setup.labelling_us = gwi_price_labels(request->setup.layer);

    gwi_device *device = request->setup.engine->device;
    if (!request->named && device && gwi_device_lost(device))
        (void)snprintf(request->fallback, sizeof request->fallback, "%s", gwi_device_lost(device));
    if (request->kind != GWI_ABOUT_MAP &&
        gwi_load_relaxed(&request->setup.engine->last_moves) != request->query.moves)
        gwi_store_relaxed(&request->setup.engine->last_moves, request->query.moves);
    const bool searches = request->named && request->kind != GWI_ABOUT_MAP;
    return searches ? gwi_request_fits(request, request->named) : GW_OK;
}

gw_status gwi_request_begin(gwi_request *request, gwi_request_kind kind, gw_map *map,
                            const gw_query *query) {
    GWI_TRY(gwi_request_make(request, kind, map, query));
    return gwi_request_open(request);
}

void gwi_request_close(gwi_request *request) {
    gwi_free(request->query.goals);
    gwi_layer_release(request->setup.layer);
    gwi_snapshot_release(request->snapshot);
}

const gw_point *gwi_request_goals(const gwi_request *request, size_t *count) {
    *count = GWI_MAX(request->query.goal_count, 1);
    return request->query.goal_count ? request->query.goals : &request->query.goal;
}

gw_status gwi_request_fits(const gwi_request *request, const gwi_strategy *strategy) {
    const gw_engine *engine = request->setup.engine;
    const char *name = strategy->info.name;
    if (strategy->info.needs_gpu && !engine->device)
        return gwi_fail(GW_NO_DEVICE, "%s needs a GPU: %s", name, engine->no_gpu_reason);
    if (strategy->info.needs_gpu && gwi_device_lost(engine->device))
        return gwi_fail(GW_DEVICE_LOST, "%s cannot run: %s", name, gwi_device_lost(engine->device));
    if (!strategy->info.builds_fields && request->kind == GWI_FOR_FIELD)
        return gwi_fail(GW_UNSUPPORTED, "unsupported: %s does not build fields", name);
    if (!strategy->info.builds_fields && gwi_request_has(request, GW_ALLOW_PARTIAL) &&
        request->setup.limit != GWI_NO_COST)
        return gwi_fail(GW_UNSUPPORTED, "unsupported: %s finds no partial path within a cost limit",
                        name);
    gwi_setup setup = request->setup;
    setup.strategy = strategy;
    return strategy->methods->check ? strategy->methods->check(&setup) : GW_OK;
}

bool gwi_request_falls_back(gwi_request *request, gw_status status) {
    const gw_strategy_info *chosen = &request->setup.strategy->info;
    if (request->named)
        return false;
    if (chosen->uses_index && status == GW_UNSUPPORTED) {
        request->without_index = true;
        return true;
    }
    if (!chosen->needs_gpu ||
        (status != GW_DEVICE_LOST && status != GW_DEVICE_FAILED && status != GW_OUT_OF_MEMORY))
        return false;
    (void)snprintf(request->fallback, sizeof request->fallback, "%s", gw_error_message());
    gwi_log(request->setup.engine, GW_LOG_WARNING, "going on with the CPU: %s", request->fallback);
    request->setup.strategy = request->setup.engine->built_in;
    request->report.device_bytes = 0;
    return true;
}

static const char *keep_text(char *buffer, const char *text) {
    if (!text)
        return NULL;
    const size_t length = GWI_MIN(strlen(text), GWI_NAME_SIZE - 1);
    buffer[length] = '\0';
    return memcpy(buffer, text, length);
}

void gwi_keep_report(gwi_kept_report *kept, const gw_report *report) {
    kept->report = *report;
    kept->report.strategy = keep_text(kept->strategy, report->strategy);
    kept->report.device = keep_text(kept->device, report->device);
    kept->report.fallback = keep_text(kept->fallback, report->fallback);
}

void gwi_request_report(gwi_request *request, gwi_kept_report *kept) {
    const gw_strategy_info *strategy = &request->setup.strategy->info;
    gw_report *report = &request->report;
    report->strategy = strategy->name;
    report->device =
        strategy->needs_gpu ? gwi_device_gpu(request->setup.engine->device)->name : "cpu";
    report->fallback = request->fallback[0] ? request->fallback : NULL;
    const double now = gwi_now_ms();
    report->ms += now - request->busy_since;
    request->busy_since = now;
    gwi_keep_report(kept, report);
}
