// `tiles-cpu`: the search of tile_search.h, and the reading of paths, fields and views from it.
#include "engine/search/trace.h"
#include "engine/strategies/built_in.h"
#include "landmark_choice.h"
#include "landmarks.h"
#include "prices.h"
#include "tile_search.h"

#include <math.h>

enum { SIDE = GWI_SMALL_TILE };

static gw_status begin(const gwi_task *task, void **handle) {
    gwi_tile_search *search = NULL;
    GWI_TRY(gwi_tile_search_open(task, NULL, &search));
    search->landmarks = gwi_choose_landmarks(task);
    *handle = search;
    return GW_OK;
}

static gw_status advance(void *search, gwi_budget budget, bool *done) {
    return gwi_tile_search_run(search, budget, done);
}

static void end(void *search) {
    gwi_tile_search_close(search);
}

// ---- Paths

static uint64_t cost_of(const void *search, gw_point cell) {
    return gwi_cell_cost(&((const gwi_tile_search *)search)->store, cell);
}

static inline bool is_optimal(const gwi_tile_search *search, gw_point cell, uint32_t packed,
                              uint64_t cost, int direction) {
    if (!gwi_can_move(packed, direction))
        return false;
    const uint64_t step = gwi_cost_from(search->task.setup->layer, cell, direction, false);
    return step <= cost && cost_of(search, gwi_step(cell, direction)) == cost - step;
}

static uint32_t optimal_at(const void *handle, gw_point cell, int heading) {
    const gwi_tile_search *search = handle;
    const gwi_layer *layer = search->task.setup->layer;
    const uint32_t packed = layer->entries[gwi_layer_offset(layer, cell)];
    const uint64_t cost = cost_of(search, cell);
    if (is_optimal(search, cell, packed, cost, heading))
        return 1U << heading;
    GWI_UNROLL(8)
    for (int d = 0; d < GWI_DIRECTIONS; d++)
        if (is_optimal(search, cell, packed, cost, d))
            return 1U << d;
    return 0;
}

static uint32_t bearing_at(const void *handle, gw_point cell, int heading) {
    (void)heading;
    const gwi_tile_search *search = handle;
    const gwi_layer *layer = search->task.setup->layer;
    const ptrdiff_t at = gwi_layer_offset(layer, cell);
    uint64_t costs[GWI_DIRECTIONS];
    for (int d = 0; d < GWI_DIRECTIONS; d++)
        costs[d] =
            gwi_can_move(layer->entries[at], d) ? cost_of(search, gwi_step(cell, d)) : GWI_NO_COST;
    const gwi_offers offers =
        gwi_offers_to(&layer->steps, layer->entries, layer->pitch, at, false, costs);
    return gwi_bearing(&offers, cost_of(search, cell));
}

static gw_status route(void *handle, bool waypoints, gwi_route *result) {
    const gwi_tile_search *search = handle;
    if (search->task.setup->layer->steps.any_angle)
        return gwi_trace_route(&search->task, waypoints, cost_of, bearing_at, search, result);
    return gwi_trace_route(&search->task, waypoints, cost_of, optimal_at, search, result);
}

// ---- Fields

typedef struct field_export {
    const gwi_tile_search *search;
    gwi_field_window window;
    struct strip *strips; // One for each thread.
} field_export;

// Some tiles side by side, row by row, with a margin of one row above and below and of one tile to
// either side.
typedef struct strip {
    GWI_ALIGNED(64) uint64_t costs[(SIDE + 2) * GWI_EXPORT_PITCH]; // Or half of it, if narrow.
    gwi_cell cells[(SIDE + 2) * GWI_EXPORT_PITCH];
    float weights[(SIDE + 2) * GWI_EXPORT_PITCH];
} strip;

// Copies the tiles from `left` to `right`, and the margin, in one row of tiles.
static GWI_ALWAYS_INLINE void gather_costs(const gwi_tile_store *store, int left, int right, int y,
                                           size_t cost_bytes, char *to) {
    const size_t bytes = SIDE * cost_bytes;
    for (int x = left - 1; x <= right + 1; x++, to += bytes) {
        const char *soon = x < right ? gwi_find_rim(store, x + 2, y, GWI_TILE_HAS_COSTS) : NULL;
        for (size_t at = 0; soon && at < GWI_TILE_COSTS * cost_bytes; at += GWI_CACHE_LINE)
            gwi_prefetch(soon + GWI_RIM * cost_bytes + at);
        for (int dy = -1; dy <= 1; dy++) {
            const char *rim = gwi_find_rim(store, x, y + dy, GWI_TILE_HAS_COSTS);
            for (int row = dy < 0 ? SIDE - 1 : 0; row < (dy > 0 ? 1 : SIDE); row++) {
                char *line = to + (size_t)(dy * SIDE + row + 1) * GWI_EXPORT_PITCH * cost_bytes;
                if (rim)
                    memcpy(line, rim + GWI_RIM * cost_bytes + (size_t)row * bytes, bytes);
                else
                    memset(line, GWI_NO_COST_BYTE, bytes);
            }
        }
    }
}

