// One path: the blocking call, and its result.
#include "path.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/search/smooth.h"
#include "engine/search/waypoints.h"

#include <math.h>

typedef struct whole_path {
    gw_path path;
    gwi_kept_report report;
    gw_point points[];
} whole_path;

gw_status gwi_make_path(gwi_heap *heap, const gw_path *outline, const gwi_points *shown,
                        gw_path **path) {
    const size_t cells = gwi_count_cells(outline->waypoints, outline->waypoint_count);
    const gw_point *waypoints = shown ? shown->items : outline->waypoints;
    const size_t count = shown ? shown->count : outline->waypoint_count;
    whole_path *whole = gwi_alloc(
        heap, 1, gwi_size_sum(sizeof *whole, gwi_size_product(cells + count, sizeof(gw_point))));
    if (!whole)
        return GW_OUT_OF_MEMORY;
    gwi_expand_waypoints(outline->waypoints, outline->waypoint_count, whole->points);
    if (count)
        memcpy(whole->points + cells, waypoints, count * sizeof(gw_point));
    whole->path = (gw_path){
        .outcome = outline->outcome,
        .cost = outline->cost,
        .cells = whole->points,
        .cell_count = cells,
        .waypoints = whole->points + cells,
        .waypoint_count = count,
        .goal_index = outline->goal_index,
        .report = &whole->report.report,
    };
    if (outline->report)
        gwi_keep_report(&whole->report, outline->report);
    *path = &whole->path;
    return GW_OK;
}

gw_status gwi_finished_path(const gwi_path_finder *finder, gw_path **path) {
    GWI_ASSERT(finder->stage == GWI_FINISHED);
    gwi_request *request = finder->request;
    const gwi_layer *layer = request->setup.layer;
    gw_path outline = {
        .outcome = finder->outcome, .cost = INFINITY, .goal_index = finder->goal_index};
    gwi_points smoothed = {.heap = layer->engine->heap};
    gw_status status = GW_OK;
    if (finder->outcome == GW_FOUND || finder->outcome == GW_PARTIAL) {
        outline.waypoints = finder->route.waypoints.items;
        outline.waypoint_count = finder->route.waypoints.count;
        outline.cost = gwi_waypoints_cost(layer, outline.waypoints, outline.waypoint_count);
        if (gwi_request_has(request, GW_SMOOTH))
            status = gwi_smooth(layer, outline.waypoints, outline.waypoint_count, &smoothed,
                                &outline.cost);
    }
    if (status == GW_OK)
        status = gwi_make_path(smoothed.heap, &outline, smoothed.count ? &smoothed : NULL, path);
    if (status == GW_OK)
        gwi_request_report(request, &((whole_path *)*path)->report);
    gwi_free(smoothed.items);
    return status;
}

gw_status gwi_answer_path(gwi_request *request, gw_path **path) {
    gwi_path_finder finder;
    gw_status status = gwi_path_finder_begin(&finder, request);
    if (status == GW_OK)
        status = gwi_path_finder_advance(&finder, UINT64_MAX, INFINITY);
    if (status == GW_OK)
        status = gwi_finished_path(&finder, path);
    gwi_path_finder_end(&finder);
    return status;
}

gw_status gw_find_path(gw_map *map, const gw_query *query, gw_path **path) {
    GWI_REQUIRE(path);
    *path = NULL;
    gwi_request request;
    gw_status status = gwi_request_begin(&request, GWI_FOR_PATH, map, query);
    if (status == GW_OK)
        status = gwi_answer_path(&request, path);
    gwi_request_close(&request);
    return status;
}

void gw_path_free(gw_path *path) {
    gwi_free(path);
}
