// A rectangle is derived through a window: a copy of the part of the snapshot that decides it. The
// window reaches one cell before the rectangle and one unit after it, and so perhaps past the map,
// where there are walls unless the map wraps. The loops over rows are written so that compilers
// make vectors of them.
#include "derive.h"

#include "clearance.h"
#include "engine/core/engine_state.h"
#include "engine/core/geometry.h"
#include "engine/core/status.h"
#include "engine/platform/processor.h"

// A window holds each byte less one. A wall then wraps round to the highest value, so that a single
// maximum over a unit's cells finds both a wall and its heaviest cell.
enum { WALL = UINT8_MAX };

// Each array is about the unit whose top left cell is there, once the window is filled.
typedef struct window {
    const gwi_layer *layer;
    gwi_snapshot snapshot;
    gw_rect rect;
    size_t area;
    uint8_t *bytes; // On a fine layer they only tell walls from open cells.
    float *weights; // Null unless the layer is fine and the unit is large.
    // A bit for each direction in which some cell of the unit would cross a thin wall, or take a
    // blocked step. They are null if no barrier is near. A margin lets any cell's neighbours be
    // read.
    uint8_t *thin_walls, *blocked_steps, *spare;
    // Null without a radius. Else a bit for each step that passes too near a wall. It covers only
    // the rectangle and the cells round it.
    uint8_t *grazing;
    uint8_t table[GWI_BYTE_VALUES]; // With a cost table, what `bytes` holds for each of the map's.
} window;

static ptrdiff_t index_in(const window *view, gw_point cell) {
    return (ptrdiff_t)(cell.y - view->rect.y) * view->rect.width + (cell.x - view->rect.x);
}

// ---- Copying from the snapshot

// Calls `copy` for each stretch of a row of the window that lies on the map.
static void each_stretch(window *view,
                         void (*copy)(window *view, ptrdiff_t at, gw_point on_map, int32_t count)) {
    const gwi_layer *layer = view->layer;
    const gw_rect rect = view->rect;
    const bool wraps_x = layer->kind.wrap & GW_WRAP_X, wraps_y = layer->kind.wrap & GW_WRAP_Y;
    const int32_t right =
        wraps_x ? rect.x + rect.width : GWI_MIN(rect.x + rect.width, layer->width);
    for (int32_t y = rect.y; y < rect.y + rect.height; y++) {
        if (!wraps_y && (y < 0 || y >= layer->height))
            continue;
        for (int32_t x = wraps_x ? rect.x : GWI_MAX(rect.x, 0), count = 0; x < right; x += count) {
            const gw_point on_map = gwi_layer_wrap(layer, (gw_point){x, y});
            count = GWI_MIN(right - x, layer->width - on_map.x);
            copy(view, index_in(view, (gw_point){x, y}), on_map, count);
        }
    }
}

static void make_table(window *view) {
    const gwi_layer *layer = view->layer;
    const float *weights = layer->kind.table, denominator = (float)layer->kind.denominator;
    if (layer->scale.fine)
        for (int byte = 0; byte < GWI_BYTE_VALUES; byte++)
            view->table[byte] = weights[byte] > 0 ? 0 : WALL;
    else // A byte whose weight does not fit is not on the map.
        for (int byte = 0; byte < GWI_BYTE_VALUES; byte++) {
            const int32_t halves = (int32_t)(2 * GWI_MIN(weights[byte] * denominator, UINT8_MAX));
            view->table[byte] = (uint8_t)((halves + 1) / 2 - 1);
        }
}

static void copy_bytes(const window *view, const uint8_t *restrict from, uint8_t *restrict to,
                       int32_t count) {
    if (view->layer->kind.table)
        for (int32_t x = 0; x < count; x++)
            to[x] = view->table[from[x]];
    else if (view->snapshot.weights->real)
        for (int32_t x = 0; x < count; x++)
            to[x] = ((const float *)from)[x] == 0 ? WALL : 0;
    else
        for (int32_t x = 0; x < count; x++)
            to[x] = (uint8_t)(from[x] - 1);
}