// The same for an array that is laid out as the layer's cells are, whose items are `size` bytes.
static void gather_cells(const gwi_layer *layer, const void *items, size_t size, int left,
                         int right, int y, void *strip_items) {
    const int32_t margin = (left - 1) * SIDE, first = GWI_MAX(left * SIDE - 1, 0);
    const int32_t end = GWI_MIN((right + 1) * SIDE + 1, layer->pitch);
    char *to = strip_items;
    for (int32_t row = y * SIDE - 1; row <= (y + 1) * SIDE; row++, to += GWI_EXPORT_PITCH * size) {
        // No legal move leaves the map, so any row will do in place of one that is off it.
        const gw_point from = {first, GWI_MIN(GWI_MAX(row, 0), layer->rows - 1)};
        if (left == 0)
            memset(to + (SIDE - 1) * size, 0, size);
        if (end == layer->pitch)
            memset(to + (size_t)((right + 1) * SIDE - margin) * size, 0, size);
        memcpy(to + (size_t)(first - margin) * size,
               (const char *)items + (size_t)gwi_layer_offset(layer, from) * size,
               (size_t)(end - first) * size);
    }
}

// Writes the part of the window that lies in one row of tiles.
static gw_status export_band(void *context, size_t band, size_t worker) {
    const field_export *job = context;
    const gwi_tile_search *search = job->search;
    const gwi_field_window *out = &job->window;
    const gw_rect rect = out->rect;
    const size_t cost_bytes = search->store.cost_bytes;
    const int y = rect.y / SIDE + (int)band;
    const gwi_layer *layer = search->task.setup->layer;
    GWI_TRY(gwi_check_cancelled(search->task.setup));
    GWI_COUNT_WORK(SIDE * rect.width);
    strip *copy = &job->strips[worker];
    for (int32_t x = rect.x, end = 0; x < rect.x + rect.width; x = end) {
        end = GWI_MIN(x - x % SIDE + GWI_EXPORT_COLUMNS, rect.x + rect.width);
        if (cost_bytes == sizeof(uint32_t))
            gather_costs(&search->store, x / SIDE, (end - 1) / SIDE, y, sizeof(uint32_t),
                         (char *)copy->costs);
        else
            gather_costs(&search->store, x / SIDE, (end - 1) / SIDE, y, sizeof(uint64_t),
                         (char *)copy->costs);
        if (out->directions)
            gather_cells(layer, gwi_layer_arrivals(layer, search->task.backward), sizeof(gwi_cell),
                         x / SIDE, (end - 1) / SIDE, y, copy->cells);
        gwi_steps steps = gwi_make_visit(layer, layer->steps, false).steps;
        if (out->directions && steps.weights && !steps.each)
            gather_cells(layer, steps.weights, sizeof(float), x / SIDE, (end - 1) / SIDE, y,
                         copy->weights);
        for (int32_t row = GWI_MAX(y * SIDE, rect.y);
             row < GWI_MIN((y + 1) * SIDE, rect.y + rect.height); row++) {
            const size_t from =
                ((size_t)row % SIDE + 1) * GWI_EXPORT_PITCH + SIDE + (size_t)x % SIDE;
            const size_t to = (size_t)(row - rect.y) * out->pitch + (size_t)(x - rect.x);
            steps.weights = steps.weights ? copy->weights + from : NULL;
            gwi_row_export line = {
                .costs = (const char *)copy->costs + from * cost_bytes,
                .cells = copy->cells + from,
                .steps = steps,
                .first = gwi_layer_offset(layer, (gw_point){x, row}),
                .layer = layer,
                .backward = search->task.backward,
                .count = end - x,
                .payer = gwi_payer_under(&steps, search->task.backward),
                .unit = layer->scale.unit,
                .base = out->base,
                .limit = GWI_MIN(out->limit, search->store.horizon - 1),
                .doubles = out->costs ? out->costs + to : NULL,
                .floats = out->float_costs ? out->float_costs + to : NULL,
                .directions = out->directions ? out->directions + to : NULL,
                .pitch = out->pitch,
                .choices = out->choices,
            };

            search->sweeps->export_row(&line);
        }
    }
    return GW_OK;
}

static gw_status field(void *handle, const gwi_field_window *window) {
    gwi_tile_search *search = handle;
    gw_engine *engine = search->task.setup->engine;
    const gw_rect rect = window->rect;
    const size_t bands = (size_t)(gwi_small_tiles(rect.y + rect.height) - rect.y / SIDE);
    const bool shared = rect.width * rect.height >= GWI_CELLS_WORTH_SHARING;
    const size_t bytes = (shared ? engine->options.threads : 1) * sizeof(strip) + GWI_CACHE_LINE;
    void *strips = gwi_reserve(engine->allocator, search->strips, bytes, 1);
    if (!strips)
        return GW_OUT_OF_MEMORY;
    search->strips = strips;
    return gwi_parallel_if(engine, shared, bands, export_band,
                           &(field_export){search, *window, gwi_align_to_line(strips)});
}

