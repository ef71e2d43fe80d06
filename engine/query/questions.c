// The calls that ask about a map without searching it.
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/layer_cache.h"
#include "engine/map/regions.h"
#include "engine/map/sight.h"
#include "request.h"

// Lines of sight for units up to this size read the map's weights, so that a game's main thread
// never waits for a layer after an edit.
enum { LARGEST_DIRECT_UNIT = 8 };

// A unit at the first point is not in its own way.
static gw_status make_about(gwi_request *request, gw_map *map, const gw_query *query,
                            const gw_point *points, size_t count) {
    GWI_TRY(gwi_request_make(request, GWI_ABOUT_MAP, map, query));
    GWI_TRY(gwi_check_points(request->snapshot.weights, "point", points, count));
    const int32_t size = request->rules.agent_size;
    return count ? gwi_snapshot_vacate(&request->snapshot,
                                       &(gw_rect){points->x, points->y, size, size}, 1,
                                       request->rules.wrap)
                 : GW_OK;
}

static gw_status close_with(gwi_request *request, gw_status status) {
    gwi_request_close(request);
    return status;
}

// ---- Regions

static gw_status label(gwi_request *request, const gwi_regions **regions) {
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

gw_status gw_map_region(gw_map *map, const gw_query *query, gw_point cell, uint32_t *region) {
    GWI_REQUIRE(region);
    *region = GW_NO_REGION;
    gwi_request request;
    const gwi_regions *labels = NULL;
    gw_status status = make_about(&request, map, query, NULL, 0);
    if (status == GW_OK)
        status = gwi_check_point(request.snapshot.weights, "point", cell);
    if (status == GW_OK)
        status = label(&request, &labels);
    if (status == GW_OK && gwi_layer_cell(request.setup.layer, cell)) {
        const gw_point first = gwi_point_of(gwi_region_of(labels, cell));
        *region = (uint32_t)(first.y * request.setup.layer->width + first.x);
    }
    return close_with(&request, status);
}

gw_status gw_map_reachable(gw_map *map, const gw_query *query, gw_point from, gw_point to,
                           bool *reachable) {
    GWI_REQUIRE(reachable);
    *reachable = false;
    gwi_request request;
    const gwi_regions *labels = NULL;
    gw_status status = make_about(&request, map, query, (gw_point[]){from, to}, 2);
    if (status == GW_OK)
        status = label(&request, &labels);
    if (status == GW_OK && gwi_layer_cell(request.setup.layer, from) &&
        gwi_layer_cell(request.setup.layer, to))
        status = gwi_can_reach(labels, (gw_pair){from, to}, reachable);
    return close_with(&request, status);
}

// ---- Lines

static gw_status get_surface(gwi_request *request, gwi_sight_map *surface) {
    const gwi_layer_kind *rules = &request->rules;
    const gwi_weights *weights = request->snapshot.weights;
    const size_t *edges = weights->edges.counts;
    if (rules->agent_size > LARGEST_DIRECT_UNIT || rules->table || rules->wrap ||
        gwi_is_hex(rules->moves) || weights->real || request->snapshot.occupied ||
        edges[GW_EDGE_LINK] || edges[GW_EDGE_BLOCKED_STEP] || edges[GW_EDGE_THIN_WALL])
        GWI_TRY(gwi_request_open(request));
    *surface = (gwi_sight_map){rules, request->setup.layer, weights};
    return GW_OK;
}

gw_status gw_map_line_of_sight(gw_map *map, const gw_query *query, gw_point from, gw_point to,
                               bool *clear) {
    GWI_REQUIRE(clear);
    gwi_request request;
    gwi_sight_map surface;
    gw_status status = make_about(&request, map, query, (gw_point[]){from, to}, 2);
    if (status == GW_OK) {
        request.rules.for_sight = request.snapshot.weights->edges.counts[GW_EDGE_BLOCKED_STEP] > 0;
        status = get_surface(&request, &surface);
    }
    *clear = status == GW_OK && gwi_line_is_clear(&surface, from, to);
    return close_with(&request, status);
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
    if (status == GW_OK)
        status = get_surface(&request, &surface);
    for (size_t i = 0;
         status == GW_OK && i < count && can_follow(&surface, points[i ? i - 1 : 0], points[i]);)
        *walkable = ++i;
    return close_with(&request, status);
}