static void lower_to_ceiling(const gwi_layer *layer, float *weights, int32_t count) {
    const float ceiling = layer->kind.ceiling;
    for (int32_t x = 0; ceiling > 0 && x < count; x++)
        weights[x] = GWI_MIN(weights[x], ceiling);
}

static void copy_floats(const window *view, gw_point first, float *restrict to, int32_t count) {
    const uint8_t *restrict from = gwi_weight_address(view->snapshot.weights, first.x, first.y);
    const float *restrict table = view->layer->kind.table;
    if (view->snapshot.weights->real)
        memcpy(to, from, (size_t)count * sizeof *to);
    else if (table)
        for (int32_t x = 0; x < count; x++)
            to[x] = table[from[x]];
    else
        for (int32_t x = 0; x < count; x++)
            to[x] = from[x];
    lower_to_ceiling(view->layer, to, count);
}

static void copy_weights(window *view, ptrdiff_t at, gw_point first, int32_t count) {
    copy_bytes(view, gwi_weight_address(view->snapshot.weights, first.x, first.y), view->bytes + at,
               count);
    if (view->weights)
        copy_floats(view, first, view->weights + at, count);
    const gwi_occupied *occupied = view->snapshot.occupied;
    const gwi_position start = gwi_position_of(first);
    for (size_t i = occupied ? gwi_first_occupied(occupied, first) : 0;
         occupied && i < occupied->count && occupied->items[i] - start < (uint32_t)count; i++)
        view->bytes[at + (ptrdiff_t)(occupied->items[i] - start)] = WALL;
}

static void copy_barriers(window *view, ptrdiff_t at, gw_point first, int32_t count) {
    const gwi_layer *layer = view->layer;
    for (gw_edge_kind kind = GW_EDGE_BLOCKED_STEP; kind <= GW_EDGE_THIN_WALL; kind++) {
        const uint8_t *from = gwi_barrier_address(view->snapshot.weights, kind, first.x, first.y);
        if (!from || (kind == GW_EDGE_BLOCKED_STEP && !gwi_has_one_way_steps(layer)))
            continue;
        uint8_t *to = (kind == GW_EDGE_THIN_WALL ? view->spare : view->blocked_steps) + at;
        memcpy(to, from, (size_t)count);
        for (int32_t x = 0; GWI_MIN(layer->width, layer->height) <= 2 && x < count; x++)
            to[x] = gwi_with_twins(&(gwi_walls){&layer->kind, view->snapshot},
                                   (gw_point){first.x + x, first.y}, to[x]);
    }
}

static void block_forbidden_steps(window *view, ptrdiff_t at, gw_point first, int32_t count) {
    uint8_t *restrict blocked = view->blocked_steps + at;
    for (int d = 0; d < GWI_DIRECTIONS; d++) {
        const float *restrict costs = gwi_step_address(view->snapshot.weights, d, first.x, first.y);
        const uint8_t bit = (uint8_t)(1 << d);
        for (int32_t x = 0; x < count; x++)
            blocked[x] |= costs[x] == 0 ? bit : 0;
    }
}

static bool has_barriers_near(const window *view) {
    const gwi_weights *weights = view->snapshot.weights;
    if (view->layer->kind.step_costs)
        return true;
    for (int32_t y = view->rect.y; y < view->rect.y + view->rect.height; y++) {
        const int32_t row = (y + weights->height) % weights->height;
        if (gwi_barrier_address(weights, GW_EDGE_BLOCKED_STEP, 0, row) ||
            gwi_barrier_address(weights, GW_EDGE_THIN_WALL, 0, row))
            return true;
    }
    return false;
}

// ---- From cells to units

// Each of these combines the first `count` values of an array with those that are `shift` further
// on.

static void take_highest_bytes(void *array, size_t count, size_t shift) {
    uint8_t *bytes = array;
    for (size_t i = 0; i < count; i++)
        bytes[i] = GWI_MAX(bytes[i], bytes[i + shift]);
}

