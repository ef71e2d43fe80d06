#include "ties.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"

// ---- Bearings
//
// The fewest steps between two cells can always be made of two moves that are neighbours on the
// compass, in any order. A way is straight if it spreads them evenly.

// Coordinates in which a move has the same offset from every cell. On hexes, y counts their lines,
// and x counts half hexes along those.
static inline gw_point centre_of(gw_moves rule, gw_point cell) {
    if (!gwi_is_hex(rule))
        return cell;
    const int shift = gwi_hex_shift(rule, cell.x, cell.y);
    return gwi_has_hex_rows(rule) ? (gw_point){2 * cell.x + shift, cell.y}
                                  : (gw_point){2 * cell.y + shift, cell.x};
}

static inline gw_point move_between(gw_moves rule, gw_point from, gw_point to) {
    const gw_point a = centre_of(rule, from), b = centre_of(rule, to);
    return (gw_point){b.x - a.x, b.y - a.y};
}

static inline int direction_of(gw_moves rule, gw_point cell, gw_point move) {
    if (!gwi_is_hex(rule))
        return gwi_direction(move.x, move.y);
    const int along = (move.y ? move.x + 2 * gwi_hex_shift(rule, cell.x, cell.y) - 1 : move.x) / 2;
    return gwi_has_hex_rows(rule) ? gwi_direction(along, move.y) : gwi_direction(move.y, along);
}

typedef struct bearing {
    gw_point moves[2];
    int32_t steps, seconds; // In all, and of the second move.
} bearing;

static inline bearing bearing_of(gw_moves rule, gw_point from, gw_point to) {
    const gw_point way = move_between(rule, from, to);
    const int32_t across = abs(way.x), down = abs(way.y);
    const int32_t x = way.x < 0 ? -1 : 1, y = way.y < 0 ? -1 : 1;
    if (gwi_is_hex(rule))
        return across >= down ? (bearing){{{2 * x, 0}, {x, y}}, (across + down) / 2, down}
                              : (bearing){{{x, y}, {-x, y}}, down, (down - across) / 2};
    return across >= down ? (bearing){{{x, 0}, {x, y}}, across, down}
                          : (bearing){{{0, y}, {x, y}}, down, across};
}

// Which move to make, for a walker who remembers nothing. It takes the second if that move's share
// of the bearing is over a threshold, which depends on the distance and is spread evenly by the
// golden ratio. It then strays only as the logarithm of the distance, by under three cells in
// 2,000.
static inline bool takes_second(bearing line) {
    const uint32_t threshold = (uint32_t)line.steps * 0x9E3779B9U + 0x80000000U;
    return (uint64_t)line.seconds << 32 > (uint64_t)threshold * (uint32_t)line.steps;
}

static inline bool has_one_step_cost(const gwi_layer *layer) {
    return layer->cheapest_straight == layer->dearest_step;
}

// ---- Paths

static inline bool may_step(const gwi_layer *layer, gw_point from, int direction, uint64_t cost) {
    return gwi_can_move(gwi_layer_cell(layer, from), direction) &&
           (has_one_step_cost(layer) || gwi_cost_from(layer, from, direction, true) == cost);
}

// Bresenham's line, which takes the other move where its own is barred.
bool gwi_step_along_line(const gwi_layer *layer, gw_point from, gw_point to, size_t steps,
                         uint64_t step_cost, gwi_stitch *restrict cells) {
    const gw_moves rule = layer->kind.moves;
    const bearing line = bearing_of(rule, from, to);
    if ((size_t)line.steps != steps)
        return false;
    GWI_COUNT_WORK(4 * steps);
    // On hexes a move's direction depends on whether its line is odd.
    int directions[2][2];
    for (int i = 0; i < 4; i++)
        directions[i / 2][i % 2] = direction_of(rule, (gw_point){i / 2, i / 2}, line.moves[i % 2]);
    const bool by_rows = gwi_has_hex_rows(rule);
    int32_t owed = 0; // The second moves that are overdue, times line.steps.
    for (size_t i = 0; i < steps; i++) {
        const int *moves = directions[(by_rows ? from.y : from.x) & 1];
        owed += line.seconds;
        int second = 2 * owed > line.steps;
        if (!may_step(layer, from, moves[second], step_cost)) {
            second = !second;
            if (abs(owed - second * line.steps) >= line.steps ||
                !may_step(layer, from, moves[second], step_cost))
                return false;
        }
        owed -= second * line.steps;
        from = gwi_step(from, moves[second]);
        cells[i].cell = from;
    }
    GWI_ASSERT(gwi_same_point(from, to));
    return true;
}

static inline uint64_t bit_of(gw_point cell) {
    return (uint64_t)1 << (cell.x + 3 * cell.y) % 64;
}

// The best direction that leads one step nearer and to no known dead end, or -1.
static int weave_on(const gwi_layer *layer, const gwi_stitch *here, gw_point end,
                    uint64_t step_cost) {
    const gw_moves rule = layer->kind.moves;
    const bearing line = bearing_of(rule, here->cell, end);
    for (int choice = -2; choice < GWI_DIRECTIONS; choice++) {
        const int direction =
            choice >= 0
                ? choice
                : direction_of(rule, here->cell, line.moves[takes_second(line) == (choice == -2)]);
        const gw_point next = gwi_step(here->cell, direction);
        if (may_step(layer, here->cell, direction, step_cost) &&
            !(here[1].dead_ends & bit_of(next)) && bearing_of(rule, next, end).steps < line.steps)
            return direction;
    }
    return -1;
}

// A depth-first search.
size_t gwi_weave(const gwi_layer *layer, gw_point *cells, size_t most, uint64_t step_cost,
                 gwi_stitch *space) {
    enum { TRIES_PER_STEP = 3 };
    size_t steps = 0, depth = 0;
    space[0] = (gwi_stitch){gwi_waypoint_cell(cells[0]), 0};
    while (steps < most &&
           (size_t)bearing_of(layer->kind.moves, space->cell, cells[steps + 1]).steps > steps)
        space[++steps].dead_ends = 0;
    for (size_t tries = TRIES_PER_STEP * steps; depth < steps; tries--) {
        gwi_stitch *here = &space[depth];
        const int direction = weave_on(layer, here, cells[steps], step_cost);
        if (!tries || (direction < 0 && depth == 0))
            return steps / 4;
        if (direction < 0) {
            here->dead_ends |= bit_of(here->cell);
            depth--;
        } else {
            space[++depth].cell = gwi_step(here->cell, direction);
        }
    }
    for (size_t i = 1; i < steps; i++)
        cells[i] = space[i].cell;
    return steps;
}
