#include "answer.h"

#include "engine/core/status.h"

#include <math.h>

double gwi_corners_exact_cost(uint32_t cost, uint32_t diagonal_steps) {
    const uint32_t straight_steps = (cost - diagonal_steps * GWI_DIAGONAL) / GWI_STRAIGHT;
    return straight_steps + diagonal_steps * GWI_ROOT_TWO;
}

gw_status gwi_corners_too_long(const gwi_setup *setup) {
    return gwi_fail(GW_UNSUPPORTED, "%s does not support searches that cost more than %d",
                    setup->strategy->info.name, GWI_CEILING / GWI_STRAIGHT);
}

void gwi_corners_unwind(const gwi_position *turn_list, size_t count, gw_point *waypoints) {
    for (size_t i = 0; i < count; i++) {
        const gwi_position position = turn_list[count - 1 - i];
        waypoints[i] = (gw_point){gwi_position_x(position), gwi_position_y(position)};
    }
}

static size_t view_index(const gwi_layer *layer, gwi_position position) {
    return (size_t)gwi_position_y(position) * (size_t)layer->width +
           (size_t)gwi_position_x(position);
}

void gwi_corners_show_costs(const gwi_task *task, gwi_corner_state state, float *costs,
                            uint8_t *marks) {
    const gwi_layer *layer = task->setup->layer;
    const size_t cells = (size_t)layer->width * (size_t)layer->height;
    for (size_t i = 0; i < cells; i++)
        costs[i] = INFINITY;
    memset(marks, 0, cells);
    for (uint32_t corner = 0; corner < state.count; corner++)
        if (state.costs[corner] != GWI_FAR)
            costs[view_index(layer, state.positions[corner])] =
                (float)state.costs[corner] / GWI_STRAIGHT;
    costs[view_index(layer, gwi_position_at(task->sources->x, task->sources->y))] = 0;
    if (state.arrival.cost != GWI_FAR) {
        const gw_point target = task->targets[state.arrival.target];
        costs[view_index(layer, gwi_position_at(target.x, target.y))] =
            (float)state.arrival.cost / GWI_STRAIGHT;
    }
}

void gwi_corners_show_visit(const gwi_task *task, gwi_corner_state state, gwi_visit visit,
                            uint8_t *marks) {
    const uint32_t corner = gwi_arc_corner(visit.arc);
    if (state.costs[corner] == visit.cost)
        marks[view_index(task->setup->layer, state.positions[corner])] = GW_MARK_FRONTIER;
}
