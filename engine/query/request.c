#include "request.h"

#include "arguments.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/device/device.h"
#include "engine/map/layer_cache.h"
#include "engine/map/map.h"
#include "engine/map/regions.h"
#include "engine/platform/clock.h"
#include "engine/rules/units.h"

#include <math.h>

static const uint64_t PATH_FLAGS = GW_ALLOW_PARTIAL | GW_SMOOTH | GW_REPRODUCIBLE |
                                   GW_MOVE_BLOCKED_START | GW_WAYPOINTS | GW_WALK_OUT;

// Labels take longer than the cells do, so a larger layer gets them only when they would pay.
// So does any layer that an edit has left without them.
enum { MOST_CELLS_LABELLED_AT_ONCE = 1 << 16 };

// ---- Making a request

// Leaves out what this kind of request does not use.
static gw_status drop_unused(gw_query *query, gwi_request_kind kind) {
    if (kind == GWI_FOR_BATCH && (query->goal_count || query->area_count))
        return gwi_fail(GW_BAD_ARGUMENT, "a batch takes one goal from each pair, not a list");
    if (kind == GWI_FOR_FIELD) {
        query->flags &= ~PATH_FLAGS;
        return GW_OK;
    }
    query->stop_count = 0;
    if (kind == GWI_FOR_PATH || kind == GWI_FOR_BATCH)
        query->goal_costs = NULL;
    if (kind != GWI_FOR_PATH)
        query->goal_count = query->area_count = 0;
    return GW_OK;
}

static void survey_starting_costs(gwi_request *request) {
    const double *costs = request->query.goal_costs;
    const size_t count = gwi_goal_count(&request->query);
    request->base = costs[0];
    for (size_t i = 1; i < count; i++)
        request->base = fmin(request->base, costs[i]);
    for (size_t i = 0; i < count; i++)
        request->rules.fractional_starts |= !gwi_is_whole(costs[i] - request->base, GWI_STRAIGHT);
}

static gw_status read_query(gwi_request *request, const gw_query *given) {
    const gwi_weights *map = request->snapshot.weights;
    gw_query *query = &request->query;
    float table[GWI_BYTE_VALUES];
    GWI_TRY(gwi_read_options(query, sizeof *query, given, "gw_query"));
    GWI_TRY(drop_unused(query, request->kind));
    GWI_TRY(gwi_read_layer_kind(query, map, table, &request->rules));
    GWI_TRY(gwi_check_options(query, map));
    GWI_TRY(gwi_find_strategy(map->engine, query->strategy, &request->named));
    if (request->kind == GWI_FOR_PATH)
        GWI_TRY(gwi_check_point(map, "start", query->start));
    if (request->kind == GWI_FOR_PATH || request->kind == GWI_FOR_FIELD)
        GWI_TRY(gwi_check_goals(query, map));
    // A request with no ends does not read the starting costs, but they bear on who can serve it.
    request->has_starting_costs = query->goal_costs != NULL;
    if (request->kind != GWI_FOR_FIELD)
        query->goal_costs = NULL;
    GWI_TRY(gwi_copy_lists(map->engine->allocator, query, &request->rules, &request->lists));
    if (query->occupied_count)
        GWI_TRY(gwi_snapshot_occupy(&request->snapshot, query->occupied, query->occupied_count));
    if (query->goal_costs)
        survey_starting_costs(request);
    query->strategy = NULL;
    query->costs = NULL;
    query->occupied = NULL;
    return GW_OK;
}

gw_status gwi_request_make(gwi_request *request, gwi_request_kind kind, gw_map *map,
                           const gw_query *query) {
    *request = (gwi_request){.kind = kind};
    if (!map)
        return gwi_fail(GW_BAD_ARGUMENT, "the map is null");
    if (!query && (kind == GWI_FOR_PATH || kind == GWI_FOR_FIELD))
        return gwi_fail(GW_BAD_ARGUMENT, "the query is null");
    GWI_TRY(gwi_check_not_forked(gwi_map_engine(map)));
    request->snapshot.weights = gwi_map_hold(map);
    request->layers = gwi_map_hold_layers(map);
    request->report.map_version = request->snapshot.weights->version;
    GWI_TRY(read_query(request, query));
    gw_engine *engine = gwi_map_engine(map);
    request->setup = (gwi_setup){
        .engine = engine,
        .strategy = request->named ? request->named : engine->built_in,
        .canonical = gwi_request_has(request, GW_REPRODUCIBLE),
    };
    return GW_OK;
}

// ---- Opening it

static gw_status vacate_own_cells(const gwi_request *request, gwi_snapshot *snapshot) {
    const gw_query *query = &request->query;
    const bool outward = request->kind == GWI_FOR_FIELD && gwi_request_has(request, GW_OUTWARD);
    const size_t count = request->kind == GWI_FOR_PATH ? 1 : outward ? gwi_goal_count(query) : 0;
    if (!snapshot->occupied || !count)
        return GW_OK;
    gw_rect *units = gwi_alloc(request->setup.engine->allocator, count, sizeof *units);
    if (!units)
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++) {
        units[i] = outward ? gwi_goal_rect(query, i) : gwi_rect_at(query->start);
        units[i].width += request->rules.agent_size - 1;
        units[i].height += request->rules.agent_size - 1;
    }
    const gw_status status = gwi_snapshot_vacate(snapshot, units, count, request->rules.wrap);
    gwi_free(units);
    return status;
}

