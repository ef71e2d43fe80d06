#include "tile_export.h"

#include "engine/core/status.h"

enum { SIDE = GWI_SMALL_TILE };

// ---- One strip

// Copies the tiles from `left` to `right` in one row of tiles, and the margin, from an array that
// is laid out as the layer's cells are. Its items are `size` bytes.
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

void gwi_export_strip(const gwi_task *flood, const gwi_tile_sweeps *sweeps, gwi_strip *strip,
                      const gwi_field_window *window, gw_rect part) {
    const gwi_layer *layer = flood->setup->layer;
    const int left = part.x / SIDE, right = (part.x + part.width - 1) / SIDE, y = part.y / SIDE;
    const gwi_steps steps = gwi_make_visit(layer, layer->steps, false).steps;
    if (window->directions)
        gather_cells(layer, gwi_layer_arrivals(layer, flood->backward), sizeof(gwi_cell), left,
                     right, y, strip->cells);
    if (window->directions && steps.weights && !steps.each)
        gather_cells(layer, steps.weights, sizeof(float), left, right, y, strip->weights);
    gwi_row_export line = {.steps = steps,
                           .layer = layer,
                           .backward = flood->backward,
                           .payer = gwi_payer_under(&steps, flood->backward),
                           .unit = layer->scale.unit,
                           .base = window->base,
                           .limit = window->limit,
                           .pitch = window->pitch,
                           .choices = window->choices};
    // Step costs come from memory slowly. In short pieces of a row, those of the next row are
    // fetched while these are being compared.
    const int32_t piece = steps.each && window->directions ? 4 * SIDE : part.width;
    for (gw_point first = {part.x, part.y}; first.y < part.y + part.height; first.y++)
        for (first.x = part.x; first.x < part.x + part.width; first.x += piece) {
            const size_t from = ((size_t)first.y % SIDE + 1) * GWI_EXPORT_PITCH +
                                (size_t)(first.x - (left - 1) * SIDE);
            const size_t to = gwi_window_index(window, first);
            line.count = GWI_MIN(piece, part.x + part.width - first.x);
            line.costs = (const char *)strip->costs + from * sweeps->cost_bytes;
            line.cells = strip->cells + from;
            line.steps.weights = steps.weights ? strip->weights + from : NULL;
            line.doubles = window->costs ? window->costs + to : NULL;
            line.floats = window->float_costs ? window->float_costs + to : NULL;
            line.directions = window->directions ? window->directions + to : NULL;
            line.first = gwi_layer_offset(layer, first);
            sweeps->export_row(&line);
        }
}

// ---- A search's whole field

typedef struct field_export {
    const gwi_tile_search *search;
    gwi_field_window window;
    gwi_strip *strips; // One for each thread.
} field_export;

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

// Writes the part of the window that lies in one row of tiles.
static gw_status export_band(void *context, size_t band, size_t worker) {
    const field_export *job = context;
    const gwi_tile_search *search = job->search;
    const gw_rect rect = job->window.rect;
    const int y = rect.y / SIDE + (int)band;
    GWI_TRY(gwi_check_cancelled(search->task.setup));
    GWI_COUNT_WORK(SIDE * rect.width);
    gwi_strip *strip = &job->strips[worker];
    for (int32_t x = rect.x, end = 0; x < rect.x + rect.width; x = end) {
        end = GWI_MIN(x - x % SIDE + GWI_EXPORT_COLUMNS, rect.x + rect.width);
        if (search->store.cost_bytes == sizeof(uint32_t))
            gather_costs(&search->store, x / SIDE, (end - 1) / SIDE, y, sizeof(uint32_t),
                         (char *)strip->costs);
        else
            gather_costs(&search->store, x / SIDE, (end - 1) / SIDE, y, sizeof(uint64_t),
                         (char *)strip->costs);
        gwi_export_strip(&search->task, search->sweeps, strip, &job->window,
                         gwi_rect_grow((gw_rect){x, y * SIDE, end - x, SIDE}, 0, 0, rect));
    }
    return GW_OK;
}

gw_status gwi_export_search(gwi_tile_search *search, const gwi_field_window *window) {
    gw_engine *engine = search->task.setup->engine;
    const gw_rect rect = window->rect;
    const size_t bands = (size_t)(gwi_small_tiles(rect.y + rect.height) - rect.y / SIDE);
    const bool shared = rect.width * rect.height >= GWI_CELLS_WORTH_SHARING;
    const size_t bytes =
        (shared ? engine->options.threads : 1) * sizeof(gwi_strip) + GWI_CACHE_LINE;
    void *strips = gwi_reserve(engine->allocator, search->strips, bytes, 1);
    if (!strips)
        return GW_OUT_OF_MEMORY;
    search->strips = strips;
    field_export job = {search, *window, gwi_align_to_line(strips)};
    job.window.limit = GWI_MIN(window->limit, search->store.horizon - 1);
    return gwi_parallel_if(engine, shared, bands, export_band, &job);
}
