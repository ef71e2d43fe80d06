// The calls that ask about a map without searching it.
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/clearance.h"
#include "engine/map/layer_cache.h"
#include "engine/map/map.h"
#include "engine/map/nearest.h"
#include "engine/map/regions.h"
#include "engine/map/sight.h"
#include "request.h"

// Lines of sight for units up to this size read the map's weights, so that a game's main thread
// never waits for a layer after an edit.
enum { LARGEST_DIRECT_UNIT = 8 };

// A unit at that cell is not in its own way.
static gw_status vacate(const gwi_request *request, gwi_snapshot *snapshot, gw_point cell) {
    const gw_rect place = gwi_rect_at(cell);
    return gwi_vacate_under(snapshot, &request->rules, &place, 1);
}

static gw_status make_about(gwi_request *request, gw_map *map, const gw_query *query,
                            const gw_point *points, size_t count) {
    GWI_TRY(gwi_request_make(request, GWI_ABOUT_MAP, map, query));
    return gwi_check_points(request->snapshot.weights, "point", points, count);
}

static gw_status close_with(gwi_request *request, gw_status status) {
    gwi_request_close(request);
    return status;
}

// ---- Questions about pairs

// It opens the request if it needs a layer.
typedef gw_status pair_question(gwi_request *request, gw_pair pair, bool *answer);

// Gives the request the occupied cells of `all`, but for those under a unit at the start. It keeps
// its layer if the last start left the same ones, as most do.
static gw_status stand_at(gwi_request *request, gwi_snapshot all, gw_point start) {
    gwi_snapshot own = gwi_snapshot_retain(all);
    const gw_status status = vacate(request, &own, start);
    if (status == GW_OK && !gwi_same_snapshot(own, request->snapshot)) {
        gwi_snapshot_release(&request->snapshot);
        request->snapshot = gwi_snapshot_retain(own);
        gwi_layer_release(request->setup.layer);
        request->setup.layer = NULL;
        request->opened = false;
    }
    gwi_snapshot_release(&own);
    return status;
}

static gw_status ask_about_pairs(pair_question *ask, gw_map *map, const gw_query *query,
                                 const gw_pair *pairs, size_t count, bool *answers) {
    GWI_TRY(gwi_check_pairs(pairs, count));
    for (size_t i = 0; i < count; i++)
        answers[i] = false;
    gwi_request request;
    gw_status status = make_about(&request, map, query, NULL, 0);
    gwi_snapshot all = gwi_snapshot_retain(request.snapshot);
    for (size_t i = 0; status == GW_OK && i < count; i++) {
        status =
            gwi_check_points(all.weights, "point", (gw_point[]){pairs[i].start, pairs[i].goal}, 2);
        if (status == GW_OK && all.occupied)
            status = stand_at(&request, all, pairs[i].start);
        if (status == GW_OK)
            status = ask(&request, pairs[i], &answers[i]);
    }
    gwi_snapshot_release(&all);
    return close_with(&request, status);
}

// ---- Regions

static gw_status label(gwi_request *request, const gwi_regions **regions) {
    if (!request->opened)
        GWI_TRY(gwi_request_open(request));
    return gwi_layer_label(request->setup.layer, NULL, regions);
}

gw_status gw_map_count_regions(gw_map *map, const gw_query *query, size_t *regions) {
    GWI_REQUIRE(regions);
    gwi_request request;
    const gwi_regions *labels = NULL;
    gw_status status = make_about(&request, map, query, NULL, 0);
    if (status == GW_OK)
        status = label(&request, &labels);
    *regions = status == GW_OK ? gwi_region_count(labels) : 0;
    return close_with(&request, status);
}

static uint32_t region_number(const gwi_layer *layer, const gwi_regions *labels, gw_point cell) {
    if (!gwi_layer_cell(layer, cell))
        return GW_NO_REGION;
    const gw_point first = gwi_point_of(gwi_region_of(labels, cell));
    return (uint32_t)(first.y * layer->width + first.x);
}