static void take_highest_floats(void *array, size_t count, size_t shift) {
    float *floats = array;
    for (size_t i = 0; i < count; i++)
        floats[i] = GWI_MAX(floats[i], floats[i + shift]);
}

static void take_all_bits(void *array, size_t count, size_t shift) {
    uint8_t *bits = array;
    for (size_t i = 0; i < count; i++)
        bits[i] |= bits[i + shift];
}

// Combines into each value those of the rectangle of that size which starts there, doubling their
// number in each pass. One that runs off the window gets nonsense, but no cell asks about it.
static void spread(const window *view, void *array, gw_point size,
                   void (*combine)(void *array, size_t count, size_t shift)) {
    for (int axis = 0; axis < 2; axis++)
        for (int32_t side = axis ? size.y : size.x, covered = 1; covered < side; covered *= 2) {
            const int32_t cells = GWI_MIN(covered, side - covered);
            const size_t shift = (size_t)cells * (axis ? (size_t)view->rect.width : 1);
            GWI_COUNT_WORK(view->area / 16);
            combine(array, view->area - shift, shift);
        }
}

// A bit for each direction in which the neighbour has the bit that points back at this cell.
static inline uint8_t bits_pointing_at(const uint8_t *bits, ptrdiff_t pitch) {
    uint8_t back = 0;
    GWI_UNROLL(8)
    for (int d = 0; d < GWI_DIRECTIONS; d++)
        back |= (uint8_t)(bits[gwi_dy(d) * pitch + gwi_dx(d)] & 1 << (d ^ 4));
    return (uint8_t)(back << 4 | back >> 4);
}

static void see_from_both_sides(uint8_t *restrict both, const uint8_t *restrict one, size_t count,
                                ptrdiff_t pitch) {
    for (size_t i = 0; i < count; i++)
        both[i] = one[i] | bits_pointing_at(one + i, pitch);
}

// A unit cannot stand with a thin wall between two of its own cells. `walls` has the bits of the
// squares that are one cell smaller than the unit, of which it holds four.
static void keep_off_thin_walls(uint8_t *restrict bytes, const uint8_t *restrict walls,
                                size_t count, size_t pitch) {
    for (size_t i = 0; i < count; i++) {
        const uint8_t inside = (walls[i] & (1 << GWI_EAST | 1 << GWI_SOUTH_EAST | 1 << GWI_SOUTH)) |
                               (walls[i + 1] & (1 << GWI_SOUTH | 1 << GWI_SOUTH_WEST)) |
                               (walls[i + pitch] & 1 << GWI_EAST);
        bytes[i] = inside ? WALL : bytes[i];
    }
}

static void fill_barriers(window *view, gw_point unit) {
    each_stretch(view, copy_barriers);
    if (view->layer->kind.step_costs)
        each_stretch(view, block_forbidden_steps);
    see_from_both_sides(view->thin_walls, view->spare, view->area, view->rect.width);
    if (unit.x == 1)
        return;
    spread(view, view->blocked_steps, unit, take_all_bits);
    spread(view, view->thin_walls, (gw_point){unit.x - 1, unit.y - 1}, take_all_bits);
    keep_off_thin_walls(view->bytes, view->thin_walls, view->area, (size_t)view->rect.width);
    spread(view, view->thin_walls, (gw_point){2, 2}, take_all_bits);
}

