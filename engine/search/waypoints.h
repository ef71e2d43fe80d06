// Paths as waypoints, which straight and diagonal runs or else jumps join.
#ifndef GWI_SEARCH_WAYPOINTS_H
#define GWI_SEARCH_WAYPOINTS_H

#include "engine/map/layer.h"

// A path's cost, in parts that add up exactly on a plain layer.
typedef struct gwi_path_cost {
    uint64_t weights[2]; // Entered by straight steps, and by diagonal ones.
    double rest;
} gwi_path_cost;

double gwi_total_cost(const gwi_layer *layer, const gwi_path_cost *cost);
double gwi_waypoints_cost(const gwi_layer *layer, const gw_point *waypoints, size_t count);

// What a search would have paid for them, or GWI_NO_COST if they cannot be walked on this layer.
uint64_t gwi_walked_cost(const gwi_layer *layer, const gw_point *waypoints, size_t count);

// The cells after one waypoint, as far as the next.
static inline size_t gwi_run_length(gw_point from, gw_point to) {
    if (gwi_is_jump(to))
        return 1;
    const int32_t across = abs(to.x - gwi_waypoint_cell(from).x), down = abs(to.y - from.y);
    GWI_ASSERT(across == 0 || down == 0 || across == down);
    return (size_t)GWI_MAX(across, down);
}

static inline gw_point gwi_run_step(gw_point from, gw_point to) {
    return (gw_point){(to.x > from.x) - (to.x < from.x), (to.y > from.y) - (to.y < from.y)};
}

enum { GWI_RUN_SPARE = 3 };

// Writes those cells, and returns how many. The cell after a jump keeps its mark. It may spoil up
// to GWI_RUN_SPARE cells after them, since runs are short and no branch can predict where one ends.
static inline size_t gwi_expand_run(gw_point from, gw_point to, gw_point *cells) {
    if (gwi_is_jump(to)) {
        *cells = to;
        return 1;
    }
    from = gwi_waypoint_cell(from);
    const size_t length = gwi_run_length(from, to);
    const gw_point step = gwi_run_step(from, to), next = {from.x + step.x, from.y + step.y};
    // One addition steps both of a cell's coordinates.
    uint64_t at = 0, both = 0;
    memcpy(&at, &from, sizeof at);
    memcpy(&both, &next, sizeof both);
    both -= at;
    GWI_UNROLL(1)
    for (const gw_point *end = cells + length; cells < end; cells += GWI_RUN_SPARE + 1)
        GWI_UNROLL(4)
    for (int i = 0; i <= GWI_RUN_SPARE; i++) {
        at += both;
        memcpy(cells + i, &at, sizeof at);
    }
    return length;
}

static inline bool gwi_has_one_weight(const gwi_layer *layer) {
    return !layer->steps.weights && layer->lightest == layer->heaviest;
}

// These add the cost from one waypoint to the next. The second is quick on a map of one weight.
void gwi_add_varied_run_cost(const gwi_layer *layer, gw_point from, gw_point to,
                             gwi_path_cost *cost);

static inline void gwi_add_run_cost(const gwi_layer *layer, gw_point from, gw_point to,
                                    gwi_path_cost *cost) {
    if (!gwi_has_one_weight(layer) || gwi_is_jump(to)) {
        gwi_add_varied_run_cost(layer, from, to, cost);
        return;
    }
    const bool diagonal = (gwi_waypoint_cell(from).x != to.x) & (from.y != to.y);
    cost->weights[diagonal] += (uint64_t)gwi_run_length(from, to) * layer->lightest;
}

#endif