gw_status gw_map_regions(gw_map *map, const gw_query *query, const gw_point *cells, size_t count,
                         uint32_t *regions) {
    if (count)
        GWI_REQUIRE(regions);
    gwi_request request;
    const gwi_regions *labels = NULL;
    gw_status status = make_about(&request, map, query, cells, cells ? count : 0);
    if (status == GW_OK && !cells && count > (size_t)gw_map_width(map) * (size_t)gw_map_height(map))
        status = gwi_fail(GW_BAD_ARGUMENT, "the map has fewer than %zu cells", count);
    if (status == GW_OK)
        status = label(&request, &labels);
    const gwi_layer *layer = request.setup.layer;
    gw_point next = {0, 0};
    for (size_t i = 0; status == GW_OK && i < count; i++) {
        // A step that can be taken both ways stays within a region.
        const ptrdiff_t at = gwi_layer_offset(layer, next);
        const bool follows =
            !cells && gwi_can_move(layer->cells[at] & layer->entries[at], GWI_WEST);
        regions[i] =
            follows ? regions[i - 1] : region_number(layer, labels, cells ? cells[i] : next);
        next =
            next.x + 1 < layer->width ? (gw_point){next.x + 1, next.y} : (gw_point){0, next.y + 1};
    }
    return close_with(&request, status);
}

gw_status gw_map_region(gw_map *map, const gw_query *query, gw_point cell, uint32_t *region) {
    GWI_REQUIRE(region);
    *region = GW_NO_REGION;
    return gw_map_regions(map, query, &cell, 1, region);
}

static gw_status ask_if_reachable(gwi_request *request, gw_pair pair, bool *reachable) {
    const gwi_regions *labels = NULL;
    GWI_TRY(label(request, &labels));
    const gwi_layer *layer = request->setup.layer;
    return gwi_layer_cell(layer, pair.start) && gwi_layer_cell(layer, pair.goal)
               ? gwi_can_reach(labels, pair, reachable)
               : GW_OK;
}

gw_status gw_map_reachable_pairs(gw_map *map, const gw_query *query, const gw_pair *pairs,
                                 size_t count, bool *reachable) {
    if (count)
        GWI_REQUIRE(reachable);
    return ask_about_pairs(ask_if_reachable, map, query, pairs, count, reachable);
}

gw_status gw_map_reachable(gw_map *map, const gw_query *query, gw_point from, gw_point to,
                           bool *reachable) {
    GWI_REQUIRE(reachable);
    return gw_map_reachable_pairs(map, query, &(gw_pair){from, to}, 1, reachable);
}

// ---- Open cells

gw_status gw_map_move_to_open(gw_map *map, const gw_query *query, gw_point *cells, size_t count) {
    if (count)
        GWI_REQUIRE(cells);
    gwi_request request;
    gw_status status = make_about(&request, map, query, cells, count);
    if (status == GW_OK)
        status = gwi_request_open(&request);
    for (size_t i = 0; status == GW_OK && i < count; i++)
        if (!gwi_layer_cell(request.setup.layer, cells[i]))
            status = gwi_move_to_open(request.setup.layer, &cells[i]);
    return close_with(&request, status);
}

gw_status gw_map_wall_distances(gw_map *map, const gw_query *query, gw_rect rect,
                                float *distances) {
    if (rect.width && rect.height)
        GWI_REQUIRE(distances);
    gwi_request request;
    gw_status status = make_about(&request, map, query, NULL, 0);
    if (status == GW_OK)
        status = gwi_check_rect(map, rect, &(size_t){0});
    request.rules.agent_size = 1;
    if (status == GW_OK)
        status =
            gwi_wall_distances(&(gwi_walls){&request.rules, request.snapshot}, rect, distances);
    return close_with(&request, status);
}

// ---- Moves

static void read_moves_of_row(const gwi_layer *layer, gw_point first, int32_t count,
                              uint8_t *restrict moves, float *restrict weights) {
    const ptrdiff_t at = gwi_layer_offset(layer, first);
    const float denominator = (float)GWI_MAX(layer->kind.denominator, 1);
    for (int32_t x = 0; x < count; x++) {
        moves[x] = (uint8_t)(layer->cells[at + x] >> 8);
        const float weight = (float)gwi_weight(layer->cells[at + x]) / denominator;
        weights[x] = layer->steps.each ? (float)(weight > 0) : weight;
    }
    if (layer->steps.weights && !layer->steps.each)
        memcpy(weights, layer->steps.weights + at, (size_t)count * sizeof *weights);
    const bool whole_row = first.y == 0 || first.y == layer->height - 1;
    for (gw_point cell = first; layer->kind.wrap && cell.x < first.x + count; cell.x++)
        if (whole_row || cell.x == 0 || cell.x == layer->width - 1)
            moves[cell.x - first.x] |= layer->wrap_moves[gwi_border_index(layer, cell)];
}

