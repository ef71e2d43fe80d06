#include "request.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/device/device.h"
#include "engine/map/clearance.h"
#include "engine/map/layer_cache.h"
#include "engine/map/map.h"
#include "engine/map/regions.h"
#include "engine/platform/clock.h"
#include "engine/rules/units.h"

#include <math.h>

// The flags, in the groups of gridwave.h's table.
enum {
    RULE_FLAGS = GW_MEAN_STEP | GW_EQUAL_DIAGONALS | GW_IGNORE_STEP_COSTS | GW_ANY_ANGLE,
    SEARCH_FLAGS = RULE_FLAGS | GW_LIMIT_COST,
    PATH_FLAGS = SEARCH_FLAGS | GW_ALLOW_PARTIAL | GW_SMOOTH | GW_REPRODUCIBLE |
                 GW_MOVE_BLOCKED_START | GW_WALK_OUT,
    BATCH_FLAGS = PATH_FLAGS | GW_WAYPOINTS,
    FIELD_FLAGS = SEARCH_FLAGS | GW_OUTWARD | GW_FLOAT_COSTS | GW_NO_COSTS | GW_NO_DIRECTIONS |
                  GW_NEAREST_GOALS | GW_LIST_CELLS | GW_CROP_FIELD,
    ALL_FLAGS = BATCH_FLAGS | FIELD_FLAGS
};

// Labels take longer than the cells do, so a larger layer gets them only when they would pay.
// So does any layer that an edit has left without them.
enum { MOST_CELLS_LABELLED_AT_ONCE = 1 << 16 };

// ---- Checking arguments

gw_status gwi_check_pairs(const gw_pair *pairs, size_t count) {
    if (count && !pairs)
        return gwi_fail(GW_BAD_ARGUMENT, "the count is %zu, but pairs is null", count);
    if (count > SIZE_MAX / 2 / sizeof *pairs)
        return gwi_fail(GW_TOO_LARGE, "%zu pairs cannot be held in memory", count);
    return GW_OK;
}

static gw_status check_list(const char *count_name, size_t count, const char *name,
                            const void *list) {
    if (count && !list)
        return gwi_fail(GW_BAD_ARGUMENT, "%s is %zu, but %s is null", count_name, count, name);
    if (count > INT32_MAX)
        return gwi_fail(GW_TOO_LARGE, "%zu %s are too many: the most is %d", count, name,
                        INT32_MAX);
    return GW_OK;
}

// Everything but its ends and the rules of its layer.
static gw_status check_options(const gw_query *query, const gwi_weights *map) {
    if ((query->flags & GW_NO_COSTS) && (query->flags & (GW_FLOAT_COSTS | GW_NO_DIRECTIONS)))
        return gwi_fail(GW_BAD_ARGUMENT,
                        "GW_NO_COSTS cannot be joined with GW_FLOAT_COSTS or GW_NO_DIRECTIONS");
    if ((query->flags & GW_LIMIT_COST) &&
        (isnan(query->max_cost) || (query->max_cost < 0 && !query->goal_costs)))
        return gwi_fail(GW_BAD_ARGUMENT, "the cost limit must be 0 or more");
    if (isnan(query->wave_delta) || query->wave_delta < 0)
        return gwi_fail(GW_BAD_ARGUMENT, "the wave delta must be 0 or more");
    if (isnan(query->within) || query->within < 0)
        return gwi_fail(GW_BAD_ARGUMENT,
                        "the distance within which a goal is reached must be 0 or more");
    if (query->priority < GW_PRIORITY_LOW || query->priority > GW_PRIORITY_HIGH)
        return gwi_fail(GW_BAD_ARGUMENT, "unknown priority %d", (int)query->priority);
    if ((query->flags & GW_SMOOTH) && gwi_is_hex(query->moves))
        return gwi_fail(GW_UNSUPPORTED, "unsupported: paths on hexes are not smoothed");
    GWI_TRY(check_list("occupied_count", query->occupied_count, "occupied", query->occupied));
    return gwi_check_points(map, "occupied cell", query->occupied, query->occupied_count);
}

