#include "waypoints.h"

#include "engine/core/geometry.h"

void gwi_add_varied_run_cost(const gwi_layer *layer, gw_point from, gw_point to,
                             gwi_path_cost *cost) {
    const int32_t length = (int32_t)gwi_run_length(from, to);
    from = gwi_waypoint_cell(from);
    if (gwi_is_jump(to)) {
        cost->rest += gwi_jump_between(layer, from, gwi_waypoint_cell(to))->real_cost;
        return;
    }
    const gw_point step = gwi_run_step(from, to);
    uint64_t *sum = &cost->weights[step.x && step.y];
    if (layer->steps.weights)
        for (int32_t k = 0; k < length; k++, from = (gw_point){from.x + step.x, from.y + step.y})
            cost->rest +=
                gwi_real_step_cost(layer, from, (gw_point){from.x + step.x, from.y + step.y},
                                   gwi_direction(step.x, step.y));

    else
        for (int32_t k = 1; k <= length; k++)
            *sum += gwi_weight(
                gwi_layer_cell(layer, (gw_point){from.x + k * step.x, from.y + k * step.y}));
}

double gwi_total_cost(const gwi_layer *layer, const gwi_path_cost *cost) {
    const double plain = (double)cost->weights[0] + (double)cost->weights[1] * GWI_ROOT_TWO;
    return plain / GWI_MAX(layer->kind.denominator, 1) + gwi_reported_cost(cost->rest);
}

// Each row's weights are in another cache line, and the processor would not foresee them.
static void prefetch_weights(const gwi_layer *layer, const gw_point *waypoints, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const gw_point from = gwi_waypoint_cell(waypoints[i - 1]),
                       step = gwi_run_step(from, waypoints[i]);
        const float *weight = layer->steps.weights + gwi_layer_offset(layer, from);
        for (size_t left = gwi_is_jump(waypoints[i]) ? 0 : gwi_run_length(from, waypoints[i]);
             left > 0; left--)
            gwi_prefetch(weight += gwi_layer_offset(layer, step));
    }
}

double gwi_waypoints_cost(const gwi_layer *layer, const gw_point *waypoints, size_t count) {
    gwi_path_cost cost = {0};
    if (layer->steps.weights)
        prefetch_weights(layer, waypoints, count);
    for (size_t i = 1; i < count; i++)
        gwi_add_run_cost(layer, waypoints[i - 1], waypoints[i], &cost);
    return gwi_total_cost(layer, &cost);
}

uint64_t gwi_walked_cost(const gwi_layer *layer, const gw_point *waypoints, size_t count) {
    uint64_t cost = gwi_layer_cell(layer, waypoints[0]) ? 0 : GWI_NO_COST;
    for (size_t i = 1; i < count && cost != GWI_NO_COST; i++) {
        gw_point at = gwi_waypoint_cell(waypoints[i - 1]);
        const gw_point to = gwi_waypoint_cell(waypoints[i]), step = gwi_run_step(at, to);
        if (gwi_is_jump(waypoints[i])) {
            const gwi_link *link = gwi_jump_between(layer, at, to);
            cost = link ? cost + link->cost : GWI_NO_COST;
            continue;
        }
        const int direction = gwi_direction(step.x, step.y);
        for (; !gwi_same_point(at, to); at = gwi_step(at, direction)) {
            if (!gwi_layer_can_step(layer, at, direction))
                return GWI_NO_COST;
            cost += gwi_cost_from(layer, at, direction, true);
        }
    }
    return cost;
}
