#include "workload.h"

#include <math.h>

enum { SAMPLED_PAIRS = 64, SAMPLED_PLACES = 16, SHORTEST_SAMPLED_WAY = 32 };

// With fewer corridors than the first, or more than the second, one part of a map is like another.
static const double FEW_CORRIDORS = 0.03, MOSTLY_CORRIDORS = 0.8;

static double corridors_of_map(const gwi_layer *layer) {
    return (double)layer->census.corridors / (double)GWI_MAX(layer->census.open, 1);
}

// It looks at a few squares of four cells along the line.
double gwi_corridors_between(const gwi_layer *layer, gw_point from, gw_point to) {
    const double usual = corridors_of_map(layer);
    if (usual < FEW_CORRIDORS || usual > MOSTLY_CORRIDORS ||
        abs(to.x - from.x) + abs(to.y - from.y) < SHORTEST_SAMPLED_WAY)
        return usual;
    int open = 0, corridors = 0;
    for (int i = 0; i < 4 * SAMPLED_PLACES; i++) {
        const gw_point at = {from.x + (to.x - from.x) * (i / 4) / (SAMPLED_PLACES - 1),
                             from.y + (to.y - from.y) * (i / 4) / (SAMPLED_PLACES - 1)};
        const gw_point cell = {at.x ^ (i & 1), at.y ^ (i >> 1 & 1)};
        const uint32_t moves = (uint32_t)layer->cells[gwi_layer_offset(layer, cell)] >> 8;
        const uint32_t after_first = moves & (moves - 1);
        open += moves != 0;
        corridors += moves && !(after_first & (after_first - 1));
    }
    return (corridors + usual) / (open + 1);
}

bool gwi_is_local_maze(const gwi_workload *workload) {
    return workload->corridors > 0.5 && corridors_of_map(workload->layer) <= 0.5;
}

double gwi_corridors_of(const gwi_workload *workload) {
    return workload->corridors > 0 ? workload->corridors : corridors_of_map(workload->layer);
}

double gwi_work_distance(const gwi_setup *setup, gw_point from, gw_point to) {
    const uint64_t distance = gwi_octile(to.x - from.x, to.y - from.y);
    return fmin((double)distance / GWI_STRAIGHT, (double)setup->limit / setup->layer->average_step);
}

gwi_workload gwi_batch_workload(const gwi_batch_task *task) {
    const gwi_setup *setup = task->setup;
    const size_t samples = GWI_MIN(task->count, SAMPLED_PAIRS);
    double total = 0, corridors = 0;
    for (size_t i = 0; i < samples; i++) {
        const gw_pair pair = task->pairs[(uint64_t)i * task->count / samples];
        if (gwi_layer_contains(setup->layer, pair.start) &&
            gwi_layer_contains(setup->layer, pair.goal)) {
            const double distance = gwi_work_distance(setup, pair.start, pair.goal);
            total += distance;
            corridors += distance * gwi_corridors_between(setup->layer, pair.start, pair.goal);
        }
    }
    return (gwi_workload){.layer = setup->layer,
                          .count = task->count,
                          .distance = total / (double)samples,
                          .corridors = total > 0 ? corridors / total : 0,
                          .waypoints = task->offsets != NULL,
                          .canonical = setup->canonical};
}

gwi_extent gwi_guess_extent(const gwi_workload *workload) {
    const gwi_layer *layer = workload->layer;
    const double open = fmax((double)layer->census.open, 1);
    const double distance = workload->distance;
    const double corridors = gwi_corridors_of(workload);
    const double winding = fmin(fmax(2 * corridors - 0.6, 0), 1);
    // Floats will do, and spare WebAssembly the large tables of pow().
    const double maze_length =
        winding > 0 ? fmin(0.2 * open, exp2f(1.65F * log2f((float)distance))) : 0;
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