static gw_status probe(void *search, const gw_point *cells, size_t count, uint64_t *costs) {
    for (size_t i = 0; i < count; i++)
        costs[i] = cost_of(search, cells[i]);
    return GW_OK;
}

static void lower_limit(void *handle, uint64_t limit) {
    gwi_tile_search *search = handle;
    search->frontier.bound = GWI_MIN(search->frontier.bound, limit);
}

static void reached(void *handle, gwi_rects *rects) {
    const gwi_tile_search *search = handle;
    const gwi_tile_store *store = &search->store;
    for (size_t i = 0; i < store->used_count; i++) {
        const gwi_tile_block *block = store->entries[store->used[i]];
        gw_point low = {GWI_BLOCK_SIDE, GWI_BLOCK_SIDE}, high = {0, 0};
        for (int tile = 0; tile < GWI_BLOCK_TILES; tile++)
            if (block->states[tile] == GWI_TILE_HAS_COSTS) {
                const gw_point own = {tile % GWI_BLOCK_SIDE, tile / GWI_BLOCK_SIDE};
                low = (gw_point){GWI_MIN(low.x, own.x), GWI_MIN(low.y, own.y)};
                high = (gw_point){GWI_MAX(high.x, own.x + 1), GWI_MAX(high.y, own.y + 1)};
            }
        const gw_point corner = gwi_block_corner(store, store->used[i]);
        const gw_rect cells = {(corner.x + low.x) * SIDE, (corner.y + low.y) * SIDE,
                               (high.x - low.x) * SIDE, (high.y - low.y) * SIDE};
        if (high.x > 0)
            gwi_rects_add(rects,
                          gwi_rect_grow(cells, 0, 0, gwi_layer_rect(search->task.setup->layer)));
    }
}

// ---- Views

// The frontier is the cells of the tile's rim that have gained since its last visit.
static void show_waiting_tile(const gwi_tile_search *search, int x, int y, float *costs,
                              uint8_t *marks) {
    const gwi_layer *layer = search->task.setup->layer;
    for (int32_t row = y * SIDE; row < GWI_MIN((y + 1) * SIDE, layer->height); row++)
        memset(marks + (size_t)row * (size_t)layer->width + (size_t)x * SIDE, GW_MARK_ACTIVE,
               (size_t)GWI_MIN(SIDE, layer->width - x * SIDE));
    const void *rim = gwi_find_rim(&search->store, x, y, GWI_TILE_HAS_RIM);
    for (int i = 0; i < GWI_RIM; i++) {
        const gw_point cell = {x * SIDE + gwi_rim_cell(i).x, y * SIDE + gwi_rim_cell(i).y};
        const uint64_t cost = gwi_stored_cost(&search->store, rim, (size_t)i);
        if (cost >= gwi_cell_cost(&search->store, cell))
            continue;
        const size_t at = (size_t)cell.y * (size_t)layer->width + (size_t)cell.x;
        costs[at] = fminf(costs[at], (float)((double)cost / layer->scale.unit));
        marks[at] |= GW_MARK_FRONTIER;
    }
}

static gw_status inspect(void *handle, float *costs, uint8_t *marks) {
    const gwi_tile_search *search = handle;
    const gwi_tile_store *store = &search->store;
    const gwi_layer *layer = search->task.setup->layer;
    const gwi_field_window whole = {gwi_layer_rect(layer), (size_t)layer->width, GWI_NO_COST,
                                    .float_costs = costs};
    GWI_TRY(field(handle, &whole));
    memset(marks, 0, (size_t)layer->width * (size_t)layer->height);
    for (int y = 0; y < store->down; y++)
        for (int x = 0; x < store->across; x++) {
            const gwi_tile_block *block = store->entries[gwi_block_entry_of(store, x, y)];
            if (block && block->keys[gwi_tile_in_block(x, y)] <= search->frontier.bound)
                show_waiting_tile(search, x, y, costs, marks);
        }
    return GW_OK;
}

const gwi_strategy gwi_tiles_cpu = {
    .info = {"tiles-cpu", "16x16 tiles swept with vectors, on CPU threads: weights and fields",
             .builds_fields = true, .uses_index = true},
    .serves = GWI_EVERY_FEATURE,
    .uses_landmarks = true,
    .price = gwi_price_tiles_cpu,
    .begin = begin,
    .advance = advance,
    .inspect = inspect,
    .route = route,
    .field = field,
    .probe = probe,
    .lower_limit = lower_limit,
    .reached = reached,
    .end = end,
    .prepare = gwi_prepare_landmarks,
};
