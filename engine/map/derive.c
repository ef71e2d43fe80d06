#include "derive.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "window.h"

// ---- Moves

static inline uint8_t bit_if_open(uint8_t byte, int direction) {
    return (uint8_t)(byte != GWI_WINDOW_WALL ? 1 << direction : 0);
}

static inline uint8_t open_neighbours(const uint8_t *byte, int32_t pitch) {
    uint8_t open = 0;
    GWI_UNROLL(8)
    for (int d = 0; d < GWI_DIRECTIONS; d++)
        open |= bit_if_open(byte[gwi_dy(d) * pitch + gwi_dx(d)], d);
    return open;
}

// A hex's moves are those of a square that may cut any corner, to the neighbours that it has.
static gw_moves square_rule(gw_moves rule) {
    return gwi_is_hex(rule) ? GW_MOVES_ALL : rule;
}

static void derive_row(gwi_cell *restrict cells, const uint8_t *restrict row, int32_t pitch,
                       int32_t count, gw_moves rule) {
    for (int32_t x = 0; x < count; x++) {
        const uint8_t open = open_neighbours(row + x, pitch);
        const uint8_t moves = row[x] != GWI_WINDOW_WALL ? gwi_legal_moves(rule, open) : 0;
        cells[x] = (gwi_cell)(moves << 8 | (uint8_t)(row[x] + 1));
    }
}

static ptrdiff_t offset_in(const gwi_window *window, int direction) {
    return (ptrdiff_t)gwi_dy(direction) * window->rect.width + gwi_dx(direction);
}

// A diagonal step stands for the two ways round its corner, each of two straight steps. The move
// rule says how many of them must be clear.
static bool passes_thin_walls(const gwi_window *window, ptrdiff_t at, int diagonal, gw_moves rule) {
    int clear = 0;
    for (int turn = -1; turn <= 1; turn += 2) {
        const int first = (diagonal + turn) & 7, second = (diagonal - turn) & 7;
        const ptrdiff_t between = at + offset_in(window, first);
        clear += !(window->thin_walls[at] >> first & 1) &&
                 !(window->thin_walls[between] >> second & 1) &&
                 (rule == GW_MOVES_ALL || window->bytes[between] != GWI_WINDOW_WALL);
    }
    return clear >= (rule == GW_MOVES_NO_CORNERS ? 2 : 1);
}

// A bit for each legal step from a cell, and for each of them that a cell's bits can hold.
typedef struct cell_steps {
    uint8_t legal, regular;
} cell_steps;

static cell_steps steps_from(const gwi_layer *layer, const gwi_window *window, gw_point cell) {
    const gw_moves rule = layer->kind.moves;
    const ptrdiff_t at = gwi_window_index(window, cell.x, cell.y);
    cell_steps steps = {0, 0};
    if (window->bytes[at] == GWI_WINDOW_WALL)
        return steps;
    const uint8_t moves = gwi_legal_moves(square_rule(rule),
                                          open_neighbours(window->bytes + at, window->rect.width)) &
                          gwi_neighbours(rule, cell.x, cell.y);
    for (int d = 0; d < GWI_DIRECTIONS; d++) {
        bool legal = moves >> d & 1, regular = gwi_layer_contains(layer, gwi_step(cell, d));
        if (legal && window->thin_walls) {
            legal = !((window->thin_walls[at] | window->blocked_steps[at]) >> d & 1) &&
                    (d % 2 == 0 || gwi_is_hex(rule) || passes_thin_walls(window, at, d, rule));
            regular = regular && !(window->blocked_steps[at + offset_in(window, d)] >> (d ^ 4) & 1);
        }
        steps.legal |= (uint8_t)(legal << d);
        steps.regular |= (uint8_t)((legal && regular) << d);
    }
    return steps;
}