static gw_status check_area(const gwi_weights *map, gw_rect area) {
    if (area.width < 1 || area.height < 1)
        return gwi_fail(GW_BAD_ARGUMENT, "the %s goal at %s has no cells",
                        gwi_size_text(area.width, area.height).text,
                        gwi_point_text((gw_point){area.x, area.y}).text);
    if (area.x < 0 || area.y < 0 || area.width > map->width - area.x ||
        area.height > map->height - area.y)
        return gwi_fail(GW_BAD_ARGUMENT, "the %s goal at %s is not inside the %s map",
                        gwi_size_text(area.width, area.height).text,
                        gwi_point_text((gw_point){area.x, area.y}).text,
                        gwi_size_text(map->width, map->height).text);
    return GW_OK;
}

// Its goals, and what a field adds to them.
static gw_status check_goals(const gw_query *query, const gwi_weights *map) {
    GWI_TRY(check_list("goal_count", query->goal_count, "goals", query->goals));
    GWI_TRY(check_list("area_count", query->area_count, "areas", query->areas));
    GWI_TRY(check_list("stop_count", query->stop_count, "stops", query->stops));
    if (query->goal_count && query->area_count)
        return gwi_fail(GW_BAD_ARGUMENT, "a query lists goals or areas, but not both");
    if (!query->goal_count && !query->area_count)
        GWI_TRY(gwi_check_points(map, "goal", &query->goal, 1));
    GWI_TRY(gwi_check_points(map, "goal", query->goals, query->goal_count));
    for (size_t i = 0; i < query->area_count; i++)
        GWI_TRY(check_area(map, query->areas[i]));
    for (size_t i = 0; query->goal_costs && i < gwi_goal_count(query); i++)
        if (!isfinite(query->goal_costs[i]))
            return gwi_fail(GW_BAD_ARGUMENT, "goal %zu starts at %g, which is not finite", i,
                            query->goal_costs[i]);
    return gwi_check_points(map, "stop", query->stops, query->stop_count);
}

static void *add_copy(gwi_layout *layout, const void *items, size_t count, size_t size) {
    void *copy = count && items ? gwi_layout_add(layout, count, size) : NULL;
    return copy ? memcpy(copy, items, count * size) : NULL;
}

// Points the query's goals, areas, starting costs and stops, and the rules' table, at copies in one
// block. That is null if there are none.
static gw_status copy_lists(gwi_allocator *allocator, gw_query *query, gwi_layer_kind *rules,
                            void **block) {
    const gw_query given = *query;
    const float *table = rules->table;
    for (gwi_layout layout = {0};; layout = (gwi_layout){*block, 0}) {
        query->goals = add_copy(&layout, given.goals, given.goal_count, sizeof(gw_point));
        query->areas = add_copy(&layout, given.areas, given.area_count, sizeof(gw_rect));
        query->goal_costs =
            add_copy(&layout, given.goal_costs, gwi_goal_count(&given), sizeof(double));
        query->stops = add_copy(&layout, given.stops, given.stop_count, sizeof(gw_point));
        rules->table = add_copy(&layout, table, GWI_BYTE_VALUES, sizeof(float));
        if (layout.base || !layout.bytes)
            return GW_OK;
        *block = gwi_alloc(allocator, 1, layout.bytes);
        if (!*block)
            return GW_OUT_OF_MEMORY;
    }
}

// ---- Making a request

