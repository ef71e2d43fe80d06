// The calls that make a map ready, or ask about it, without searching.
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/device_cells.h"
#include "engine/map/map.h"
#include "engine/map/regions.h"
#include "engine/map/sight.h"
#include "request.h"
#include "warm_up.h"

#include <math.h>

// Lines of sight for units up to this size read the map's weights, so that a game's main thread
// never waits for a layer after an edit.
enum { LARGEST_DIRECT_UNIT = 8 };

static gw_status make_about(gwi_request *request, gw_map *map, const gw_query *query,
                            const gw_point *points, size_t count) {
    GWI_TRY(gwi_request_make(request, GWI_ABOUT_MAP, map, query));
    for (size_t i = 0; i < count; i++)
        GWI_TRY(gwi_check_point(&request->snapshot->weights, "point", points[i]));
    return GW_OK;
}

static gw_status open_about(gwi_request *request, gw_map *map, const gw_query *query,
                            const gw_point *points, size_t count) {
    GWI_TRY(make_about(request, map, query, points, count));
    return gwi_request_open(request);
}

static gw_status close_with(gwi_request *request, gw_status status) {
    gwi_request_close(request);
    return status;
}

gw_status gw_map_supports(gw_map *map, const gw_query *query) {
    gwi_request request;
    gw_status status = open_about(&request, map, query, NULL, 0);
    if (status == GW_OK && request.named)
        status = gwi_request_fits(&request, request.named);
    return close_with(&request, status);
}

static gw_status prepare_for(gwi_request *request, const gwi_strategy *strategy, size_t *bytes) {
    GWI_TRY(gwi_request_fits(request, strategy));
    const gwi_cell *cells = NULL;
    if (strategy->info.needs_gpu)
        GWI_TRY(gwi_layer_device_cells(request->setup.layer, &cells));
    size_t more = 0;
    request->setup.strategy = strategy;
    if (strategy->methods->prepare)
        GWI_TRY(strategy->methods->prepare(&request->setup, &more));
    *bytes += more;
    return GW_OK;
}

// "auto" does without a strategy that does not fit, and without a GPU that fails. Strategies that
// use landmarks come last, since a map that any other index serves does better without those.
static gw_status prepare_for_auto(gwi_request *request, size_t *bytes) {
    const gw_engine *engine = request->setup.engine;
    size_t landmark_bytes = 0; // Several strategies share them.
    for (int landmarks = 0; landmarks <= 1 && *bytes == 0; landmarks++)
        for (size_t i = 0; i < engine->built_in_count; i++) {
            const gwi_strategy *strategy = &engine->built_in[i];
            if (!strategy->price || strategy->uses_landmarks != landmarks)
                continue;
            size_t own = 0;
            const gw_status status = prepare_for(request, strategy, &own);
            if (status == GW_OUT_OF_MEMORY && !strategy->info.needs_gpu)
                return status;
            if (landmarks)
                landmark_bytes = GWI_MAX(landmark_bytes, own);
            else
                *bytes += own;
        }
    *bytes += landmark_bytes;
    return GW_OK;
}

static gw_status prepare(gwi_request *request, size_t *bytes) {
    GWI_TRY(gwi_layer_label(request->setup.layer, NULL));
    if (!request->named || request->named->info.needs_gpu)
        gwi_warm_layer(request->setup.layer);
    return request->named ? prepare_for(request, request->named, bytes)
                          : prepare_for_auto(request, bytes);
}

// A new map gets a layer, and the GPU's copy and workspace, so that no query pays for
// them.
gw_status gw_map_create(gw_engine *engine, int32_t width, int32_t height, const uint8_t *weights,
                        gw_map **map) {
    GWI_REQUIRE(map);
    *map = NULL;
    GWI_REQUIRE(engine);
    GWI_TRY(gwi_map_create(engine, width, height, weights, map));
    gwi_request request;
    const gw_query usual = {sizeof usual, .moves = gwi_load_relaxed(&engine->last_moves)};
    const gw_status status = open_about(&request, *map, &usual, NULL, 0);
    if (status == GW_OK) {
        gwi_warm_layer(request.setup.layer);
    } else {
        gw_map_destroy(*map);
        *map = NULL;
    }
    return close_with(&request, status);
}

gw_status gw_map_prepare(gw_map *map, const gw_query *query, size_t *index_bytes) {
    gwi_request request;
    size_t bytes = 0;
    gw_status status = open_about(&request, map, query, NULL, 0);
    if (status == GW_OK)
        status = prepare(&request, &bytes);
    if (index_bytes)
        *index_bytes = bytes;
    return close_with(&request, status);
}

gw_status gw_map_count_regions(gw_map *map, const gw_query *query, size_t *regions) {
    GWI_REQUIRE(regions);
    gwi_request request;
    const gwi_regions *labels = NULL;
    gw_status status = open_about(&request, map, query, NULL, 0);
    if (status == GW_OK)
        status = gwi_layer_label(request.setup.layer, &labels);
    *regions = status == GW_OK ? gwi_region_count(labels) : 0;
    return close_with(&request, status);
}

gw_status gw_map_reachable(gw_map *map, const gw_query *query, gw_point from, gw_point to,
                           bool *reachable) {
    GWI_REQUIRE(reachable);
    gwi_request request;
    gw_status status = open_about(&request, map, query, (gw_point[]){from, to}, 2);
    if (status == GW_OK)
        status = gwi_layer_label(request.setup.layer, NULL);
    *reachable =
        status == GW_OK && gwi_layer_screen(request.setup.layer, (gw_pair){from, to}) == GW_FOUND;
    return close_with(&request, status);
}

gw_status gw_map_line_of_sight(gw_map *map, const gw_query *query, gw_point from, gw_point to,
                               bool *clear) {
    GWI_REQUIRE(clear);
    size_t walkable = 0;
    const gw_status status = gw_map_check_path(map, query, (gw_point[]){from, to}, 2, &walkable);
    *clear = walkable == 2;
    return status;
}

gw_status gw_map_check_path(gw_map *map, const gw_query *query, const gw_point *points,
                            size_t count, size_t *walkable) {
    GWI_REQUIRE(walkable);
    *walkable = 0;
    if (count)
        GWI_REQUIRE(points);
    gwi_request request;
    gw_status status = make_about(&request, map, query, points, count);
    if (status == GW_OK && request.query.agent_size > LARGEST_DIRECT_UNIT)
        status = gwi_request_open(&request);
    const gwi_sight_map surface = {request.query.moves, request.setup.layer,
                                   request.snapshot ? &request.snapshot->weights : NULL,
                                   request.query.agent_size};
    for (size_t i = 0; status == GW_OK && i < count; *walkable = ++i)
        if (isinf(gwi_sight_cost(&surface, points[i ? i - 1 : 0], points[i])))
            break;
    return close_with(&request, status);
}