// Returns the block that holds the arrays, or null.
static void *open_window(window *view, const gwi_derivation *job, gw_rect cells) {
    const gwi_layer *layer = view->layer = job->layer;
    // A unit that is longer than the map covers its whole side, and one cell past it.
    const int32_t size = layer->kind.agent_size;
    const gw_point unit = {GWI_MIN(size, layer->width + 1), GWI_MIN(size, layer->height + 1)};
    view->snapshot = job->snapshot;
    view->rect =
        (gw_rect){cells.x - 1, cells.y - 1, cells.width + unit.x + 1, cells.height + unit.y + 1};
    const size_t area = view->area = (size_t)view->rect.width * (size_t)view->rect.height;
    const size_t margin = (size_t)view->rect.width + 1;
    const size_t weight_bytes = layer->scale.fine && size > 1 ? area * sizeof(float) : 0;
    const size_t barrier_bytes = has_barriers_near(view) ? 3 * area + 4 * margin : 0;
    uint8_t *block = gwi_alloc(layer->engine->allocator, 1,
                               gwi_size_sum(gwi_size_sum(weight_bytes, barrier_bytes), area));
    if (!block)
        return NULL;
    memset(block, 0, weight_bytes + barrier_bytes);
    view->weights = weight_bytes ? (float *)block : NULL;
    view->bytes = memset(block + weight_bytes + barrier_bytes, WALL, area);
    view->thin_walls = view->blocked_steps = view->spare = view->grazing = NULL;
    if (layer->kind.table)
        make_table(view);
    each_stretch(view, copy_weights);
    spread(view, view->bytes, unit, take_highest_bytes);
    if (view->weights)
        spread(view, view->weights, unit, take_highest_floats);
    if (barrier_bytes) {
        view->thin_walls = block + weight_bytes + margin;
        view->blocked_steps = view->thin_walls + area + margin;
        view->spare = view->blocked_steps + area + margin;
        fill_barriers(view, unit);
    }
    return block;
}

// Makes walls of the cells where a round unit does not fit.
static gw_status round_off(window *view, gw_rect cells) {
    const gw_rect rect = {cells.x - 1, cells.y - 1, cells.width + 2, cells.height + 2};
    const size_t count = (size_t)rect.width * (size_t)rect.height;
    view->grazing = gwi_alloc(view->layer->engine->allocator, count, 2);
    if (!view->grazing)
        return GW_OUT_OF_MEMORY;
    const uint8_t *fits = view->grazing + count;
    GWI_TRY(gwi_fit_round_unit(&(gwi_walls){&view->layer->kind, view->snapshot}, rect,
                               view->grazing + count, view->grazing));
    for (int32_t y = 0; y < rect.height; y++, fits += rect.width) {
        uint8_t *restrict bytes = view->bytes + (ptrdiff_t)y * view->rect.width;
        for (int32_t x = 0; x < rect.width; x++) {
            const uint8_t own = bytes[x];
            bytes[x] = fits[x] ? own : WALL;
        }
    }
    return GW_OK;
}

// ---- Moves

// A hex's moves are those of a square that may cut any corner, to the neighbours that it has.
static gw_moves square_rule(gw_moves rule) {
    return gwi_is_hex(rule) ? GW_MOVES_ALL : rule;
}

static inline uint8_t open_neighbours(const uint8_t *byte, ptrdiff_t pitch) {
    uint8_t open = 0;
    GWI_UNROLL(8)
    for (int d = 0; d < GWI_DIRECTIONS; d++)
        open |= (uint8_t)(byte[gwi_dy(d) * pitch + gwi_dx(d)] != WALL ? 1 << d : 0);
    return open;
}

// The rule becomes three masks, since a choice inside the loop makes compilers widen its bytes.
static void move_between_walls(gwi_cell *restrict cells, const uint8_t *restrict row,
                               ptrdiff_t pitch, int32_t count, gw_moves rule) {
    enum { DIAGONALS = 0xAA, NORTH_AND_SOUTH = 1 << GWI_NORTH | 1 << GWI_SOUTH };
    const uint8_t past_no_wall = gwi_legal_moves(rule, UINT8_MAX);
    const uint8_t past_one = gwi_legal_moves(rule, DIAGONALS | NORTH_AND_SOUTH) & DIAGONALS;
    const uint8_t past_two = gwi_legal_moves(rule, DIAGONALS);
    for (int32_t x = 0; x < count; x++) {
        const uint8_t open = open_neighbours(row + x, pitch);
        const uint8_t legal = (gwi_legal_moves(GW_MOVES_NO_CORNERS, open) & past_no_wall) |
                              (gwi_legal_moves(GW_MOVES_ONE_CORNER, open) & past_one) |
                              (open & past_two);
        const uint8_t moves = row[x] != WALL ? legal : 0;
        cells[x] = (gwi_cell)(moves << 8 | (uint8_t)(row[x] + 1));
    }
}