// Every call ignores the options that do not serve it.
static gw_status drop_unused(gw_query *query, gwi_request_kind kind) {
    static const uint64_t used[] = {
        [GWI_ABOUT_MAP] = RULE_FLAGS,     [GWI_FOR_PREPARING] = PATH_FLAGS,
        [GWI_ABOUT_STRATEGY] = ALL_FLAGS, [GWI_FOR_PATH] = PATH_FLAGS,
        [GWI_FOR_BATCH] = BATCH_FLAGS,    [GWI_FOR_FIELD] = FIELD_FLAGS};
    if (query->flags & ~(uint64_t)ALL_FLAGS)
        return gwi_fail(GW_BAD_ARGUMENT, "unknown query flags 0x%llx",
                        (unsigned long long)(query->flags & ~(uint64_t)ALL_FLAGS));
    query->flags = (query->flags | (query->flags & GW_ANY_ANGLE ? GW_SMOOTH : 0)) & used[kind];
    if (kind != GWI_FOR_FIELD)
        query->stop_count = 0;
    if (kind != GWI_FOR_FIELD && kind != GWI_ABOUT_STRATEGY)
        query->goal_costs = NULL;
    if (kind != GWI_FOR_FIELD && kind != GWI_FOR_PATH)
        query->goal_count = query->area_count = 0;
    return GW_OK;
}

// The features that the options ask for, whatever the map.
static gwi_features needs_of_query(const gwi_request *request) {
    const gw_query *query = &request->query;
    const bool floods = request->kind == GWI_FOR_FIELD ||
                        (gwi_request_has(request, GW_ALLOW_PARTIAL) &&
                         gwi_request_has(request, GW_LIMIT_COST) && query->max_cost < INFINITY);
    return (query->moves != GW_MOVES_NO_CORNERS ? GWI_OTHER_MOVES : 0) |
           (gwi_is_hex(query->moves) ? GWI_HEXES : 0) |
           (gwi_request_has(request, GW_REPRODUCIBLE) ? GWI_CANONICAL : 0) |
           (request->rules.step_costs ? GWI_STEP_COSTS : 0) | (floods ? GWI_FLOODS : 0) |
           (query->goal_costs ? GWI_STARTING_COSTS : 0) |
           (request->rules.any_angle ? GWI_ANY_ANGLE : 0);
}

enum { LAYER_FEATURES = GWI_WEIGHTS | GWI_LINKS | GWI_FINE_COSTS | GWI_ONE_WAY | GWI_IRREGULAR };

static gwi_features needs_of_layer(const gwi_layer *layer) {
    return (layer->heaviest > 1 || layer->kind.denominator != 1 ? GWI_WEIGHTS : 0) |
           (layer->link_set ? GWI_LINKS : 0) | (layer->steps.weights ? GWI_FINE_COSTS : 0) |
           (gwi_has_one_way_steps(layer) ? GWI_ONE_WAY : 0) |
           (layer->irregular ? GWI_IRREGULAR : 0);
}

