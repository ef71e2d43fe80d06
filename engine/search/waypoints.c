#include "waypoints.h"

#include <stdlib.h>

static int32_t sign(int32_t value) {
    return (value > 0) - (value < 0);
}

static int32_t run_length(gw_point from, gw_point to) {
    const int32_t across = abs(to.x - from.x), down = abs(to.y - from.y);
    GWI_ASSERT(across == 0 || down == 0 || across == down);
    return GWI_MAX(across, down);
}

static gw_point run_step(gw_point from, gw_point to) {
    return (gw_point){sign(to.x - from.x), sign(to.y - from.y)};
}

size_t gwi_count_cells(const gw_point *waypoints, size_t count) {
    size_t cells = count > 0;
    for (size_t i = 1; i < count; i++)
        cells += (size_t)run_length(waypoints[i - 1], waypoints[i]);
    return cells;
}

void gwi_expand_waypoints(const gw_point *waypoints, size_t count, gw_point *cells) {
    if (count)
        *cells = waypoints[0];
    for (size_t i = 1; i < count; i++) {
        const gw_point from = waypoints[i - 1];
        const gw_point step = run_step(from, waypoints[i]);
        for (int32_t k = 1, length = run_length(from, waypoints[i]); k <= length; k++)
            *++cells = (gw_point){from.x + k * step.x, from.y + k * step.y};
    }
}

double gwi_waypoints_cost(const gwi_layer *layer, const gw_point *waypoints, size_t count) {
    uint64_t weights[2] = {0, 0}; // Entered by straight steps, and by diagonal ones.
    for (size_t i = 1; i < count; i++) {
        const gw_point from = waypoints[i - 1];
        const gw_point step = run_step(from, waypoints[i]);
        const int32_t length = run_length(from, waypoints[i]);
        uint64_t *sum = &weights[step.x && step.y];
        if (layer->lightest == layer->heaviest)
            *sum += (uint64_t)length * layer->lightest;
        else
            for (int32_t k = 1; k <= length; k++)
                *sum += gwi_weight(
                    gwi_layer_cell(layer, (gw_point){from.x + k * step.x, from.y + k * step.y}));
    }
    return (double)weights[0] + (double)weights[1] * GWI_ROOT_TWO;
}
