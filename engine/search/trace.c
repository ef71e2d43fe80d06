#include "trace.h"

gw_status gwi_begin_route(const gwi_task *task, bool waypoints,
                          uint64_t (*cost_of)(const void *search, gw_point cell),
                          const void *search, gwi_route *route) {
    const gwi_setup *setup = task->setup;
    route->cost = GWI_NO_COST;
    for (size_t i = 0; i < task->target_count; i++) {
        const uint64_t cost = cost_of(search, task->targets[i]);
        if (cost < route->cost && cost <= setup->limit) {
            route->cost = cost;
            route->target = i;
        }
    }
    if (!waypoints || route->cost == GWI_NO_COST)
        return GW_OK;
    gwi_points *list = &route->waypoints;
    const size_t first = list->count;
    // Moving a list of millions to a larger block would take longer than a step's budget.
    if (setup->stepped) {
        const uint64_t steps = route->cost / setup->layer->cheapest_straight;
        if (!gwi_points_extend(list,
                               (size_t)GWI_MIN(steps, (uint64_t)setup->layer->census.open) + 1))
            return GW_OUT_OF_MEMORY;
        list->count = first;
    }
    const gw_point target = task->targets[route->target];
    GWI_TRY(gwi_points_add(list, target));
    route->trace =
        (gwi_trace_state){.begun = true, .at = target, .heading = GWI_NORTH, .first = first};
    return GW_OK;
}

gw_status gwi_trace_link(const gwi_layer *layer,
                         uint64_t (*cost_of)(const void *search, gw_point cell), const void *search,
                         gwi_route *route) {
    gwi_trace_state *trace = &route->trace;
    gwi_points *list = &route->waypoints;
    const uint64_t cost = cost_of(search, trace->at);
    const gwi_link_range range = gwi_links_at(gwi_layer_links(layer), true, trace->at);
    const gwi_link *link = range.first;
    while (link < range.end &&
           (link->cost > cost || cost_of(search, gwi_point_of(link->there)) != cost - link->cost))
        link++;
    GWI_ASSERT(link < range.end);
    GWI_TRY(gwi_add_waypoint(list, trace->at));
    list->items[list->count - 1].x |= GWI_JUMP;
    trace->at = gwi_point_of(link->there);
    trace->heading = GWI_NORTH;
    return gwi_points_add(list, trace->at);
}

gw_status gwi_end_route(const gwi_pace *pace, gwi_route *route) {
    gwi_trace_state *trace = &route->trace;
    gwi_points *list = &route->waypoints;
    if (!trace->turning_round)
        GWI_TRY(gwi_add_waypoint(list, trace->at));
    trace->turning_round = true;
    gw_point *points = list->items + trace->first;
    for (const size_t count = list->count - trace->first; trace->turned < count / 2;) {
        const gw_point swapped = points[trace->turned];
        points[trace->turned] = points[count - 1 - trace->turned];
        points[count - 1 - trace->turned] = swapped;
        GWI_COUNT_WORK(2);
        if (++trace->turned % GWI_SLICE_CELLS == 0)
            GWI_TRY(gwi_pace_check(pace));
    }
    *trace = (gwi_trace_state){0};
    return GW_OK;
}
