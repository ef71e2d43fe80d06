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

// ---- Fields
//
// Each cell with a choice of steps finds its aim: the goal, or the corner that its way must next go
// round. A row of cells with no choice leads up to every such point, so any optimal way finds it.
// A cell has one direction for all who pass, so it steers as a walker who remembers nothing.

enum { BAND_ROWS = 16 };

typedef struct field_ties {
    const gwi_task *flood;
    gw_moves rule;
    const gwi_field_window *field;
    // The next three cover the field's window and the cells round it.
    gw_rect ground;
    ptrdiff_t offsets[GWI_DIRECTIONS];
    const double *costs;
    uint8_t *choices; // For each cell, a bit for each direction that is as good as its first.
    // Threads may work out the same aim at once, which is harmless.
    _Atomic gwi_position *aims;
    gw_rect rect; // The cells in hand.
} field_ties;

static inline ptrdiff_t index_of(const field_ties *job, gw_point cell) {
    return (ptrdiff_t)(cell.y - job->ground.y) * job->ground.width + (cell.x - job->ground.x);
}

// Those of the cells in hand, in one row.
static inline uint8_t *directions_of(const field_ties *job, int32_t y) {
    const gwi_field_window *field = job->field;
    return field->directions + (size_t)(y - field->rect.y) * field->pitch +
           (job->rect.x - field->rect.x);
}

// On open ground the optimal directions lie within two of each other on the compass.
static inline void find_choices(const field_ties *job, int32_t y) {
    const gwi_layer *layer = job->flood->setup->layer;
    const bool backward = job->flood->backward, one_cost = has_one_step_cost(layer);
    const gwi_cell *cells = gwi_layer_arrivals(layer, backward) + (ptrdiff_t)y * layer->pitch;
    const uint8_t *directions = directions_of(job, y);
    for (gw_point cell = {job->rect.x, y}; cell.x < job->rect.x + job->rect.width; cell.x++) {
        const ptrdiff_t at = index_of(job, cell);
        const int first = directions[cell.x - job->rect.x];
        uint32_t choices = 0;
        if (first != GW_NO_DIRECTION) {
            const double *costs = job->costs + at, onward = costs[job->offsets[first]];
            choices = 1U << first;
            for (uint32_t rest = (0xC6U << first & 0xFF) & (uint32_t)cells[cell.x] >> 8; rest;
                 rest &= rest - 1) {
                const int d = gwi_lowest_bit(rest);
                choices |= (uint32_t)(costs[job->offsets[d]] == onward) << d;
            }
            for (uint32_t rest = one_cost ? 0 : choices & (choices - 1); rest; rest &= rest - 1)
                if (gwi_cost_from(layer, cell, gwi_lowest_bit(rest), backward) !=
                    gwi_cost_from(layer, cell, first, backward))
                    choices &= ~(1U << gwi_lowest_bit(rest));
        }
        job->choices[at] = (uint8_t)choices;
        gwi_store_relaxed(&job->aims[at], GWI_NOWHERE);
    }
}

static inline bool has_choice(uint32_t choices) {
    return (choices & (choices - 1)) != 0;
}

// Steps along a row or a column come first, since those stay in the box round a cell and its aim.
static inline int plainest(uint32_t choices) {
    return gwi_lowest_bit(choices & 0x55 ? choices & 0x55 : choices);
}

static inline gw_point next_cell(const field_ties *job, gw_point cell) {
    return gwi_step(cell, plainest(job->choices[index_of(job, cell)]));
}

static inline bool must_move(const field_ties *job, gw_point cell, gw_point move) {
    const uint32_t choices = job->choices[index_of(job, cell)];
    return choices && !has_choice(choices) &&
           gwi_same_point(move_between(job->rule, cell, next_cell(job, cell)), move);
}

// The aim if it is a step or two away, or else GWI_NOWHERE. One forced step alone marks no corner:
// on hexes, a way along a flat wall has such a step in every other line.
static inline gwi_position aim_at_hand(const field_ties *job, gw_point cell, gw_point next) {
    if (!job->choices[index_of(job, next)])
        return gwi_position_of(next);
    if (has_choice(job->choices[index_of(job, cell)]))
        return GWI_NOWHERE;
    const gw_point move = move_between(job->rule, cell, next), after = next_cell(job, next);
    return must_move(job, next, move) && !must_move(job, after, move) ? gwi_position_of(after)
                                                                      : GWI_NOWHERE;
}

// The way is walked twice: to find the aim, and to pass it back.
static gwi_position walk_to_aim(const field_ties *job, gw_point cell) {
    gw_point end = cell;
    gwi_position aim = gwi_load_relaxed(&job->aims[index_of(job, end)]);
    while (aim == GWI_NOWHERE) {
        const gw_point next = next_cell(job, end);
        aim = aim_at_hand(job, end, next);
        if (aim == GWI_NOWHERE)
            aim = gwi_load_relaxed(&job->aims[index_of(job, next)]);
        end = next;
    }
    for (; !gwi_same_point(cell, end); cell = next_cell(job, cell))
        gwi_store_relaxed(&job->aims[index_of(job, cell)], aim);
    return aim;
}