// From `cell` on, the x of the next in its row whose moves derive_row() may get wrong, or `end`.
static int32_t next_special(const gwi_layer *layer, const gwi_window *window, gw_point cell,
                            int32_t end) {
    const gw_wrap wrap = layer->kind.wrap;
    if (cell.x >= end || ((wrap & GW_WRAP_X) && cell.x == 0) ||
        ((wrap & GW_WRAP_Y) && (cell.y == 0 || cell.y == layer->height - 1)))
        return cell.x;
    const int32_t last = wrap & GW_WRAP_X ? GWI_MIN(layer->width - 1, end) : end;
    if (!window->near_barrier)
        return last;
    const bool *first = window->near_barrier + gwi_window_index(window, cell.x, cell.y);
    const bool *found = memchr(first, true, (size_t)(last - cell.x));
    return found ? cell.x + (int32_t)(found - first) : last;
}

// Declares `cell`, and runs what follows for each such cell in a row of the rectangle.
#define EACH_SPECIAL(y)                                                                            \
    for (gw_point cell = {rect.x, y};                                                              \
         (cell.x = next_special(layer, window, cell, rect.x + rect.width)) < rect.x + rect.width;  \
         cell.x++)

static gw_status list_irregular_steps(const gwi_layer *layer, const gwi_window *window,
                                      gw_rect rect, gwi_link_steps *list) {
    for (int32_t y = rect.y; y < rect.y + rect.height; y++)
        EACH_SPECIAL(y) {
            const cell_steps steps = steps_from(layer, window, cell);
            for (uint32_t rest = steps.legal & ~steps.regular; rest; rest &= rest - 1)
                GWI_TRY(gwi_add_link_steps(
                    list, &(gwi_link_step){gwi_position_of(cell), gwi_lowest_bit(rest)}, 1));
        }
    return GW_OK;
}

static void write_row(const gwi_layer *layer, const gwi_window *window, gw_rect rect, int32_t y) {
    const gw_moves rule = layer->kind.moves;
    const ptrdiff_t from = gwi_window_index(window, rect.x, y);
    const ptrdiff_t to = gwi_layer_offset(layer, (gw_point){rect.x, y});
    gwi_cell *cells = layer->cells + to;
    derive_row(cells, window->bytes + from, window->rect.width, rect.width, square_rule(rule));
    if (gwi_is_hex(rule)) {
        const uint32_t masks[2] = {(uint32_t)gwi_neighbours(rule, rect.x, y) << 8 | UINT8_MAX,
                                   (uint32_t)gwi_neighbours(rule, rect.x + 1, y) << 8 | UINT8_MAX};
        for (int32_t x = 0; x < rect.width; x++)
            cells[x] &= (gwi_cell)(x % 2 ? masks[1] : masks[0]);
    }
    EACH_SPECIAL(y) {
        gwi_cell *own = &cells[cell.x - rect.x];
        *own =
            (gwi_cell)((uint32_t)steps_from(layer, window, cell).regular << 8 | gwi_weight(*own));
    }
    if (!window->fine)
        return;
    float *weights = (float *)layer->steps.weights + to;
    for (int32_t x = 0; x < rect.width; x++) {
        const uint32_t bits = (window->fine[from + x] + 1) & -(uint32_t)(cells[x] != 0);
        memcpy(&weights[x], &bits, sizeof bits);
    }
}

// ---- The census

// Neighbouring cells often weigh the same, and each increment of one counter would wait for the
// last. So there are several tallies, which the cells use in turn.
enum { TALLIES = 4 };
typedef int32_t weight_tally[TALLIES][UINT8_MAX + 1];

// Adds the cells to the census and the tally, or with a sign of -1 takes them out.
static void count_row(gwi_census *census, weight_tally tally, const gwi_cell *cells, int32_t count,
                      int32_t sign) {
    uint16_t open = 0, corridors = 0, corners = 0;
    gwi_cell any = 0, all = 255;
    for (int32_t x = 0; x < count; x++) {
        const uint8_t moves = (uint8_t)(cells[x] >> 8);
        const uint8_t after_first = moves & (uint8_t)(moves - 1);
        const uint8_t after_second = after_first & (uint8_t)(after_first - 1);
        const uint8_t unhindered = gwi_legal_moves(GW_MOVES_NO_CORNERS, moves | 0xAA);
        open = (uint16_t)(open + (cells[x] != 0));
        corridors = (uint16_t)(corridors + ((cells[x] != 0) & (after_second == 0)));
        corners = (uint16_t)(corners + ((uint8_t)(unhindered & ~moves) != 0));
        any |= cells[x];
        all &= cells[x] ? cells[x] : 255;
    }
    census->open += (int64_t)sign * open;
    census->corridors += (int64_t)sign * corridors;
    census->corners += (int64_t)sign * corners;
    if (gwi_weight(any) == all) // One weight throughout, which is the usual case.
        tally[0][all] += sign * open;
    else if (open)
        GWI_UNROLL(4)
    for (uint32_t x = 0; x < (uint32_t)count; x++)
        tally[x % TALLIES][gwi_weight(cells[x])] += sign;
}

