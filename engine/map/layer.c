// Works out a layer's cells from the map's weights: where a unit fits, and how it may move.
#include "layer.h"

#include "engine/core/engine_state.h"
#include "engine/core/rects.h"

// A copy of some weights, less one. A wall wraps round to the highest byte, so that a single
// maximum over a unit's cells finds both a wall under it and its heaviest cell.
typedef struct window {
    gw_rect rect; // It may reach one cell past the map, where there are walls.
    uint8_t *bytes;
} window;

enum { WALL = 255 };

// A band's height in units. Its window is one unit taller, which then adds little.
enum { ROWS_PER_UNIT = 32 };

static uint8_t *window_at(const window *copy, int32_t x, int32_t y) {
    return copy->bytes + (size_t)(y - copy->rect.y) * (size_t)copy->rect.width +
           (size_t)(x - copy->rect.x);
}

static void fill_window(const window *copy, const gwi_weights *weights) {
    memset(copy->bytes, WALL, (size_t)copy->rect.width * (size_t)copy->rect.height);
    const gw_rect inside =
        gwi_rect_grow(copy->rect, 0, 0, (gw_rect){0, 0, weights->width, weights->height});
    for (int32_t y = inside.y; y < inside.y + inside.height; y++) {
        const uint8_t *from = weights->bytes + (size_t)y * (size_t)weights->width + inside.x;
        uint8_t *to = window_at(copy, inside.x, y);
        for (int32_t x = 0; x < inside.width; x++)
            to[x] = (uint8_t)(from[x] - 1);
    }
}

static void take_maximum(uint8_t *to, const uint8_t *from, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        to[i] = GWI_MAX(to[i], from[i]);
}

// Makes each byte the maximum of the square that starts there, doubling the side in each pass.
static void spread_over_unit(const window *copy, int32_t size) {
    const gw_rect rect = copy->rect;
    for (int32_t side = 1; side < size;) {
        const int32_t shift = GWI_MIN(side, size - side);
        for (int32_t y = rect.y; y < rect.y + rect.height && shift < rect.width; y++)
            take_maximum(window_at(copy, rect.x, y), window_at(copy, rect.x + shift, y),
                         rect.width - shift);
        for (int32_t y = rect.y; y + shift < rect.y + rect.height; y++)
            take_maximum(window_at(copy, rect.x, y), window_at(copy, rect.x, y + shift),
                         rect.width);
        side += shift;
    }
}

static inline uint8_t bit_if_open(uint8_t byte, int direction) {
    return (uint8_t)(byte != WALL ? 1 << direction : 0);
}

static void derive_row(gwi_cell *restrict cells, const uint8_t *restrict row, int32_t pitch,
                       int32_t count, gw_moves rule) {
    for (int32_t x = 0; x < count; x++) {
        uint8_t open = 0;
        GWI_UNROLL(8)
        for (int d = 0; d < GWI_DIRECTIONS; d++)
            open |= bit_if_open(row[x + gwi_dy(d) * pitch + gwi_dx(d)], d);
        const uint8_t moves = row[x] != WALL ? gwi_legal_moves(rule, open) : 0;
        cells[x] = (gwi_cell)(moves << 8 | (uint8_t)(row[x] + 1));
    }
}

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
    census->open += change->open;
    census->corridors += change->corridors;
    census->corners += change->corners;
    for (int i = 0; i < TALLIES; i++)
        for (uint32_t weight = 1; weight <= UINT8_MAX; weight++)
            census->weights[weight] += tally[i][weight];
}

static void summarise_weights(gwi_layer *layer) {
    const int64_t *counts = layer->census.weights;
    int64_t total = 0;
    for (uint32_t weight = 1; weight <= UINT8_MAX; weight++)
        total += counts[weight] * weight;
    GWI_ASSERT(total >= layer->census.open && layer->census.open >= layer->census.corners);
    layer->mean_weight = total ? (double)total / (double)layer->census.open : 1;
    layer->lightest = 1;
    layer->heaviest = layer->census.open ? UINT8_MAX : 1;
    while (layer->census.open && !counts[layer->lightest])
        layer->lightest++;
    while (layer->census.open && !counts[layer->heaviest])
        layer->heaviest--;
}

