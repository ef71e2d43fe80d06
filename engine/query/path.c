// One path: the blocking call, and its result.
#include "path.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include <math.h>

gwi_path_builder gwi_builder_for(const gwi_path_finder *finder) {
    GWI_ASSERT(finder->stage == GWI_FINISHED);
    const gwi_request *request = finder->request;
    const gwi_points *waypoints = &finder->route.waypoints;
    return (gwi_path_builder){
        .allocator = request->setup.engine->allocator,
        .smoothing = {.is_canonical = gwi_request_has(request, GW_REPRODUCIBLE)},
        .outline = {.outcome = finder->outcome,
                    .cost = INFINITY,
                    .waypoints = waypoints->items,
                    .waypoint_count = waypoints->count,
                    .goal_index = finder->goal_index},
        .layer = request->setup.layer,
        .smooths = gwi_request_has(request, GW_SMOOTH)};
}

gw_status gwi_answer_path(gwi_request *request, gw_path **path) {
    gwi_path_finder finder;
    gw_status status = gwi_path_finder_begin(&finder, request);
    if (status == GW_OK)
        status = gwi_path_finder_advance(&finder, UINT64_MAX);
    if (status == GW_OK) {
        gwi_path_builder builder = gwi_builder_for(&finder);
        status = gwi_build_path(&builder, &request->setup.pace, path);
        gwi_end_path_builder(&builder);
    }
    if (status == GW_OK)
        gwi_request_report(request, gwi_report_of_path(*path));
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
