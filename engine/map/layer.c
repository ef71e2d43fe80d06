#include "layer.h"

#include "engine/rules/any_angle.h"

#include <math.h>

// With more links than this, a heuristic only asks which is the cheapest.
enum { MOST_LINKS_WEIGHED = 1024 };

// A float holds 1.3 only to seven digits, so a table's fractions are made exact again.
static double given_weight(const gwi_layer *layer, gw_point cell) {
    const double denominator = layer->kind.denominator;
    if (!layer->steps.weights)
        return gwi_weight(gwi_layer_cell(layer, cell)) / denominator;
    const double weight = layer->steps.weights[gwi_layer_offset(layer, cell)];
    return denominator > 1 ? round(weight * denominator) / denominator : weight;
}

double gwi_real_step_cost(const gwi_layer *layer, gw_point from, gw_point to, int direction) {
    if (layer->steps.each)
        return gwi_own_step_cost(&layer->steps, gwi_layer_offset(layer, from), direction);
    const double entered = given_weight(layer, to);
    const double weight =
        layer->kind.mean_step ? (given_weight(layer, from) + entered) / 2 : entered;
    return direction % 2 && !layer->kind.equal_diagonals ? weight * GWI_ROOT_TWO : weight;
}

const gwi_link *gwi_jump_between(const gwi_layer *layer, gw_point from, gw_point to) {
    if (!layer->link_set)
        return NULL;
    const gwi_link_range range = gwi_links_at(gwi_layer_links(layer), false, from);
    const gwi_link *best = NULL;
    for (const gwi_link *link = range.first; link < range.end; link++)
        if (link->there == gwi_position_of(to) && (!best || link->cost < best->cost))
            best = link;
    return best;
}

size_t gwi_fold(const gwi_layer *layer, gw_wrap axis, gwi_stretch stretch, gwi_stretch on_map[2]) {
    const int32_t side = axis == GW_WRAP_X ? layer->width : layer->height;
    const int32_t first = stretch.first, end = stretch.end;
    const bool wraps = layer->kind.wrap & axis;
    if (wraps && end - first < side && (first < 0 || end > side)) {
        on_map[0] = (gwi_stretch){0, first < 0 ? end : end - side};
        on_map[1] = (gwi_stretch){first < 0 ? first + side : first, side};
        return 2;
    }
    on_map[0] = wraps && end - first >= side ? (gwi_stretch){0, side}
                                             : (gwi_stretch){GWI_MAX(first, 0), GWI_MIN(end, side)};
    return 1;
}

// A path that jumps costs at least its last jump and the way on from there. A link that is no
// quicker than open ground would be does not count.
static uint64_t cheapest_with_a_jump(const gwi_layer *layer, const gwi_heuristic *open) {
    uint64_t least = UINT32_MAX;
    if (layer->kind.wrap & GW_WRAP_X)
        least = (uint64_t)GWI_MIN(open->left + 1, layer->width - open->right) * open->straight;
    if (layer->kind.wrap & GW_WRAP_Y)
        least = GWI_MIN(least, (uint64_t)GWI_MIN(open->top + 1, layer->height - open->bottom) *
                                   open->straight);
    const gwi_link_set *set = layer->link_set;
    if (set->own_count > MOST_LINKS_WEIGHED)
        return GWI_MIN(least, set->cheapest_own);
    for (const gwi_link *link = set->own; link < set->own + set->own_count; link++) {
        const gw_point from = gwi_point_of(link->here), to = gwi_point_of(link->there);
        const uint64_t onward = link->cost + gwi_estimate(open, to.x, to.y);
        if (onward < gwi_estimate(open, from.x, from.y))
            least = GWI_MIN(least, onward);
    }
    return least;
}