// The weights that decide some cells.
static gw_rect window_for(const gwi_layer *layer, gw_rect cells) {
    return gwi_rect_grow(cells, 1, layer->agent_size,
                         (gw_rect){-1, -1, layer->width + 2, layer->height + 2});
}

typedef struct derivation {
    gwi_layer *layer;
    const gwi_weights *weights;
    gw_rect rect;
    int32_t band_rows;
    gwi_mutex lock; // Guards the layer's census.
} derivation;

// A band's window stays in the cache. A band that fails changes nothing.
static gw_status derive_band(void *context, size_t band, size_t worker) {
    (void)worker;
    derivation *job = context;
    gwi_layer *layer = job->layer;
    gw_rect rect = job->rect;
    rect.y += (int32_t)band * job->band_rows;
    rect.height = GWI_MIN(job->band_rows, job->rect.y + job->rect.height - rect.y);
    window copy = {.rect = window_for(layer, rect)};
    copy.bytes = gwi_alloc(layer->engine->heap, (size_t)copy.rect.width, (size_t)copy.rect.height);
    if (!copy.bytes)
        return GW_OUT_OF_MEMORY;
    fill_window(&copy, job->weights);
    spread_over_unit(&copy, layer->agent_size);

    gwi_census change = {0};
    weight_tally tally = {{0}};
    for (int32_t y = rect.y; y < rect.y + rect.height; y++) {
        gwi_cell *cells = layer->cells + (size_t)y * (size_t)layer->pitch + rect.x;
        if (layer->version)
            count_row(&change, tally, cells, rect.width, -1);
        else
            memset(cells + rect.width, 0, (size_t)(layer->pitch - rect.width) * sizeof *cells);
        derive_row(cells, window_at(&copy, rect.x, y), copy.rect.width, rect.width, layer->moves);
        count_row(&change, tally, cells, rect.width, 1);
    }
    gwi_free(copy.bytes);
    gwi_lock(&job->lock);
    add_to_census(&layer->census, &change, tally);
    gwi_unlock(&job->lock);
    return GW_OK;
}

gw_status gwi_layer_derive(gwi_layer *layer, const gwi_weights *weights, gw_rect *changed) {
    const gw_rect rect =
        gwi_rect_grow(*changed, layer->agent_size, 1, (gw_rect){0, 0, layer->width, layer->height});
    if (!layer->version) {
        GWI_ASSERT(rect.width == layer->width && rect.height == layer->height);
        const size_t used = (size_t)layer->height * (size_t)layer->pitch;
        memset(layer->cells + used, 0, (gwi_layer_area(layer) - used) * sizeof(gwi_cell));
    }
    derivation job = {layer, weights, rect, ROWS_PER_UNIT * layer->agent_size,
                      GWI_MUTEX_INITIALISER};
    const bool shared = rect.width * rect.height >= GWI_CELLS_WORTH_SHARING;
    if (shared && layer->engine->device) // An upload is likely to follow.
        gwi_pool_stand_by(layer->engine->pool);
    const gw_status status = gwi_parallel_if(
        layer->engine, shared, (size_t)((rect.height + job.band_rows - 1) / job.band_rows),
        derive_band, &job);
    gwi_mutex_destroy(&job.lock);
    summarise_weights(layer);
    *changed = rect;
    return status;
}

gwi_heuristic gwi_layer_heuristic(const gwi_layer *layer, const gw_point *targets, size_t count) {
    if (!count)
        return (gwi_heuristic){0};
    const uint32_t saving = layer->moves == GW_MOVES_FOUR ? 0 : 2 * GWI_STRAIGHT - GWI_DIAGONAL;
    gwi_heuristic heuristic = {
        INT32_MAX, INT32_MAX, 0, 0, layer->lightest * GWI_STRAIGHT, layer->lightest * saving};
    for (size_t i = 0; i < count; i++) {
        heuristic.left = GWI_MIN(heuristic.left, targets[i].x);
        heuristic.top = GWI_MIN(heuristic.top, targets[i].y);
        heuristic.right = GWI_MAX(heuristic.right, targets[i].x);
        heuristic.bottom = GWI_MAX(heuristic.bottom, targets[i].y);
    }
    return heuristic;
}
