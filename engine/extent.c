#include "extent.h"

#include <math.h>

enum { SAMPLED_PAIRS = 64 };

double gwi_work_distance(const gwi_call *call, gw_point from, gw_point to) {
    const uint64_t distance = gwi_octile(to.x - from.x, to.y - from.y);
    return (double)GWI_MIN(distance, call->limit / call->layer->lightest) / GWI_STRAIGHT;
}

gwi_workload gwi_batch_workload(const gwi_batch_task *task) {
    const gwi_call *call = task->call;
    const size_t samples = GWI_MIN(task->count, SAMPLED_PAIRS);
    double total = 0;
    for (size_t i = 0; i < samples; i++) {
        const gw_pair pair = task->pairs[i * task->count / samples];
        if (gwi_layer_contains(call->layer, pair.start) &&
            gwi_layer_contains(call->layer, pair.goal))
            total += gwi_work_distance(call, pair.start, pair.goal);
    }
    return (gwi_workload){.layer = call->layer,
                          .count = task->count,
                          .distance = total / (double)samples,
                          .waypoints = task->offsets != NULL,
                          .canonical = call->canonical};
}

gwi_extent gwi_guess_extent(const gwi_workload *workload) {
    const gwi_layer *layer = workload->layer;
    const double open = fmax((double)layer->census.open, 1);
    const double distance = workload->distance;
    const double corridors = (double)layer->census.corridors / open;
    const double winding = fmin(fmax(2 * corridors - 0.6, 0), 1);
    const double maze_length = fmin(0.2 * open, pow(distance, 1.65));
    gwi_extent extent = {
        .length = distance + winding * maze_length,
        .winding = winding,
    };

    // A* covers a share of the distance squared, which grows as its heuristic loses touch.
    const double walls = 1 - open / ((double)layer->width * layer->height);
    const double heavier = fmax(layer->mean_weight / layer->lightest - 1, 0);
    const double ties = workload->canonical ? 0.05 : 0;
    const double share = ties + fmin(4 * walls, 0.2) + fmin(heavier, 1.5) + winding;
    extent.cells = workload->flood
                       ? fmin(open, 3 * distance * distance + 1)
                       : fmin(open * (1 - 0.4 * winding), distance + share * distance * distance);
    return extent;
}