static void keep_to_hexes(gwi_cell *cells, gw_point first, int32_t count, gw_moves rule) {
    const gwi_cell even = (gwi_cell)(gwi_neighbours(rule, first.x, first.y) << 8 | UINT8_MAX);
    const gwi_cell odd = (gwi_cell)(gwi_neighbours(rule, first.x + 1, first.y) << 8 | UINT8_MAX);
    for (int32_t x = 0; x + 1 < count; x += 2) {
        cells[x] &= even;
        cells[x + 1] &= odd;
    }
    cells[count - 1] &= count % 2 ? even : odd;
}

// A diagonal step stands for the two ways round its corner, each of two straight steps by the whole
// unit. The move rule says how many of those must be clear, and whether walls count against them.
static void stop_at_thin_walls(gwi_cell *restrict cells, const uint8_t *restrict walls,
                               ptrdiff_t pitch, int32_t count, gw_moves rule) {
    enum { STRAIGHT = 0x55, N = 1 << GWI_NORTH, E = 1 << GWI_EAST };
    enum { S = 1 << GWI_SOUTH, W = 1 << GWI_WEST };
    const uint8_t past_walls = rule == GW_MOVES_ALL ? STRAIGHT : 0;
    const uint8_t by_one_way = rule == GW_MOVES_NO_CORNERS ? 0 : UINT8_MAX;
    const uint8_t exempt = gwi_is_hex(rule) ? UINT8_MAX : STRAIGHT;
    for (int32_t x = 0; x < count; x++) {
        const uint8_t north = walls[x - pitch], east = walls[x + 1];
        const uint8_t south = walls[x + pitch], west = walls[x - 1];
        const uint8_t first = ((uint8_t)(cells[x] >> 8) | past_walls) & ~walls[x] & STRAIGHT;
        // The second steps that are barred, where the way turns right and where it turns left.
        const uint8_t right = (north & E) | (east & S) | (south & W) | (west & N);
        const uint8_t left = (north & W) | (east & N) | (south & E) | (west & S);
        const uint8_t by_right = (uint8_t)(first << 1) & (uint8_t)~(right >> 1 | right << 7);
        const uint8_t by_left = (uint8_t)(first >> 1 | first << 7) & (uint8_t)~(left << 1);
        const uint8_t clear = (by_right & by_left) | ((by_right | by_left) & by_one_way) | exempt;
        cells[x] &= (gwi_cell)((uint8_t)(clear & ~walls[x]) << 8 | UINT8_MAX);
    }
}

static void stop_grazing(gwi_cell *restrict cells, const uint8_t *restrict grazing, int32_t count) {
    for (int32_t x = 0; x < count; x++)
        cells[x] &= (gwi_cell) ~(grazing[x] << 8);
}

// Until now every move could be made both ways.
static void stop_at_blocked_steps(gwi_cell *restrict cells, gwi_cell *restrict entries,
                                  const uint8_t *restrict blocked, ptrdiff_t pitch, int32_t count) {
    for (int32_t x = 0; x < count; x++) {
        entries[x] = cells[x] & (gwi_cell) ~(bits_pointing_at(blocked + x, pitch) << 8);
        cells[x] &= (gwi_cell) ~(blocked[x] << 8);
    }
}

