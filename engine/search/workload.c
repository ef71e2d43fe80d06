#include "workload.h"

#include <math.h>

enum { SAMPLED_PAIRS = 64 };

double gwi_work_distance(const gwi_setup *setup, gw_point from, gw_point to) {
    const uint64_t distance = gwi_octile(to.x - from.x, to.y - from.y);
    return fmin((double)distance / GWI_STRAIGHT, (double)setup->limit / setup->layer->average_step);
}

gwi_workload gwi_batch_workload(const gwi_batch_task *task) {
    const gwi_setup *setup = task->setup;
    const size_t samples = GWI_MIN(task->count, SAMPLED_PAIRS);
    double total = 0;
    for (size_t i = 0; i < samples; i++) {
        const gw_pair pair = task->pairs[(uint64_t)i * task->count / samples];
        if (gwi_layer_contains(setup->layer, pair.start) &&
            gwi_layer_contains(setup->layer, pair.goal))
            total += gwi_work_distance(setup, pair.start, pair.goal);
    }
    return (gwi_workload){.layer = setup->layer,
                          .count = task->count,
                          .distance = total / (double)samples,
                          .waypoints = task->offsets != NULL,
                          .canonical = setup->canonical};
}

gwi_extent gwi_guess_extent(const gwi_workload *workload) {
    const gwi_layer *layer = workload->layer;
    const double open = fmax((double)layer->census.open, 1);
    const double distance = workload->distance;
    const double corridors = (double)layer->census.corridors / open;
    const double winding = fmin(fmax(2 * corridors - 0.6, 0), 1);
    const double maze_length = winding > 0 ? fmin(0.2 * open, pow(distance, 1.65)) : 0;
    gwi_extent extent = {
        .length = distance + winding * maze_length,
        .winding = winding,
    };

    // A* covers a share of the distance squared, which grows as its heuristic loses touch.
    const double walls = 1 - open / ((double)layer->width * layer->height);
    const double heavier = fmax(layer->average_step / (double)layer->cheapest_straight - 1, 0);
    // Jumps cap the heuristic, and on hexes it is that of squares.
    const bool vague =
        (layer->link_set && layer->link_set->own_count) || gwi_is_hex(layer->kind.moves);
    const double ties =
        (workload->canonical ? 0.05 : 0) + (vague ? 1 : 0) + (workload->targets > 1 ? 1 : 0);
    const double share = ties + fmin(4 * walls, 0.2) + fmin(heavier, 1.5) + winding;
    extent.cells = workload->flood
                       ? fmin(open, 3 * distance * distance + 1)
                       : fmin(open * (1 - 0.4 * winding), distance + share * distance * distance);
    return extent;
}

double gwi_cells_written(const gwi_workload *workload) {
    const double side = 2 * workload->distance + GWI_SMALL_TILE;
    return workload->flood ? fmin(side * side, (double)gwi_layer_area(workload->layer)) : 0;
}

double gwi_guess_cost(const gwi_task *task) {
    const gwi_layer *layer = task->setup->layer;
    const gw_point from = task->sources[0];
    const gw_point farthest = {from.x < layer->width / 2 ? layer->width : 0,
                               from.y < layer->height / 2 ? layer->height : 0};
    const gw_point to = task->target_count ? task->targets[0] : farthest;
    const double cells = (double)gwi_octile(to.x - from.x, to.y - from.y) / GWI_STRAIGHT /
                         sqrt((double)(task->source_count * GWI_MAX(task->target_count, 1)));
    return fmin(cells * layer->average_step, (double)task->setup->limit);
}
