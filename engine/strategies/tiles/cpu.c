// `tiles-cpu`: the search of tile_search.h, and the reading of paths, fields and views from it.
#include "cpu.h"

#include "engine/search/landmark_choice.h"
#include "engine/search/landmarks.h"
#include "engine/search/tile_search.h"
#include "engine/search/trace.h"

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

static inline bool is_optimal(const gwi_tile_store *store, gw_point cell, uint32_t packed,
                              uint64_t cost, int direction) {
    const uint32_t step = gwi_step_cost(0, packed, direction, false);
    return gwi_can_move(packed, direction) && step <= cost &&
           gwi_cell_cost(store, gwi_step(cell, direction)) == cost - step;
}

static uint32_t optimal_at(const void *handle, gw_point cell, int heading) {
    const gwi_tile_search *search = handle;
    const uint32_t packed = gwi_layer_cell(search->task.setup->layer, cell);
    const uint64_t cost = gwi_cell_cost(&search->store, cell);
    if (is_optimal(&search->store, cell, packed, cost, heading))
        return 1U << heading;
    uint32_t optimal = 0;
    GWI_UNROLL(8)
    for (int d = 0; d < GWI_DIRECTIONS; d++)
        optimal |= (uint32_t)is_optimal(&search->store, cell, packed, cost, d) << d;
    return optimal;
}

static gw_status route(void *handle, bool waypoints, gwi_route *result) {
    const gwi_tile_search *search = handle;
    const gwi_task *task = &search->task;
    result->cost = GWI_NO_COST;
    for (size_t i = 0; i < task->target_count; i++) {
        const uint64_t cost = gwi_cell_cost(&search->store, task->targets[i]);
        if (cost < result->cost && cost <= task->setup->limit) {
            result->cost = cost;
            result->target = i;
        }
    }
    if (!waypoints || result->cost == GWI_NO_COST)
        return GW_OK;
    return gwi_trace_path(task->sources[0], task->targets[result->target], optimal_at, search,
                          &result->waypoints);
}

// ---- Fields

typedef struct field_export {
    const gwi_tile_search *search;
    gwi_field_window window;
    uint64_t limit;
} field_export;

// Some tiles side by side, row by row, with a margin of one row above and below and of one tile to
// either side.
typedef struct strip {
    GWI_ALIGNED(64) uint64_t costs[(SIDE + 2) * GWI_EXPORT_PITCH]; // Or half of it, if narrow.
    gwi_cell cells[(SIDE + 2) * GWI_EXPORT_PITCH];
} strip;

// Copies the tiles from `left` to `right`, and the margin, in one row of tiles.
static GWI_ALWAYS_INLINE void gather_costs(const gwi_tile_store *store, int left, int right, int y,
                                           size_t cost_bytes, char *to) {
    const size_t bytes = SIDE * cost_bytes;
    for (int x = left - 1; x <= right + 1; x++, to += bytes)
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

static void gather_cells(const gwi_layer *layer, int left, int right, int y, gwi_cell *to) {
    const int32_t margin = (left - 1) * SIDE, first = GWI_MAX(left * SIDE - 1, 0);
    const int32_t end = GWI_MIN((right + 1) * SIDE + 1, layer->pitch);
    for (int32_t row = y * SIDE - 1; row <= (y + 1) * SIDE; row++, to += GWI_EXPORT_PITCH) {
        // No legal move leaves the map, so any row will do in place of one that is off it.
        const size_t from = (size_t)GWI_MIN(GWI_MAX(row, 0), layer->rows - 1);
        to[SIDE - 1] = to[(right + 1) * SIDE - margin] = 0;
        memcpy(to + first - margin, layer->cells + from * (size_t)layer->pitch + first,
               (size_t)(end - first) * sizeof *to);
    }
}

// Writes the part of the window that lies in one row of tiles.
static gw_status export_band(void *context, size_t band, size_t worker) {
    (void)worker;
    const field_export *job = context;
    const gwi_tile_search *search = job->search;
    const gwi_field_window *out = &job->window;
    const gw_rect rect = out->rect;
    const size_t cost_bytes = search->store.cost_bytes;
    const int y = rect.y / SIDE + (int)band;
    strip copy;
    for (int32_t x = rect.x, end = 0; x < rect.x + rect.width; x = end) {
        end = GWI_MIN(x - x % SIDE + GWI_EXPORT_COLUMNS, rect.x + rect.width);
        if (cost_bytes == sizeof(uint32_t))
            gather_costs(&search->store, x / SIDE, (end - 1) / SIDE, y, sizeof(uint32_t),
                         (char *)copy.costs);
        else
            gather_costs(&search->store, x / SIDE, (end - 1) / SIDE, y, sizeof(uint64_t),
                         (char *)copy.costs);
        if (out->directions)
            gather_cells(search->task.setup->layer, x / SIDE, (end - 1) / SIDE, y, copy.cells);
        for (int32_t row = GWI_MAX(y * SIDE, rect.y);
             row < GWI_MIN((y + 1) * SIDE, rect.y + rect.height); row++) {
            const size_t from =
                ((size_t)row % SIDE + 1) * GWI_EXPORT_PITCH + SIDE + (size_t)x % SIDE;
            const size_t to = (size_t)(row - rect.y) * (size_t)rect.width + (size_t)(x - rect.x);
            search->sweeps->export_row(&(gwi_row_export){
                .costs = (const char *)copy.costs + from * cost_bytes,
                .cells = copy.cells + from,
                .count = end - x,
                .backward = search->task.backward,
                .limit = job->limit,
                .doubles = out->costs ? out->costs + to : NULL,
                .floats = out->float_costs ? out->float_costs + to : NULL,
                .directions = out->directions ? out->directions + to : NULL,
            });
        }
    }
    return GW_OK;
}

static gw_status export_window(field_export job) {
    const gw_rect rect = job.window.rect;
    const size_t bands = (size_t)(gwi_small_tiles(rect.y + rect.height) - rect.y / SIDE);
    return gwi_parallel_if(job.search->task.setup->engine,
                           rect.width * rect.height >= GWI_CELLS_WORTH_SHARING, bands, export_band,
                           &job);
}

static gw_status field(void *handle, const gwi_field_window *window) {
    const gwi_tile_search *search = handle;
    return export_window((field_export){search, *window, search->task.setup->limit});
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
        costs[at] = fminf(costs[at], (float)((double)cost / GWI_STRAIGHT));
        marks[at] |= GW_MARK_FRONTIER;
    }
}

static gw_status inspect(void *handle, float *costs, uint8_t *marks) {
    const gwi_tile_search *search = handle;
    const gwi_tile_store *store = &search->store;
    const gwi_layer *layer = search->task.setup->layer;
    const gwi_field_window whole = {{0, 0, layer->width, layer->height}, .float_costs = costs};
    GWI_TRY(export_window((field_export){search, whole, GWI_NO_COST}));
    memset(marks, 0, (size_t)layer->width * (size_t)layer->height);
    for (int y = 0; y < store->down; y++)
        for (int x = 0; x < store->across; x++) {
            const gwi_tile_block *block = store->entries[gwi_block_entry_of(store, x, y)].block;
            if (block && block->keys[gwi_tile_in_block(x, y)] <= search->bound)
                show_waiting_tile(search, x, y, costs, marks);
        }
    return GW_OK;
}

const gwi_methods gwi_tiles_cpu = {
    .begin = begin,
    .advance = advance,
    .inspect = inspect,
    .route = route,
    .field = field,
    .end = end,
    .prepare = gwi_prepare_landmarks,
};
