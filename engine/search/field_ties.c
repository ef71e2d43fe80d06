// Each cell finds its aim: the goal, or the corner that its way must next go round. A row of cells
// with no choice leads up to every such point, so any optimal way finds it. A cell has one
// direction for all who pass, so it steers as a walker who remembers nothing.
#include "field_ties.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/platform/processor.h"
#include "tie_lines.h"

enum { BAND_ROWS = 16, CELLS_AT_ONCE = 256 };

// A cell's lead is one of its optimal directions, plus IS_SHIFTED if it is such a hex, plus
// NEAR_CORNER if two such moves take it to its aim. Or it is WAY_ENDS.
enum { IS_SHIFTED = GWI_DIRECTIONS, NEAR_CORNER = 16, WAY_ENDS = 32, LEADS = 33 };

// An aim is a span from its cell, as x + y * 65536, so that one addition moves it.
typedef uint32_t aim;
enum { UNKNOWN_BYTE = 0x80 };
static const aim UNKNOWN = 0x80808080;

// How a cell with some lead works out its aim: `move` plus the aim at (its own index & `mask`) +
// `offset`. That is the next cell's aim, or else the 0 that lies before them all.
typedef struct aiming {
    ptrdiff_t masks[LEADS], offsets[LEADS];
    aim moves[LEADS];
} aiming;

typedef struct field_ties {
    const gwi_task *flood;
    const gwi_field_window *field;
    gw_moves rule;
    gw_rect rect;   // The cells in hand.
    bool has_leads; // The first of two passes is over.
    aiming how;
    uint8_t onward[NEAR_CORNER]; // The direction in which the next cell makes the same move.
    // These are laid out as the field is. Threads may work out the same aim at once, which is
    // harmless.
    const uint8_t *choices;
    uint8_t *leads;
    _Atomic aim *aims;
} field_ties;

static inline ptrdiff_t index_of(const field_ties *job, gw_point cell) {
    const gw_rect rect = job->field->rect;
    return (ptrdiff_t)(cell.y - rect.y) * rect.width + (cell.x - rect.x);
}

static size_t cells_of(const gwi_field_window *field) {
    return field->pitch * (size_t)field->rect.height;
}

static void learn_leads(field_ties *job) {
    const gw_moves rule = job->rule;
    aiming *how = &job->how;
    for (int lead = 0; lead < LEADS; lead++)
        how->offsets[lead] = -1;
    for (int lead = 0; lead < NEAR_CORNER; lead++) {
        const int32_t odd = (lead >= IS_SHIFTED) != gwi_shift_of(rule, (gw_point){0, 0});
        const gw_point from = {odd, odd}, to = gwi_step(from, lead % GWI_DIRECTIONS);
        const gwi_span move = gwi_span_between(rule, from, to);
        how->masks[lead] = -1;
        how->offsets[lead] = index_of(job, to) - index_of(job, from);
        how->moves[lead] = (aim)(move.x + move.y * 65536);
        how->moves[lead + NEAR_CORNER] = 2 * how->moves[lead];
        job->onward[lead] =
            (uint8_t)gwi_direction_of_move(rule, (int16_t)gwi_shift_of(rule, to), move);
    }
}

// The shift of the cell at `x` in a row, in a form that compilers can vectorise.
static inline int16_t shift_along(gw_moves rule, gw_point first, int32_t x) {
    return (int16_t)(gwi_shift_of(rule, first) ^ (x & gwi_has_hex_columns(rule)));
}

// ---- Leads

// Steps along a row or a column come first, since those stay in the box round a cell and its aim.
static inline uint8_t plainest(uint8_t choices) {
    uint8_t best = 0;
    GWI_UNROLL(8)
    for (int i = GWI_DIRECTIONS - 1; i >= 0; i--) {
        const int direction = i % 4 * 2 + i / 4;
        best = choices & (uint8_t)(1 << direction) ? (uint8_t)direction : best;
    }
    return best;
}