gw_status gw_map_read_moves(gw_map *map, const gw_query *query, gw_rect rect, uint8_t *moves,
                            float *weights) {
    GWI_REQUIRE(moves);
    GWI_REQUIRE(weights);
    gwi_request request;
    gw_status status = make_about(&request, map, query, NULL, 0);
    if (status == GW_OK)
        status = gwi_check_rect(map, rect, &(size_t){0});
    if (status == GW_OK)
        status = gwi_request_open(&request);
    for (int32_t row = 0; status == GW_OK && row < rect.height; row++)
        read_moves_of_row(request.setup.layer, (gw_point){rect.x, rect.y + row}, rect.width,
                          moves + row * rect.width, weights + row * rect.width);
    return close_with(&request, status);
}

// ---- Lines

static gw_status get_surface(gwi_request *request, gwi_sight_map *surface) {
    const gwi_layer_kind *rules = &request->rules;
    const gwi_weights *weights = request->snapshot.weights;
    const size_t *edges = weights->edges.counts;
    const bool needs_layer = rules->agent_size > LARGEST_DIRECT_UNIT || rules->radius > 0 ||
                             rules->table || rules->step_costs || rules->wrap ||
                             gwi_is_hex(rules->moves) || weights->real ||
                             request->snapshot.occupied || edges[GW_EDGE_LINK] ||
                             edges[GW_EDGE_BLOCKED_STEP] || edges[GW_EDGE_THIN_WALL];
    if (needs_layer && !request->opened)
        GWI_TRY(gwi_request_open(request));
    *surface = (gwi_sight_map){rules, request->setup.layer, weights};
    return GW_OK;
}

static gw_status ask_for_sight(gwi_request *request, gw_pair pair, bool *clear) {
    gwi_sight_map surface;
    request->rules.step_costs = false;
    request->rules.for_sight = request->snapshot.weights->edges.counts[GW_EDGE_BLOCKED_STEP] > 0;
    GWI_TRY(get_surface(request, &surface));
    *clear = gwi_line_is_clear(&surface, pair.start, pair.goal);
    return GW_OK;
}

gw_status gw_map_lines_of_sight(gw_map *map, const gw_query *query, const gw_pair *pairs,
                                size_t count, bool *clear) {
    if (count)
        GWI_REQUIRE(clear);
    return ask_about_pairs(ask_for_sight, map, query, pairs, count, clear);
}

gw_status gw_map_line_of_sight(gw_map *map, const gw_query *query, gw_point from, gw_point to,
                               bool *clear) {
    GWI_REQUIRE(clear);
    return gw_map_lines_of_sight(map, query, &(gw_pair){from, to}, 1, clear);
}

// On hexes, a run between waypoints may not be the straightest line between them.
static bool can_follow(const gwi_sight_map *surface, gw_point from, gw_point to) {
    const gwi_layer *layer = surface->layer;
    return (layer && (gwi_jump_between(layer, from, to) || gwi_run_is_clear(layer, from, to))) ||
           gwi_line_is_clear(surface, from, to);
}

gw_status gw_map_check_path(gw_map *map, const gw_query *query, const gw_point *points,
                            size_t count, size_t *walkable) {
    GWI_REQUIRE(walkable);
    *walkable = 0;
    if (count)
        GWI_REQUIRE(points);
    gwi_request request;
    gwi_sight_map surface;
    gw_status status = make_about(&request, map, query, points, count);
    if (status == GW_OK && count)
        status = vacate(&request, &request.snapshot, points[0]);
    if (status == GW_OK)
        status = get_surface(&request, &surface);
    for (size_t i = 0;
         status == GW_OK && i < count && can_follow(&surface, points[i ? i - 1 : 0], points[i]);)
        *walkable = ++i;
    return close_with(&request, status);
}