// Each row goes outward from a source, so that the next cell nearly always has its aim already.
static inline void steer(const field_ties *job, int32_t y) {
    const int32_t left = job->rect.x, right = left + job->rect.width - 1;
    const int32_t middle = GWI_MIN(GWI_MAX(job->flood->sources->x, left), right);
    uint8_t *directions = directions_of(job, y);
    for (int32_t x = middle; x <= right + middle - left; x++) {
        const gw_point cell = {x <= right ? x : middle + right - x, y};
        const ptrdiff_t at = index_of(job, cell);
        const uint32_t choices = job->choices[at];
        if (!has_choice(choices))
            continue;
        const int plain = plainest(choices);
        gwi_position aim = gwi_load_relaxed(&job->aims[at + job->offsets[plain]]);
        aim = aim == GWI_NOWHERE ? walk_to_aim(job, cell) : aim;
        gwi_store_relaxed(&job->aims[at], aim);
        const bearing line = bearing_of(job->rule, cell, gwi_point_of(aim));
        const int best = direction_of(job->rule, cell, line.moves[takes_second(line)]);
        directions[cell.x - left] = (uint8_t)(choices >> best & 1 ? best : plain);
    }
}

// So do the bands, up and down by turns.
static GWI_ALWAYS_INLINE gw_status visit_band(const field_ties *shared, size_t band,
                                              void (*visit)(const field_ties *job, int32_t y)) {
    const field_ties job = *shared;
    const int32_t top = job.rect.y, bottom = top + job.rect.height - 1;
    const int32_t middle = GWI_MIN(GWI_MAX(job.flood->sources->y, top), bottom);
    const int32_t nearest = (int32_t)(band / 2) * BAND_ROWS;
    for (int32_t row = nearest; row < nearest + BAND_ROWS; row++) {
        const int32_t y = band % 2 ? middle - 1 - row : middle + row;
        if (y < top || y > bottom)
            break;
        GWI_COUNT_WORK(4 * job.rect.width);
        visit(&job, y);
    }
    return gwi_check_cancelled(job.flood->setup);
}

static gw_status find_choices_in_band(void *job, size_t band, size_t worker) {
    (void)worker;
    return visit_band(job, band, find_choices);
}

static gw_status steer_band(void *job, size_t band, size_t worker) {
    (void)worker;
    return visit_band(job, band, steer);
}

static gw_status visit_rects(field_ties *job, const gwi_rects *rects, gwi_work work) {
    for (const gw_rect *rect = rects->items; rect < rects->items + rects->count; rect++) {
        job->rect = *rect;
        GWI_TRY(gwi_parallel_if(job->flood->setup->engine,
                                rect->width * rect->height >= GWI_CELLS_WORTH_SHARING / 8,
                                2 * (size_t)(rect->height / BAND_ROWS + 1), work, job));
    }
    return GW_OK;
}

// Only doubles that count from 0 tell exactly which costs are equal.
static gw_status read_costs(const field_ties *job, void *search, const gwi_rects *written,
                            double *costs) {
    for (size_t i = 0; i < written->count; i++) {
        const gw_rect rect = gwi_rect_grow(written->items[i], 1, 1, job->ground);
        GWI_TRY(job->flood->setup->strategy->field(
            search,
            &(gwi_field_window){rect, (size_t)job->ground.width, job->field->limit,
                                .costs = costs + index_of(job, (gw_point){rect.x, rect.y})}));
    }
    return GW_OK;
}

gw_status gwi_straighten_field(const gwi_task *flood, void *search, const gwi_field_window *field,
                               const gwi_rects *written) {
    const gwi_layer *layer = flood->setup->layer;
    GWI_ASSERT(field->directions && !field->on_device && field->pitch == (size_t)field->rect.width);
    const gw_rect ground = gwi_rect_grow(field->rect, 1, 1, gwi_layer_rect(layer));
    const size_t cells = (size_t)ground.width * (size_t)ground.height;
    const bool covers_ground = cells == field->pitch * (size_t)field->rect.height;
    const size_t own_costs = field->costs && field->base == 0 && covers_ground ? 0 : cells;
    double *block = gwi_alloc(layer->engine->allocator, cells,
                              (own_costs ? sizeof(double) : 0) + sizeof(gwi_position) + 1);
    if (!block)
        return GW_OUT_OF_MEMORY;
    field_ties job = {flood,
                      layer->kind.moves,
                      field,
                      ground,
                      .costs = own_costs ? block : field->costs,
                      .aims = (_Atomic gwi_position *)(block + own_costs)};
    for (int d = 0; d < GWI_DIRECTIONS; d++)
        job.offsets[d] = (ptrdiff_t)gwi_dy(d) * ground.width + gwi_dx(d);
    job.choices = (uint8_t *)(job.aims + cells);
    gw_status status = own_costs ? read_costs(&job, search, written, block) : GW_OK;
    if (status == GW_OK)
        status = visit_rects(&job, written, find_choices_in_band);
    if (status == GW_OK)
        status = visit_rects(&job, written, steer_band);
    gwi_free_without_waiting(layer->engine, block);
    return status;
}