// Marks the cells that must make the move of one lead twice, and then need not. One forced step
// alone marks no corner: on hexes, a way along a flat wall has such a step in every other line.
static GWI_ALWAYS_INLINE void mark_corners(const field_ties *job, ptrdiff_t first, uint8_t lead) {
    const uint8_t own = (uint8_t)(1 << lead % GWI_DIRECTIONS);
    const uint8_t onward = (uint8_t)(1 << job->onward[lead]);
    const ptrdiff_t next = job->how.offsets[lead];
    const ptrdiff_t after = next + job->how.offsets[job->onward[lead]];
    const ptrdiff_t cells = (ptrdiff_t)cells_of(job->field);
    const ptrdiff_t end = GWI_MIN(first + job->rect.width, cells - GWI_MAX(next, after));
    const uint8_t *restrict choices = job->choices;
    uint8_t *restrict leads = job->leads;
    for (ptrdiff_t at = GWI_MAX(first, -GWI_MIN(next, after)); at < end; at++) {
        const bool near = (leads[at] == lead) & (choices[at] == own) &
                          (choices[at + next] == onward) & (choices[at + after] != own);
        leads[at] |= near ? NEAR_CORNER : 0;
    }
}

static GWI_ALWAYS_INLINE void find_leads(const field_ties *job, int32_t y) {
    const gw_moves rule = job->rule;
    const gw_point left = {job->rect.x, y};
    const ptrdiff_t first = index_of(job, left);
    const uint8_t *restrict choices = job->choices + first;
    uint8_t *restrict leads = job->leads + first;
    const int32_t count = job->rect.width;
    // A step out of a row of hexes stays in that box too, and then no cell waits for the last one.
    const uint8_t preferred =
        gwi_has_hex_rows(rule) ? (uint8_t)~(1 << GWI_EAST | 1 << GWI_WEST) : UINT8_MAX;
    for (int32_t x = 0; x < count; x++) {
        const uint8_t best = choices[x] & preferred;
        const uint8_t lead =
            plainest(best ? best : choices[x]) | (shift_along(rule, left, x) ? IS_SHIFTED : 0);
        leads[x] = choices[x] ? lead : WAY_ENDS;
    }
    for (int32_t x = 0; x <= gwi_has_hex_columns(rule); x++)
        for (uint32_t rest = gwi_neighbours(rule, left.x + x, y); rest; rest &= rest - 1)
            mark_corners(job, first,
                         (uint8_t)(gwi_lowest_bit(rest) + IS_SHIFTED * shift_along(rule, left, x)));
}

// ---- Aims

// Nothing reads the aims until every row has been through this.
static void forget_aims(const field_ties *job, int32_t y) {
    memset((void *)(job->aims + index_of(job, (gw_point){job->rect.x, y})), UNKNOWN_BYTE,
           (size_t)job->rect.width * sizeof *job->aims);
}

// The way is walked twice: to find the aim, and to pass it back.
static aim walk_to_aim(const field_ties *job, ptrdiff_t first) {
    const aiming *how = &job->how;
    ptrdiff_t end = first;
    aim total = 0, beyond = UNKNOWN;
    while (beyond == UNKNOWN) {
        const uint8_t lead = job->leads[end];
        total += how->moves[lead];
        end = (end & how->masks[lead]) + how->offsets[lead];
        beyond = gwi_load_relaxed(&job->aims[end]);
    }
    aim left = total += beyond;
    for (ptrdiff_t at = first; at != end;) {
        const uint8_t lead = job->leads[at];
        gwi_store_relaxed(&job->aims[at], left);
        left -= how->moves[lead];
        at = (at & how->masks[lead]) + how->offsets[lead];
    }
    return total;
}

