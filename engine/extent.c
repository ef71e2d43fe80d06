#include "extent.h"

#include <math.h>

static double mean_weight(const gwi_layer *layer, double open) {
    int64_t total = 0;
    for (uint32_t weight = layer->lightest; weight <= layer->heaviest; weight++)
        total += layer->census.weights[weight] * weight;
    return (double)total / open;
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
    const double heavier = fmax(mean_weight(layer, open) / layer->lightest - 1, 0);
    const double ties = workload->canonical ? 0.05 : 0;
    const double share = ties + fmin(4 * walls, 0.2) + fmin(heavier, 1.5) + winding;
    extent.cells = workload->flood
                       ? fmin(open, 3 * distance * distance + 1)
                       : fmin(open * (1 - 0.4 * winding), distance + share * distance * distance);
    return extent;
}