// Takes from a row's bits the steps that leave the layer's ground. Those across the wrap are kept
// for its links.
static void keep_to_ground(const gwi_layer *layer, gw_point first, int32_t count) {
    const gw_rect ground = layer->ground;
    const uint32_t from_row =
        (first.y == ground.y ? 0x83U : 0) | (first.y == ground.y + ground.height - 1 ? 0x38U : 0);
    for (gw_point cell = first; cell.x < first.x + count;
         cell.x += from_row ? 1 : GWI_MAX(count - 1, 1)) {
        const uint32_t leaving = from_row | (cell.x == ground.x ? 0xE0U : 0) |
                                 (cell.x == ground.x + ground.width - 1 ? 0x0EU : 0);
        const ptrdiff_t at = gwi_layer_offset(layer, cell);
        if (leaving && !gwi_is_excerpt(layer))
            layer->wrap_moves[gwi_border_index(layer, cell)] =
                (uint8_t)(layer->cells[at] >> 8 & leaving);
        layer->cells[at] &= (gwi_cell) ~(leaving << 8);
        layer->entries[at] &= (gwi_cell) ~(leaving << 8);
    }
}

static void write_moves(const window *view, gw_point first, int32_t count) {
    const gwi_layer *layer = view->layer;
    const gw_moves rule = layer->kind.moves;
    const ptrdiff_t at = index_in(view, first), pitch = view->rect.width;
    gwi_cell *cells = layer->cells + gwi_layer_offset(layer, first);
    gwi_cell *entries = layer->entries + gwi_layer_offset(layer, first);
    move_between_walls(cells, view->bytes + at, pitch, count, square_rule(rule));
    if (gwi_is_hex(rule))
        keep_to_hexes(cells, first, count, rule);
    if (view->thin_walls)
        stop_at_thin_walls(cells, view->thin_walls + at, pitch, count, rule);
    if (view->grazing)
        stop_grazing(cells, view->grazing + (ptrdiff_t)(first.y - view->rect.y) * (count + 2) + 1,
                     count);
    if (entries != cells && view->blocked_steps)
        stop_at_blocked_steps(cells, entries, view->blocked_steps + at, pitch, count);
    else if (entries != cells)
        memcpy(entries, cells, (size_t)count * sizeof *cells);
    if (layer->kind.wrap || gwi_is_excerpt(layer))
        keep_to_ground(layer, first, count);
}

static void write_weights(const window *view, gw_point first, int32_t count) {
    const gwi_layer *layer = view->layer;
    const ptrdiff_t at = index_in(view, first);
    float *restrict weights = (float *)layer->steps.weights + gwi_layer_offset(layer, first);
    const uint8_t *restrict bytes = view->bytes + at;
    if (view->weights)
        memcpy(weights, view->weights + at, (size_t)count * sizeof *weights);
    else
        copy_floats(view, first, weights, count);
    // The map's own walls weigh 0 already.
    for (int32_t x = 0; (view->weights || view->snapshot.occupied || view->grazing) && x < count;
         x++)
        weights[x] = bytes[x] == WALL ? 0 : weights[x];
}

// An open cell's weight is that of its dearest straight step, and is never 0.
static void write_step_costs(const window *view, gw_point first, int32_t count) {
    const gwi_layer *layer = view->layer;
    const ptrdiff_t at = gwi_layer_offset(layer, first);
    const uint8_t *restrict bytes = view->bytes + index_in(view, first);
    float *restrict weights = gwi_weights_after(layer, layer->cells) + at;
    float *restrict each = gwi_step_costs_after(layer, layer->cells);
    for (int32_t x = 0; x < count; x++)
        weights[x] = GW_FREE;
    const float ceiling = layer->kind.ceiling > 0 ? layer->kind.ceiling : INFINITY;
    for (int d = 0; d < GWI_DIRECTIONS; d++) {
        const float *restrict given = gwi_step_address(view->snapshot.weights, d, first.x, first.y);
        for (int32_t x = 0, run = 0; x < count; x += run) {
            float *restrict costs = each + gwi_step_index(at + x, d);
            run = GWI_MIN(count - x, GWI_STEP_RUN - (first.x + x) % GWI_STEP_RUN);
            for (int32_t i = 0; i < run; i++)
                costs[i] = GWI_MIN(given[x + i], ceiling);
        }
        for (int32_t x = 0; d % 2 == 0 && x < count; x++)
            weights[x] = GWI_MAX(weights[x], GWI_MIN(given[x], ceiling));
    }
    for (int32_t x = 0; x < count; x++)
        weights[x] = bytes[x] == WALL ? 0 : weights[x];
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
    census->sampled += change->sampled;
    census->sampled_bits += change->sampled_bits;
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
    // A sample will do, if it is the same one each time.
    enum { SAMPLE = GWI_SMALL_TILE };
    for (int32_t x = (5 * first.y - first.x) & (SAMPLE - 1); layer->steps.weights && x < count;
         x += SAMPLE) {
        int32_t bits = 0;
        memcpy(&bits, &layer->steps.weights[at + x], sizeof bits);
        const int64_t counted = layer->steps.weights[at + x] > GW_FREE ? sign : 0;
        census->sampled += counted;
        census->sampled_bits += counted * bits;
    }
}