// Gives the aims of some cells of a row, which it takes from the left or from the right.
static GWI_ALWAYS_INLINE void find_aims(const field_ties *job, ptrdiff_t first, ptrdiff_t count,
                                        bool rightward, aim *restrict found) {
    const aiming *how = &job->how;
    const uint8_t *leads = job->leads;
    _Atomic aim *aims = job->aims;
    const ptrdiff_t end = rightward ? first + count : first - 1;
    for (ptrdiff_t at = rightward ? first : first + count - 1; at != end;
         at += rightward ? 1 : -1) {
        const uint8_t lead = leads[at];
        const ptrdiff_t next = (at & how->masks[lead]) + how->offsets[lead];
        aim own = gwi_load_relaxed(&aims[next]);
        if (own == UNKNOWN)
            own = walk_to_aim(job, next);
        own += how->moves[lead];
        gwi_store_relaxed(&aims[at], own);
        found[at - first] = own;
    }
}

// ---- Steering

// A cell takes the move towards its aim if that is one of its choices, and else follows its lead.
static GWI_ALWAYS_INLINE void choose(gw_moves rule, int16_t first_shift, int32_t count,
                                     const aim *restrict aims, const uint8_t *restrict leads,
                                     uint8_t *restrict cells) {
    for (int32_t x = 0; x < count; x++) {
        const gwi_span way = {(int16_t)aims[x], (int16_t)((aims[x] + 0x8000) >> 16)};
        const int16_t shift = (int16_t)(first_shift ^ (x & gwi_has_hex_columns(rule)));
        const uint16_t best =
            gwi_direction_of_move(rule, shift, gwi_next_move(gwi_tie_line_of(rule, way), true));
        const int bit = (0x55 ^ -(best & 1)) & (0x33 ^ -(best >> 1 & 1)) & (0x0F ^ -(best >> 2));
        const int other = gwi_if_negative(-cells[x], leads[x] % GWI_DIRECTIONS, GW_NO_DIRECTION);
        cells[x] = (uint8_t)gwi_if_negative(-(cells[x] & bit), best, other);
    }
}

static GWI_ALWAYS_INLINE void steer_cells(const field_ties *job, gw_point left, int32_t count,
                                          bool rightward) {
    const ptrdiff_t first = index_of(job, left);
    // The processor would not foresee the next row, least of all from right to left.
    const ptrdiff_t soon =
        first + (left.y < job->flood->sources->y ? -1 : 1) * job->field->rect.width;
    const int32_t ahead = soon >= 0 && soon < (ptrdiff_t)cells_of(job->field) - count ? count : 0;
    for (int32_t x = 0; x < ahead; x += GWI_CACHE_LINE / (int32_t)sizeof(aim))
        gwi_prefetch((const void *)(job->aims + soon + x));
    for (int32_t x = 0; x < ahead; x += GWI_CACHE_LINE) {
        gwi_prefetch(job->leads + soon + x);
        gwi_prefetch(job->field->directions + soon + x);
    }
    aim aims[CELLS_AT_ONCE];
    if (rightward)
        find_aims(job, first, count, true, aims);
    else
        find_aims(job, first, count, false, aims);
    const int16_t shift = shift_along(job->rule, left, 0);
    const uint8_t *leads = job->leads + first;
    uint8_t *cells = job->field->directions + first;
    if (!gwi_is_hex(job->rule))
        choose(GW_MOVES_ALL, shift, count, aims, leads, cells);
    else if (gwi_has_hex_rows(job->rule))
        choose(GW_MOVES_HEX_ODD_ROWS, shift, count, aims, leads, cells);
    else
        choose(GW_MOVES_HEX_ODD_COLUMNS, shift, count, aims, leads, cells);
}

// Each row goes outward from a source, so that the next cell nearly always has its aim already.
static GWI_ALWAYS_INLINE void steer(const field_ties *job, int32_t y) {
    const int32_t left = job->rect.x, end = left + job->rect.width;
    const int32_t middle = GWI_MIN(GWI_MAX(job->flood->sources->x, left), end);
    for (int32_t low = middle, high = middle; low > left || high < end;) {
        const bool rightward = high < end;
        const int32_t count = GWI_MIN(rightward ? end - high : low - left, CELLS_AT_ONCE);
        steer_cells(job, (gw_point){rightward ? high : low - count, y}, count, rightward);
        if (rightward)
            high += count;
        else
            low -= count;
    }
}

