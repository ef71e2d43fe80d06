#include "ties.h"

#include "engine/core/geometry.h"
#include "engine/map/sight.h"
#include "tie_lines.h"

// How to tell whether a step may be taken. On a large map each array that is read costs a cache
// miss in each row, so only those that can tell something are.
typedef enum footing { BY_MOVES = 1, BY_PRICES = 2, BY_BOTH = 3 } footing;

static inline footing footing_of(const gwi_layer *layer) {
    if (!layer->steps.each && gwi_is_level(layer))
        return BY_MOVES;
    // A hex may step to any open neighbour, and no wall has an open cell's weight.
    return gwi_is_hex(layer->kind.moves) && !layer->irregular && !layer->steps.each ? BY_PRICES
                                                                                    : BY_BOTH;
}

static GWI_ALWAYS_INLINE gw_point moved(gw_moves rule, gw_point from, gwi_span move) {
    if (!gwi_is_hex(rule))
        return (gw_point){from.x + move.x, from.y + move.y};
    const int32_t along = (move.x + gwi_hex_shift(rule, from.x, from.y)) >> 1;
    return gwi_has_hex_rows(rule) ? (gw_point){from.x + along, from.y + move.y}
                                  : (gw_point){from.x + move.y, from.y + along};
}

static GWI_ALWAYS_INLINE bool may_step(const gwi_layer *layer, footing how, gw_point from,
                                       gw_point to, float price) {
    if (how == BY_PRICES)
        return gwi_layer_contains(layer, to) &&
               layer->steps.weights[gwi_layer_offset(layer, to)] == price;
    return gwi_layer_can_step(layer, from, gwi_direction(to.x - from.x, to.y - from.y)) &&
           (how == BY_MOVES || gwi_price_of_step(layer, from, to) == price);
}

static GWI_ALWAYS_INLINE gwi_tie_line line_between(gw_moves rule, gw_point from, gw_point to) {
    return gwi_tie_line_of(rule, gwi_span_between(rule, from, to));
}

// Bresenham's line, which takes the other move where its own is barred.
bool gwi_redraw_line(const gwi_layer *layer, gw_point *cells, size_t steps, float price,
                     gwi_stitch *restrict space) {
    const gw_moves rule = layer->kind.moves;
    gw_point from = gwi_waypoint_cell(cells[0]);
    const gwi_tie_line line = line_between(rule, from, cells[steps]);
    const bool has_one_way = line.seconds == line.steps || (line.seconds == 0 && gwi_is_hex(rule));
    if ((size_t)line.steps != steps || has_one_way)
        return (size_t)line.steps == steps;
    GWI_COUNT_WORK(4 * steps);
    const footing how = footing_of(layer);
    const gwi_span moves[] = {line.first, line.second};
    int32_t owed = 0; // The second moves that are overdue, times line.steps.
    for (size_t i = 0; i < steps; i++) {
        owed += line.seconds;
        int second = 2 * owed > line.steps;
        gw_point to = moved(rule, from, moves[second]);
        if (!may_step(layer, how, from, to, price)) {
            second = !second;
            to = moved(rule, from, moves[second]);
            if (abs(owed - second * line.steps) >= line.steps ||
                !may_step(layer, how, from, to, price))
                return false;
        }
        owed -= line.steps & -second;
        space[i].cell = from = to;
    }
    GWI_ASSERT(gwi_same_point(from, cells[steps]));
    for (size_t i = 1; i < steps; i++)
        cells[i] = space[i - 1].cell;
    return true;
}

static inline uint64_t bit_of(gw_point cell) {
    return (uint64_t)1 << (cell.x + 3 * cell.y) % 64;
}

// Takes the best step that leads one nearer and to no known dead end, if there is one. On squares,
// there may be a third beside the line's two.
static GWI_ALWAYS_INLINE bool weave_on(const gwi_layer *layer, gw_moves rule, footing how,
                                       gwi_stitch *here, gw_point end, float price) {
    const gwi_tie_line line = line_between(rule, here->cell, end);
    const gwi_span third = {(int16_t)(2 * line.first.x - line.second.x),
                            (int16_t)(2 * line.first.y - line.second.y)};
    for (int choice = 0; choice < (gwi_is_hex(rule) ? 2 : 3); choice++) {
        const gw_point next =
            moved(rule, here->cell, choice < 2 ? gwi_next_move(line, choice == 0) : third);
        if (may_step(layer, how, here->cell, next, price) && !(here[1].dead_ends & bit_of(next)) &&
            (choice == 0 || line_between(rule, next, end).steps < line.steps)) {
            here[1].cell = next;
            return true;
        }
    }
    return false;
}

// A depth-first search, which is meant for pillars and gives up at anything larger.
size_t gwi_weave(const gwi_layer *layer, gw_point *cells, size_t most, float price,
                 gwi_stitch *restrict space) {
    enum { TRIES_PER_STEP = 3, MOST_STEPS_BACK = 12 };
    const gw_moves rule = layer->kind.moves;
    const footing how = footing_of(layer);
    // Once a step has come no farther, the path is longer than the fewest steps ever after.
    size_t steps = 1, depth = 0, deepest = 0;
    space[0] = (gwi_stitch){gwi_waypoint_cell(cells[0]), 0};
    for (size_t too_far = most + 1; steps + 1 < too_far;) {
        const size_t middle = (steps + too_far) / 2;
        const bool is_direct =
            (size_t)line_between(rule, space->cell, cells[middle]).steps == middle;
        *(is_direct ? &steps : &too_far) = middle;
    }
    for (size_t i = 1; i <= steps; i++)
        space[i].dead_ends = 0;
    for (size_t tries = TRIES_PER_STEP * steps; depth < steps; tries--) {
        gwi_stitch *here = &space[depth];
        const bool goes_on = weave_on(layer, rule, how, here, cells[steps], price);
        deepest = GWI_MAX(deepest, depth);
        if (!tries || (!goes_on && (depth == 0 || depth + MOST_STEPS_BACK < deepest)))
            return steps / 4;
        here->dead_ends |= goes_on ? 0 : bit_of(here->cell);
        depth = goes_on ? depth + 1 : depth - 1;
    }
    for (size_t i = 1; i < steps; i++)
        cells[i] = space[i].cell;
    return steps;
}