// ---- Rectangles

void gwi_clear_cells(const gwi_layer *layer, gw_rect rect) {
    const size_t count = (size_t)rect.width;
    for (int32_t y = rect.y; y < rect.y + rect.height && count; y++) {
        const ptrdiff_t at = gwi_layer_offset(layer, (gw_point){rect.x, y});
        memset(layer->cells + at, 0, count * sizeof(gwi_cell));
        if (gwi_has_one_way_steps(layer))
            memset(layer->entries + at, 0, count * sizeof(gwi_cell));
        if (layer->scale.fine)
            memset(gwi_weights_after(layer, layer->cells) + at, 0, count * sizeof(float));
        for (size_t i = 0; layer->kind.step_costs && i < GWI_DIRECTIONS * count; i++)
            gwi_step_costs_after(layer, layer->cells)[gwi_step_index(
                at + (ptrdiff_t)(i / GWI_DIRECTIONS), (int)(i % GWI_DIRECTIONS))] = 0;
    }
}

// Clears the padding to the right of a rectangle and below it, if there is any.
static void clear_padding(const gwi_layer *layer, gw_rect rect) {
    const int32_t right = rect.x + rect.width, bottom = rect.y + rect.height;
    const int32_t end = right == layer->width ? layer->pitch : right;
    gwi_clear_cells(layer, (gw_rect){right, rect.y, end - right, rect.height});
    if (bottom == layer->height)
        gwi_clear_cells(layer, (gw_rect){rect.x, bottom, end - rect.x, layer->rows - bottom});
}

static void write_cells(gwi_derivation *job, const window *view, gw_rect rect) {
    gwi_layer *layer = job->layer;
    gwi_census change = {0};
    weight_tally tally = {{0}};
    if (job->is_new)
        clear_padding(layer, rect);
    for (gw_point first = {rect.x, rect.y}; first.y < rect.y + rect.height; first.y++) {
        if (!job->is_new)
            count_cells(layer, &change, tally, first, rect.width, -1);
        write_moves(view, first, rect.width);
        if (layer->kind.step_costs)
            write_step_costs(view, first, rect.width);
        else if (layer->scale.fine)
            write_weights(view, first, rect.width);
        count_cells(layer, &change, tally, first, rect.width, 1);
    }
    gwi_lock(&job->lock);
    add_to_census(&layer->census, &change, tally);
    gwi_unlock(&job->lock);
}

#ifdef GWI_X86
GWI_TARGET("avx2")
#endif
static GWI_FLATTEN void write_cells_with_avx2(gwi_derivation *job, const window *view,
                                              gw_rect rect) {
    write_cells(job, view, rect);
}

gw_status gwi_derive(gwi_derivation *job, gw_rect rect) {
    window view;
    GWI_COUNT_WORK(rect.width * rect.height);
    void *block = open_window(&view, job, rect);
    if (!block)
        return GW_OUT_OF_MEMORY;
    const gw_status status = job->layer->kind.radius > 0 ? round_off(&view, rect) : GW_OK;
    if (status == GW_OK)
        (gwi_best_vector_level() >= GWI_AVX2 ? write_cells_with_avx2 : write_cells)(job, &view,
                                                                                    rect);
    gwi_free(view.grazing);
    gwi_free(block);
    return status;
}