static void visit_row(const field_ties *job, int32_t y) {
    if (job->has_leads)
        steer(job, y);
    else
        find_leads(job, y);
}

#ifdef GWI_X86
GWI_TARGET("avx2")
#endif
static GWI_FLATTEN void visit_row_with_avx2(const field_ties *job, int32_t y) {
    visit_row(job, y);
}

// The bands go outward too, up and down by turns.
static gw_status visit_band(void *context, size_t band, size_t worker) {
    (void)worker;
    const field_ties *job = context;
    const int32_t top = job->rect.y, bottom = top + job->rect.height - 1;
    const int32_t middle = GWI_MIN(GWI_MAX(job->flood->sources->y, top), bottom);
    const int32_t nearest = (int32_t)(band / 2) * BAND_ROWS;
    const bool has_avx2 = gwi_best_vector_level() >= GWI_AVX2;
    for (int32_t row = nearest; row < nearest + BAND_ROWS; row++) {
        const int32_t y = band % 2 ? middle - 1 - row : middle + row;
        if (y < top || y > bottom)
            break;
        GWI_COUNT_WORK(job->rect.width);
        (has_avx2 ? visit_row_with_avx2 : visit_row)(job, y);
        if (!job->has_leads)
            forget_aims(job, y);
    }
    return gwi_check_cancelled(job->flood->setup);
}

static gw_status visit_rects(field_ties *job, const gwi_rects *rects) {
    for (const gw_rect *rect = rects->items; rect < rects->items + rects->count; rect++) {
        job->rect = *rect;
        GWI_TRY(gwi_parallel_if(job->flood->setup->engine,
                                rect->width * rect->height >= GWI_CELLS_WORTH_SHARING / 2,
                                2 * (size_t)(rect->height / BAND_ROWS + 1), visit_band, job));
    }
    return GW_OK;
}

// ---- Whole fields

// The block has a 0, the aims and the leads. One that is kept has the choices after those.
static field_ties ties_in(const gwi_task *flood, const gwi_field_window *field, void *block) {
    GWI_ASSERT(field->directions && !field->on_device && field->pitch == (size_t)field->rect.width);
    field_ties job = {flood, field, flood->setup->layer->kind.moves, .choices = field->directions,
                      .aims = (_Atomic aim *)block + 1};
    job.leads = (uint8_t *)(job.aims + cells_of(field));
    learn_leads(&job);
    return job;
}

static void keep_choices(field_ties *job, gw_rect rect) {
    uint8_t *kept = job->leads + cells_of(job->field);
    for (int32_t y = rect.y; y < rect.y + rect.height; y++) {
        const ptrdiff_t first = index_of(job, (gw_point){rect.x, y});
        memcpy(kept + first, job->field->directions + first, (size_t)rect.width);
    }
    job->choices = kept;
}

gw_status gwi_straighten_field(const gwi_task *flood, const gwi_field_window *field,
                               const gwi_rects *written, void **kept) {
    gw_engine *engine = flood->setup->engine;
    void *block = kept && *kept
                      ? *kept
                      : gwi_alloc(engine->allocator, cells_of(field) + 1, sizeof(aim) + 1 + !!kept);
    if (!block)
        return GW_OUT_OF_MEMORY;
    atomic_init((_Atomic aim *)block, 0);
    field_ties job = ties_in(flood, field, block);
    if (kept) {
        *kept = block;
        memset(job.leads + cells_of(field), 0, cells_of(field));
        for (size_t i = 0; i < written->count; i++)
            keep_choices(&job, written->items[i]);
    }
    gw_status status = visit_rects(&job, written);
    job.has_leads = true;
    if (status == GW_OK)
        status = visit_rects(&job, written);
    if (!kept)
        gwi_free_without_waiting(engine, block);
    return status;
}