// Those that a layer may turn out to need, before it is ready.
static gwi_features needs_at_most(const gwi_layer_kind *rules, const gwi_weights *map) {
    const size_t *edges = map->edges.counts;
    const bool not_bytes = map->real || rules->table;
    if (rules->step_costs || edges[GW_EDGE_LINK] || edges[GW_EDGE_BLOCKED_STEP] ||
        edges[GW_EDGE_THIN_WALL])
        return LAYER_FEATURES;
    return (not_bytes || map->range.heaviest != 1 ? GWI_WEIGHTS : 0) |
           (rules->wrap ? GWI_LINKS : 0) |
           (not_bytes || rules->mean_step || rules->equal_diagonals ? GWI_FINE_COSTS : 0);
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

static gw_status read_query(gwi_request *request, const gwi_weights *map, const gw_query *given) {
    gw_query *query = &request->query;
    float table[GWI_BYTE_VALUES];
    GWI_TRY(gwi_read_options(query, sizeof *query, given, "gw_query"));
    GWI_TRY(drop_unused(query, request->kind));
    GWI_TRY(gwi_read_layer_kind(query, map, table, &request->rules));
    GWI_TRY(check_options(query, map));
    GWI_TRY(gwi_find_strategy(map->engine, query->strategy, &request->choice.named));
    if (request->kind == GWI_FOR_PATH)
        GWI_TRY(gwi_check_points(map, "start", &query->start, 1));
    if (request->kind == GWI_FOR_PATH || request->kind == GWI_FOR_FIELD)
        GWI_TRY(check_goals(query, map));
    request->setup = (gwi_setup){
        .engine = map->engine,
        .strategy = request->choice.named
                        ? request->choice.named
                        : gwi_plainest_strategy(map->engine, needs_of_query(request)),
        .needs = needs_of_query(request) | needs_at_most(&request->rules, map),
        .canonical = gwi_request_has(request, GW_REPRODUCIBLE),
        .may_vary =
            !request->choice.named && !gwi_request_has(request, GW_REPRODUCIBLE | GW_LIMIT_COST),
    };
    if (request->kind != GWI_FOR_FIELD)
        query->goal_costs = NULL;
    GWI_TRY(copy_lists(map->engine->allocator, query, &request->rules, &request->lists));
    if (query->occupied_count && request->snapshot.weights)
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
    GWI_TRY(gwi_check_not_forked(gw_map_engine(map)));
    request->snapshot.weights = gwi_map_hold(map);
    request->layers = gwi_map_hold_layers(map);
    request->report.map_version = request->snapshot.weights->version;
    return read_query(request, request->snapshot.weights, query);
}

gw_status gwi_request_make_without_map(gwi_request *request, gwi_request_kind kind,
                                       const gwi_weights *outline, const gw_query *query) {
    *request = (gwi_request){.kind = kind, .busy_since = gwi_now_ms()};
    GWI_TRY(gwi_check_not_forked(outline->engine));
    return read_query(request, outline, query);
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
    for (size_t i = 0; i < count; i++)
        units[i] = outward ? gwi_goal_rect(query, i) : gwi_rect_at(query->start);
    const gw_status status = gwi_vacate_under(snapshot, &request->rules, units, count);
    gwi_free(units);
    return status;
}

// The box round its goals, the cells within reach of them, and a path's start, with a margin.
static gw_rect box_of_ends(const gwi_request *request, int32_t margin) {
    const gw_query *query = &request->query;
    gw_rect box = gwi_goal_rect(query, 0);
    for (size_t i = 1; i < gwi_goal_count(query); i++)
        box = gwi_rect_join(box, gwi_goal_rect(query, i));
    if (request->kind == GWI_FOR_PATH)
        box = gwi_rect_join(box, gwi_rect_at(query->start));
    // Lines of hexes are a little less than 1 apart.
    margin += (int32_t)ceil(fmin(1.2 * query->within, GW_MAX_SIDE));
    return (gw_rect){box.x - margin, box.y - margin, box.width + 2 * margin,
                     box.height + 2 * margin};
}

gw_status gwi_request_take_layer(const gwi_request *request, const gwi_layer_kind *rules,
                                 gwi_layer **layer) {
    gwi_snapshot snapshot = gwi_snapshot_retain(request->snapshot);
    gw_status status = vacate_own_cells(request, &snapshot);
    if (status == GW_OK)
        status =
            gwi_take_layer(request->layers, rules, snapshot,
                           request->margin ? box_of_ends(request, request->margin) : (gw_rect){0},
                           &request->setup.pace, layer);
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
    GWI_ASSERT(!request->opened && request->snapshot.weights);
    if (!setup->layer) {
        request->busy_since = gwi_now_ms();
        GWI_TRY(gwi_check_cancelled(setup));
        GWI_TRY(gwi_request_take_layer(request, &request->rules, &setup->layer));
    }
    gwi_layer *layer = setup->layer;
    GWI_ASSERT(layer);
    request->margin = gwi_is_excerpt(layer) ? request->margin : 0;
    GWI_TRY(gwi_layer_make_ready(layer, &setup->pace));
    if (layer->width * layer->height <= MOST_CELLS_LABELLED_AT_ONCE && !request->margin &&
        !request->snapshot.occupied && !request->single_use && !gwi_layer_has_had_labels(layer))
        GWI_TRY(gwi_layer_label(layer, &setup->pace, NULL));
    request->opened = true;
    setup->needs = (setup->needs & ~(gwi_features)LAYER_FEATURES) | needs_of_layer(layer);
    setup->limit = integer_limit(request);
    setup->wave_delta =
        (uint64_t)ceil(fmin(request->query.wave_delta * layer->scale.unit, GWI_DEAREST_PATH));

    gwi_device *device = setup->engine->device;
    if (!request->choice.named && device && gwi_device_lost(device))
        (void)snprintf(request->choice.fallback, sizeof request->choice.fallback, "%s",
                       gwi_device_lost(device));
    if (request->kind < GWI_FOR_PATH)
        return GW_OK;
    if (!gwi_is_hex(layer->kind.moves) &&
        gwi_load_relaxed(&setup->engine->last_moves) != layer->kind.moves)
        gwi_store_relaxed(&setup->engine->last_moves, layer->kind.moves);
    const uint32_t step_flags = request->query.flags & RULE_FLAGS;
    if (gwi_load_relaxed(&setup->engine->last_step_flags) != step_flags)
        gwi_store_relaxed(&setup->engine->last_step_flags, step_flags);
    return request->choice.named ? gwi_fits(setup, request->choice.named) : GW_OK;
}

// A way that leaves an excerpt must cross its margin. A path must then cross it again, unless a
// link brings it back. At any angle, its cost also depends on cells that it never comes to.
static uint64_t margin_for(const gwi_request *request, uint64_t cost) {
    const gwi_layer *layer = request->setup.layer;
    const bool returns = request->kind == GWI_FOR_PATH && !layer->steps.any_angle &&
                         !request->snapshot.weights->edges.counts[GW_EDGE_LINK];
    return cost == GWI_NO_COST
               ? 3 * (uint64_t)request->margin
               : cost / GWI_MIN(layer->cheapest_straight, layer->cheapest_diagonal) /
                         (returns ? 2 : 1) +
                     1;
}

bool gwi_request_is_proved(const gwi_request *request, uint64_t cost) {
    return !request->margin || margin_for(request, cost) <= (uint64_t)request->margin;
}

gw_status gwi_request_widen(gwi_request *request, uint64_t cost) {
    request->margin = (int32_t)GWI_MIN(margin_for(request, cost), GW_MAX_SIDE);
    gwi_layer_release(request->setup.layer);
    request->setup.layer = NULL;
    request->opened = false;
    request->report.ms += gwi_now_ms() - request->busy_since;
    return gwi_request_open(request);
}

gw_status gwi_request_open_near(gwi_request *request) {
    const gw_query *query = &request->query;
    const bool is_range = request->kind == GWI_FOR_FIELD &&
                          gwi_request_has(request, GW_LIMIT_COST) && !query->stop_count &&
                          !request->snapshot.weights->edges.counts[GW_EDGE_LINK];
    // A named strategy breaks ties by the whole layer.
    if (!request->choice.named && (is_range || request->kind == GWI_FOR_PATH)) {
        const gw_rect ends = box_of_ends(request, 0);
        request->margin = is_range ? GWI_SMALL_TILE : 3 * GWI_MAX(ends.width, ends.height) / 4 + 4;
    }
    GWI_TRY(gwi_request_open(request));
    while (is_range && !gwi_request_is_proved(request, request->setup.limit))
        GWI_TRY(gwi_request_widen(request, request->setup.limit));
    return GW_OK;
}

gw_status gwi_request_begin(gwi_request *request, gwi_request_kind kind, gw_map *map,
                            const gw_query *query) {
    GWI_TRY(gwi_request_make(request, kind, map, query));
    return gwi_request_open_near(request);
}

gwi_request gwi_request_part(const gwi_request *whole, gwi_request_kind kind) {
    GWI_ASSERT(whole->opened);
    gwi_request part = *whole;
    part.kind = kind;
    part.borrows = part.borrows_layer = true;
    part.report = (gw_report){0};
    return part;
}

gw_status gwi_request_reopen(gwi_request *part) {
    GWI_ASSERT(part->borrows_layer);
    part->setup.layer = NULL;
    part->opened = part->borrows_layer = false;
    return gwi_request_open(part);
}

// A step pays for at least half of a cell, so no way within twice this meets a lowered weight.
uint64_t gwi_request_blur(const gwi_request *request) {
    const gwi_scale *scale = &request->setup.layer->scale;
    return (uint64_t)(gwi_zoom_ceiling(scale->range) / 8 * scale->unit);
}

gwi_request gwi_request_zoom(const gwi_request *whole, double blurs) {
    GWI_ASSERT(gwi_request_blur(whole) > 0 && blurs <= 2);
    gwi_request part = gwi_request_part(whole, whole->kind);
    part.rules.ceiling = gwi_zoom_ceiling(whole->setup.layer->scale.range);
    part.query.max_cost =
        fmin(gwi_request_has(whole, GW_LIMIT_COST) ? whole->query.max_cost : INFINITY,
             whole->base + blurs * part.rules.ceiling / 8);
    part.query.flags = (part.query.flags & ~(uint64_t)GW_SMOOTH) | GW_LIMIT_COST;
    part.setup.layer = NULL;
    part.opened = part.borrows_layer = false;
    return part;
}

void gwi_request_count_part(gwi_request *whole, gwi_request *part) {
    gwi_add_work(&whole->report, &part->report);
    part->report = (gw_report){0};
    memcpy(whole->choice.fallback, part->choice.fallback, sizeof whole->choice.fallback);
}

void gwi_request_close(gwi_request *request) {
    if (!request->borrows_layer)
        gwi_layer_release(request->setup.layer);
    if (request->borrows)
        return;
    gwi_free(request->lists);
    gwi_layer_pool_release(request->layers);
    gwi_snapshot_release(&request->snapshot);
}

bool gwi_request_may_be_refused(const gwi_request *request) {
    const gwi_strategy *named = request->choice.named;
    return named && (gwi_check_device(request->setup.engine, named) != GW_OK ||
                     (request->setup.needs & ~named->serves));
}

// ---- Asking again

void gwi_keep_request(gwi_kept_request *kept, gwi_request *request) {
    gwi_forget_request(kept);
    *kept = (gwi_kept_request){request->query, request->lists, request->rules,
                               gwi_snapshot_retain(gwi_layer_snapshot(request->setup.layer))};
    // The snapshot holds the engine, and so the strategy's name.
    kept->query.strategy = request->choice.named ? request->choice.named->info.name : NULL;
    request->lists = NULL;
}

void gwi_forget_request(gwi_kept_request *kept) {
    gwi_free(kept->lists);
    gwi_snapshot_release(&kept->snapshot);
    kept->lists = NULL;
}

gw_status gwi_request_make_again(gwi_request *request, gwi_request_kind kind, gw_map *map,
                                 const gwi_kept_request *kept) {
    gw_cost costs[GWI_BYTE_VALUES];
    gw_query query = kept->query;
    query.costs = costs;
    query.cost_count = query.occupied_count = 0;
    for (int byte = 0; kept->rules.table && byte < GWI_BYTE_VALUES; byte++)
        if (kept->rules.table[byte] != (float)byte)
            costs[query.cost_count++] = (gw_cost){byte, kept->rules.table[byte]};
    GWI_TRY(gwi_request_make(request, kind, map, &query));
    request->snapshot.occupied =
        gwi_snapshot_retain((gwi_snapshot){NULL, kept->snapshot.occupied}).occupied;
    return GW_OK;
}

// ---- Reports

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
    report->fallback = request->choice.fallback[0] ? request->choice.fallback : NULL;
    const double now = gwi_now_ms();
    report->ms += now - request->busy_since;
    request->busy_since = now;
    gwi_keep_report(kept, report);
}