static void add_to_census(gwi_census *census, const gwi_census *change, weight_tally tally) {
    census->fine_weight += change->fine_weight;
    census->open += change->open;
    census->corridors += change->corridors;
    census->corners += change->corners;
    for (int i = 0; i < TALLIES; i++)
        for (uint32_t weight = 1; weight <= UINT8_MAX; weight++)
            census->weights[weight] += tally[i][weight];
}

static void count_cells(const gwi_layer *layer, gwi_census *census, weight_tally tally,
                        gw_point first, int32_t count, int32_t sign) {
    const ptrdiff_t at = gwi_layer_offset(layer, first);
    count_row(census, tally, layer->cells + at, count, sign);
    // A sample will do. Rectangles start on whole tiles, so it is the same one each time.
    enum { SAMPLE = 4 };
    for (int32_t x = first.y % SAMPLE; layer->steps.weights && x < count; x += SAMPLE)
        census->fine_weight += sign * SAMPLE * (double)layer->steps.weights[at + x];
}

// ---- Rectangles

// Makes walls of the padding to the right of a rectangle and below it, if there is any.
static void clear_padding(const gwi_layer *layer, gw_rect rect) {
    const int32_t right = rect.x + rect.width, bottom = rect.y + rect.height;
    const int32_t end = right == layer->width ? layer->pitch : right;
    for (int32_t y = rect.y; y < (bottom == layer->height ? layer->rows : bottom); y++) {
        const int32_t first = y < bottom ? right : rect.x;
        const ptrdiff_t at = gwi_layer_offset(layer, (gw_point){first, y});
        memset(layer->cells + at, 0, (size_t)(end - first) * sizeof(gwi_cell));
        if (layer->steps.weights)
            memset((float *)layer->steps.weights + at, 0, (size_t)(end - first) * sizeof(float));
    }
}

static void write_cells(gwi_derivation *job, const gwi_window *window, gw_rect rect) {
    gwi_layer *layer = job->layer;
    gwi_census change = {0};
    weight_tally tally = {{0}};
    if (job->is_new)
        clear_padding(layer, rect);
    for (int32_t y = rect.y; y < rect.y + rect.height; y++) {
        if (!job->is_new)
            count_cells(layer, &change, tally, (gw_point){rect.x, y}, rect.width, -1);
        write_row(layer, window, rect, y);
        count_cells(layer, &change, tally, (gw_point){rect.x, y}, rect.width, 1);
    }
    gwi_lock(&job->lock);
    add_to_census(&layer->census, &change, tally);
    gwi_unlock(&job->lock);
}

gw_status gwi_derive(gwi_derivation *job, gw_rect rect) {
    gwi_window window;
    GWI_COUNT_WORK(rect.width * rect.height);
    GWI_TRY(gwi_window_open(&window, job->layer, job->snapshot, rect));
    gwi_link_steps steps = {.allocator = job->steps.allocator};
    gw_status status = list_irregular_steps(job->layer, &window, rect, &steps);
    if (status == GW_OK && steps.count) {
        gwi_lock(&job->lock);
        status = gwi_add_link_steps(&job->steps, steps.items, steps.count);
        gwi_unlock(&job->lock);
    }
    if (status == GW_OK)
        write_cells(job, &window, rect);
    gwi_free(steps.items);
    gwi_window_close(&window);
    return status;
}