// ---- Fields that have been repaired
//
// An aim that moves is passed back to every cell that has it. A cell may first get one that is out
// of date, and then gets the right one later.

typedef struct reaiming {
    field_ties ties;
    gwi_points waiting, *turned;
    int64_t *allowance;
} reaiming;

static gw_status aim_again(reaiming *work, gw_point cell) {
    const field_ties *job = &work->ties;
    const ptrdiff_t at = index_of(job, cell);
    uint8_t direction = job->choices[at];
    if (!direction)
        return GW_OK;
    const aim old = gwi_load_relaxed(&job->aims[at]);
    aim own = 0;
    find_aims(job, at, 1, true, &own);
    if (own == old)
        return GW_OK;
    --*work->allowance;
    choose(job->rule, shift_along(job->rule, cell, 0), 1, &own, &job->leads[at], &direction);
    if (work->turned && direction != job->field->directions[at])
        GWI_TRY(gwi_points_add(work->turned, cell));
    job->field->directions[at] = direction;
    for (int d = 0; d < GWI_DIRECTIONS; d++) {
        const gw_point from = gwi_step(cell, d);
        if (gwi_rect_holds(job->field->rect, from) && job->choices[index_of(job, from)] &&
            (job->leads[index_of(job, from)] & ~IS_SHIFTED) == (d ^ 4))
            GWI_TRY(gwi_points_add(&work->waiting, from));
    }
    return GW_OK;
}

// A lead depends on the choices of the next two cells, so those round a tile may have changed too.
enum { LEADS_REACH = 2 };

static gw_status aim_round_tile(reaiming *work, gw_point origin) {
    const gw_rect tile = gwi_tile_in(work->ties.field->rect, origin, 0),
                  rect = gwi_tile_in(work->ties.field->rect, origin, LEADS_REACH);
    for (gw_point cell = {rect.x, rect.y}; cell.y < rect.y + rect.height; cell.y++)
        for (cell.x = rect.x; cell.x < rect.x + rect.width; cell.x++) {
            if (gwi_rect_holds(tile, cell))
                cell.x += tile.width - 1;
            else
                GWI_TRY(aim_again(work, cell));
            while (work->waiting.count && *work->allowance >= 0)
                GWI_TRY(aim_again(work, work->waiting.items[--work->waiting.count]));
        }
    return GW_OK;
}

static void visit_tiles(field_ties *job, const gwi_points *tiles, int32_t margin,
                        void (*visit)(const field_ties *job, int32_t y)) {
    for (size_t i = 0; i < tiles->count; i++) {
        job->rect = gwi_tile_in(job->field->rect, tiles->items[i], margin);
        for (int32_t y = job->rect.y; y < job->rect.y + job->rect.height; y++)
            visit(job, y);
    }
}

gw_status gwi_straighten_tiles(const gwi_task *flood, const gwi_field_window *field, void *kept,
                               const gwi_points *tiles, gwi_points *turned, int64_t *allowance) {
    reaiming work = {
        ties_in(flood, field, kept), {.allocator = tiles->allocator}, turned, allowance};
    field_ties *job = &work.ties;
    for (size_t i = 0; i < tiles->count; i++)
        keep_choices(job, gwi_tile_in(field->rect, tiles->items[i], 0));
    visit_tiles(job, tiles, 0, forget_aims);
    visit_tiles(job, tiles, LEADS_REACH, visit_row);
    job->has_leads = true;
    visit_tiles(job, tiles, 0, visit_row);
    gw_status status = GW_OK;
    for (size_t i = 0; i < tiles->count && status == GW_OK && *allowance >= 0; i++)
        status = aim_round_tile(&work, tiles->items[i]);
    gwi_free(work.waiting.items);
    return status;
}