gwi_heuristic gwi_layer_heuristic(const gwi_layer *layer, const gw_point *targets, size_t count) {
    if (!count)
        return (gwi_heuristic){0};
    const uint32_t most = UINT32_MAX / (uint32_t)(layer->pitch + layer->rows);
    const double share = layer->steps.any_angle ? GWI_LEAST_PROGRESS : 1;
    const uint32_t straight = (uint32_t)GWI_MIN(share * (double)layer->cheapest_straight, most);
    const uint32_t diagonal =
        (uint32_t)GWI_MIN(share * (double)layer->cheapest_diagonal, 2.0 * straight);
    gwi_heuristic heuristic = {
        INT32_MAX, INT32_MAX, 0,
        0,         straight,  layer->kind.moves == GW_MOVES_FOUR ? 0 : 2 * straight - diagonal,
        UINT32_MAX};
    for (size_t i = 0; i < count; i++) {
        heuristic.left = GWI_MIN(heuristic.left, targets[i].x);
        heuristic.top = GWI_MIN(heuristic.top, targets[i].y);
        heuristic.right = GWI_MAX(heuristic.right, targets[i].x);
        heuristic.bottom = GWI_MAX(heuristic.bottom, targets[i].y);
    }
    if (layer->link_set)
        heuristic.cap = (uint32_t)GWI_MIN(cheapest_with_a_jump(layer, &heuristic), UINT32_MAX);
    return heuristic;
}

static void sum_up_fine(gwi_layer *layer) {
    const gwi_weight_range range = layer->scale.range;
    gwi_steps *steps = &layer->steps;
    *steps =
        gwi_steps_in(layer->scale.unit, range, layer->kind.mean_step, layer->kind.equal_diagonals);
    gwi_place_steps(layer, layer->cells, steps);
    steps->any_angle = layer->kind.any_angle;
    layer->cheapest_straight = gwi_fine_step_cost(steps, range.lightest, range.lightest, 0, false);
    layer->cheapest_diagonal = gwi_fine_step_cost(steps, range.lightest, range.lightest, 1, false);
    layer->dearest_step = gwi_fine_step_cost(steps, range.heaviest, range.heaviest, 1, false);
    const int32_t bits = (int32_t)(layer->census.sampled_bits / GWI_MAX(layer->census.sampled, 1));
    float mean = 0;
    memcpy(&mean, &bits, sizeof mean);
    layer->average_step = fmaxf(mean, range.lightest_paid) * layer->scale.unit;
    GWI_ASSERT(layer->cheapest_straight > 0 && (double)layer->dearest_step < GWI_STEP_CEILING);
}

// The cheapest straight step stays that of any direction, since diagonal ones can zigzag along a
// row.
static void sum_up_step_costs(gwi_layer *layer, const gwi_weights *weights) {
    const float diagonal = gwi_range_of_steps(weights, GWI_NORTH_EAST, 2).lightest;
    layer->cheapest_diagonal = diagonal > 0 ? gwi_rounded_cost(diagonal, layer->steps.straight)
                                            : 2 * layer->cheapest_straight;
}

void gwi_layer_sum_up(gwi_layer *layer, const gwi_weights *weights) {
    const int64_t *counts = layer->census.weights, open = layer->census.open;
    int64_t total = 0;
    for (uint32_t weight = 1; weight <= UINT8_MAX; weight++)
        total += counts[weight] * weight;
    GWI_ASSERT(total >= open && open >= layer->census.corners);
    layer->lightest = 1;
    layer->heaviest = open ? UINT8_MAX : 1;
    while (open && !counts[layer->lightest])
        layer->lightest++;
    while (open && !counts[layer->heaviest])
        layer->heaviest--;
    layer->cheapest_straight = (uint64_t)layer->lightest * GWI_STRAIGHT;
    layer->cheapest_diagonal = (uint64_t)layer->lightest * GWI_DIAGONAL;
    layer->dearest_step = (uint64_t)layer->heaviest * GWI_DIAGONAL;
    layer->average_step = (open ? (double)total / (double)open : 1) * GWI_STRAIGHT;
    if (layer->scale.fine)
        sum_up_fine(layer);
    else
        layer->steps = gwi_steps_in(GWI_STRAIGHT, layer->scale.range, false, false);
    if (layer->kind.step_costs)
        sum_up_step_costs(layer, weights);
}
