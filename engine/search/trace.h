// Traces the canonical path back through costs on the host.
#ifndef GWI_SEARCH_TRACE_H
#define GWI_SEARCH_TRACE_H

#include "engine/core/status.h"
#include "engine/rules/any_angle.h"
#include "strategy.h"

enum { GWI_STEPS_PER_PAUSE = 2048 };

// Appends a cell to a list that is not empty, unless the list ends with it.
static inline gw_status gwi_add_waypoint(gwi_points *waypoints, gw_point cell) {
    return gwi_same_point(waypoints->items[waypoints->count - 1], cell)
               ? GW_OK
               : gwi_points_add(waypoints, cell);
}

// Chooses the route's target and cost, and readies its trace.
gw_status gwi_begin_route(const gwi_task *task, bool waypoints,
                          uint64_t (*cost_of)(const void *search, gw_point cell),
                          const void *search, gwi_route *route);

// Goes back along the first optimal link into the cell that the trace has come to.
gw_status gwi_trace_link(const gwi_layer *layer,
                         uint64_t (*cost_of)(const void *search, gw_point cell), const void *search,
                         gwi_route *route);

// Puts the waypoints in order from the source. It may be paused.
gw_status gwi_end_route(const gwi_pace *pace, gwi_route *route);

// A strategy's `route`. `optimal` gives a bit for each direction in which a best path from a cell
// to the source starts. It may stop at the bit of `heading`, if that is one. At any angle it gives
// the cell's bearing instead.
static inline gw_status gwi_trace_route(const gwi_task *task, bool waypoints,
                                        uint64_t (*cost_of)(const void *search, gw_point cell),
                                        uint32_t (*optimal)(const void *search, gw_point cell,
                                                            int heading),
                                        const void *search, gwi_route *route) {
    gwi_trace_state *trace = &route->trace;
    if (!trace->begun)
        GWI_TRY(gwi_begin_route(task, waypoints, cost_of, search, route));
    if (!trace->begun)
        return GW_OK;
    for (uint32_t steps = 1; !gwi_same_point(trace->at, task->sources[0]); steps++) {
        if (steps % GWI_STEPS_PER_PAUSE == 0)
            GWI_TRY(gwi_pace_check(&task->setup->pace));
        GWI_COUNT_WORK(16);
        const uint32_t directions = optimal(search, trace->at, trace->heading);
        if (!directions) {
            GWI_TRY(gwi_trace_link(task->setup->layer, cost_of, search, route));
            continue;
        }
        const int direction = task->setup->layer->steps.any_angle
                                  ? gwi_follow_bearing((uint8_t)directions, &trace->drift)
                                  : gwi_canonical_direction(directions, trace->heading);
        if (direction != trace->heading)
            GWI_TRY(gwi_add_waypoint(&route->waypoints, trace->at));
        trace->heading = direction;
        trace->at = gwi_step(trace->at, direction);
    }
    return gwi_end_route(&task->setup->pace, route);
}

#endif
