// `tiles-cpu`: the search of tile_search.h, and the reading of paths, fields and views from it.
#include "engine/search/trace.h"
#include "engine/strategies/built_in.h"
#include "landmark_choice.h"
#include "landmarks.h"
#include "prices.h"
#include "tile_export.h"
#include "tile_repair.h"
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

static gw_status field(void *search, const gwi_field_window *window) {
    return gwi_export_search(search, window);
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
    .repair = gwi_repair_by_tiles,
    .prepare = gwi_prepare_landmarks,
};
