#include "drive.h"

#include "engine.h"
#include "waypoints.h"

// Also the longest that a cancelled job goes on.
gwi_budget gwi_full_budget(const gwi_call *call) {
    return (gwi_budget){UINT64_MAX, gwi_engine_options(call->engine)->max_launch_ms};
}

static gw_status run_to_end(const gwi_call *call, void *search) {
    for (bool done = false; !done;) {
        GWI_TRY(gwi_call_check(call));
        GWI_TRY(call->strategy->advance(search, gwi_full_budget(call), &done));
    }
    return GW_OK;
}

gw_status gwi_solve(const gwi_task *task, bool waypoints, gwi_route *route) {
    const gwi_strategy *strategy = task->call->strategy;
    void *search = NULL;
    GWI_TRY(strategy->begin(task, &search));
    gw_status status = run_to_end(task->call, search);
    if (status == GW_OK)
        status = strategy->route(search, waypoints, route);
    strategy->end(search);
    return status;
}

gw_status gwi_flood(const gwi_task *task, gw_rect window, double *costs, uint8_t *directions) {
    const gwi_strategy *strategy = task->call->strategy;
    void *search = NULL;
    GWI_TRY(strategy->begin(task, &search));
    gw_status status = run_to_end(task->call, search);
    if (status == GW_OK)
        status = strategy->field(search, window, costs, directions);
    strategy->end(search);
    return status;
}

void gwi_settle_row(const gwi_layer *layer, gwi_row *row, uint64_t cost, size_t first) {
    row->outcome = cost == GWI_NO_COST ? GW_NO_PATH : GW_FOUND;
    if (cost == GWI_NO_COST)
        return;
    const gwi_points *list = row->waypoints;
    row->cost = list ? gwi_waypoints_cost(layer, list->items + first, list->count - first)
                     : (double)cost / GWI_STRAIGHT;
}

static gw_status search_row(void *context, gwi_row *row) {
    const gwi_batch_task *batch = context;
    const gw_pair *pair = &batch->pairs[row->index];
    row->outcome = gwi_layer_screen(batch->call->layer, *pair);
    if (row->outcome != GW_FOUND)
        return GW_OK;
    const gwi_task task = {batch->call, &pair->start, 1, &pair->goal, 1, false, row->report};
    gwi_route route = {0};
    if (row->waypoints)
        route.waypoints = *row->waypoints;
    const size_t first = route.waypoints.count;
    const gw_status status = gwi_solve(&task, row->waypoints != NULL, &route);
    if (row->waypoints)
        *row->waypoints = route.waypoints;
    if (status == GW_OK)
        gwi_settle_row(batch->call->layer, row, route.cost, first);
    return status;
}

gw_status gwi_solve_batch(const gwi_batch_task *task) {
    const gwi_strategy *strategy = task->call->strategy;
    if (strategy->batch)
        return strategy->batch(task);
    return gwi_fill_batch(task, !strategy->info.needs_gpu, search_row, (void *)task);
}