gw_status gwi_request_take_layer(const gwi_request *request, const gwi_layer_kind *rules,
                                 gwi_layer **layer) {
    gwi_snapshot snapshot = gwi_snapshot_retain(request->snapshot);
    gw_status status = vacate_own_cells(request, &snapshot);
    if (status == GW_OK)
        status = gwi_take_layer(request->layers, rules, snapshot, layer);
    gwi_snapshot_release(&snapshot);
    return status;
}

static uint64_t integer_limit(const gwi_request *request) {
    const gwi_layer *layer = request->setup.layer;
    if (!gwi_request_has(request, GW_LIMIT_COST))
        return GWI_NO_COST;
    return gwi_limit_in(layer->scale.unit, request->query.max_cost - request->base,
                        layer->scale.range, layer->scale.fine, layer->kind.denominator);
}

gw_status gwi_request_open(gwi_request *request) {
    gwi_setup *setup = &request->setup;
    GWI_ASSERT(!request->opened);
    if (!setup->layer) {
        request->busy_since = gwi_now_ms();
        GWI_TRY(gwi_check_cancelled(setup));
        GWI_TRY(gwi_request_take_layer(request, &request->rules, &setup->layer));
    }
    gwi_layer *layer = setup->layer;
    GWI_ASSERT(layer);
    GWI_TRY(gwi_layer_make_ready(layer, &setup->pace));
    if (layer->width * layer->height <= MOST_CELLS_LABELLED_AT_ONCE &&
        !request->snapshot.occupied && !request->single_use && !gwi_layer_has_had_labels(layer))
        GWI_TRY(gwi_layer_label(layer, &setup->pace, NULL));
    request->opened = true;
    setup->limit = integer_limit(request);
    setup->wave_delta =
        (uint64_t)ceil(fmin(request->query.wave_delta * layer->scale.unit, GWI_DEAREST_PATH));

    gwi_device *device = setup->engine->device;
    if (!request->named && device && gwi_device_lost(device))
        (void)snprintf(request->fallback, sizeof request->fallback, "%s", gwi_device_lost(device));
    if (request->kind == GWI_ABOUT_MAP || request->kind == GWI_FOR_PREPARING)
        return GW_OK;
    if (!gwi_is_hex(layer->kind.moves) &&
        gwi_load_relaxed(&setup->engine->last_moves) != layer->kind.moves)
        gwi_store_relaxed(&setup->engine->last_moves, layer->kind.moves);
    const uint32_t step_flags = request->query.flags & (GW_MEAN_STEP | GW_EQUAL_DIAGONALS);
    if (gwi_load_relaxed(&setup->engine->last_step_flags) != step_flags)
        gwi_store_relaxed(&setup->engine->last_step_flags, step_flags);
    return request->named ? gwi_request_fits(request, request->named) : GW_OK;
}

gw_status gwi_request_begin(gwi_request *request, gwi_request_kind kind, gw_map *map,
                            const gw_query *query) {
    GWI_TRY(gwi_request_make(request, kind, map, query));
    return gwi_request_open(request);
}

void gwi_request_close(gwi_request *request) {
    gwi_free(request->lists);
    gwi_layer_release(request->setup.layer);
    gwi_layer_pool_release(request->layers);
    gwi_snapshot_release(&request->snapshot);
}

// ---- Strategies and reports

// The waves, and so the plugins, know only the cells' bytes and bits.
static gw_status check_waves(const gwi_request *request, const char *name) {
    const gwi_layer *layer = request->setup.layer;
    const char *lacking =
        request->has_starting_costs                       ? "starting costs"
        : layer->link_set || gwi_has_one_way_steps(layer) ? "links, one-way steps or wrap"
        : gwi_is_hex(layer->kind.moves)                   ? "hexes"
        : layer->steps.weights ? "weights other than bytes, the mean step or equal diagonals"
                               : NULL;
    return lacking ? gwi_fail(GW_UNSUPPORTED, "unsupported: %s does not support %s", name, lacking)
                   : GW_OK;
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
    if (strategy->info.uses_waves)
        GWI_TRY(check_waves(request, name));
    gwi_setup setup = request->setup;
    setup.strategy = strategy;
    return strategy->methods->check ? strategy->methods->check(&setup) : GW_OK;
}

bool gwi_request_may_be_refused(const gwi_request *request) {
    const gwi_strategy *named = request->named;
    if (!named)
        return false;
    gwi_device *device = request->setup.engine->device;
    const gwi_layer_kind *rules = &request->rules;
    const gwi_weights *weights = request->snapshot.weights;
    const size_t *edges = weights->edges.counts;
    const bool only_bytes = !weights->real && !rules->table && !rules->wrap && !rules->mean_step &&
                            !rules->equal_diagonals && !edges[GW_EDGE_LINK] &&
                            !edges[GW_EDGE_BLOCKED_STEP] && !edges[GW_EDGE_THIN_WALL];
    const bool suits_corners = only_bytes && weights->range.heaviest <= 1 &&
                               rules->moves == GW_MOVES_NO_CORNERS && !request->setup.canonical;
    return (named->info.needs_gpu && (!device || gwi_device_lost(device))) ||
           (!named->info.builds_fields && gwi_request_has(request, GW_ALLOW_PARTIAL) &&
            gwi_request_has(request, GW_LIMIT_COST)) ||
           (named->info.uses_waves && !only_bytes) || (named->methods->check && !suits_corners);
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
