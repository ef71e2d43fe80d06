#include "window.h"

#include "engine/core/engine_state.h"
#include "engine/core/geometry.h"
#include "engine/core/status.h"

typedef struct filling {
    gwi_window *window;
    const gwi_layer *layer;
    gwi_snapshot snapshot;
    // With a cost table, what the window holds for each byte.
    uint8_t plain_table[GWI_BYTE_VALUES];
    uint32_t fine_table[GWI_BYTE_VALUES];
} filling;

// A stretch of one row that lies on the map.
typedef struct stretch {
    gw_point in_window, on_map;
    int32_t count;
} stretch;

static size_t area_of(const gwi_window *window) {
    return (size_t)window->rect.width * (size_t)window->rect.height;
}

static gw_status each_stretch(filling *job, gw_status (*visit)(filling *job, stretch part)) {
    const gwi_layer *layer = job->layer;
    const gw_rect rect = job->window->rect;
    const bool wraps_x = layer->kind.wrap & GW_WRAP_X, wraps_y = layer->kind.wrap & GW_WRAP_Y;
    const int32_t right =
        wraps_x ? rect.x + rect.width : GWI_MIN(rect.x + rect.width, layer->width);
    for (int32_t y = rect.y; y < rect.y + rect.height; y++) {
        if (!wraps_y && (y < 0 || y >= layer->height))
            continue;
        for (int32_t x = wraps_x ? rect.x : GWI_MAX(rect.x, 0), count = 0; x < right; x += count) {
            const gw_point on_map = {(x + layer->width) % layer->width,
                                     (y + layer->height) % layer->height};
            count = GWI_MIN(right - x, layer->width - on_map.x);
            GWI_TRY(visit(job, (stretch){{x, y}, on_map, count}));
        }
    }
    return GW_OK;
}

// ---- Weights

static void make_tables(filling *job) {
    const gwi_layer_kind *kind = &job->layer->kind;
    for (int byte = 0; byte < GWI_BYTE_VALUES; byte++) {
        const float weight = kind->table ? kind->table[byte] : (float)byte;
        memcpy(&job->fine_table[byte], &weight, sizeof weight);
        job->fine_table[byte]--;
        // A byte whose weight does not fit is not on the map.
        const float scaled = weight * (float)kind->denominator;
        job->plain_table[byte] = (uint8_t)(gwi_rounded_cost(GWI_MIN(scaled, UINT8_MAX), 1) - 1);
    }
}

static void copy_plain(const filling *job, const uint8_t *restrict from, uint8_t *restrict to,
                       int32_t count) {
    if (job->layer->kind.table)
        for (int32_t x = 0; x < count; x++)
            to[x] = job->plain_table[from[x]];
    else
        for (int32_t x = 0; x < count; x++)
            to[x] = (uint8_t)(from[x] - 1);
}

static void copy_fine(const filling *job, const uint8_t *restrict from, uint32_t *restrict to,
                      int32_t count) {
    if (job->snapshot.weights->real) {
        memcpy(to, from, (size_t)count * sizeof *to);
        for (int32_t x = 0; x < count; x++)
            to[x]--;
    } else {
        for (int32_t x = 0; x < count; x++)
            to[x] = job->fine_table[from[x]];
    }
}

static gw_status copy_weights(filling *job, stretch part) {
    const gwi_window *window = job->window;
    const uint8_t *from = gwi_weight_address(job->snapshot.weights, part.on_map.x, part.on_map.y);
    const ptrdiff_t first = gwi_window_index(window, part.in_window.x, part.in_window.y);
    if (window->fine)
        copy_fine(job, from, window->fine + first, part.count);
    else
        copy_plain(job, from, window->bytes + first, part.count);
    const gwi_occupied *occupied = job->snapshot.occupied;
    if (!occupied)
        return GW_OK;
    const gwi_position start = gwi_position_of(part.on_map);
    for (size_t i = gwi_first_occupied(occupied, part.on_map);
         i < occupied->count && occupied->items[i] - start < (uint32_t)part.count; i++) {
        const ptrdiff_t at = first + (ptrdiff_t)(occupied->items[i] - start);
        if (window->fine)
            window->fine[at] = UINT32_MAX;
        else
            window->bytes[at] = GWI_WINDOW_WALL;
    }
    return GW_OK;
}

static void take_maximum(const gwi_window *window, size_t shift) {
    uint8_t *bytes = window->bytes;
    uint32_t *fine = window->fine;
    const size_t count = area_of(window) - shift;
    GWI_COUNT_WORK(count / 16);
    if (fine)
        for (size_t i = 0; i < count; i++)
            fine[i] = GWI_MAX(fine[i], fine[i + shift]);
    else
        for (size_t i = 0; i < count; i++)
            bytes[i] = GWI_MAX(bytes[i], bytes[i + shift]);
}

// Makes each value the maximum of that many, `stride` apart, doubling their number in each pass. A
// row that runs off the window's right side gets nonsense, but no cell asks about one.
static void spread(const gwi_window *window, int32_t count, int32_t stride) {
    for (int32_t covered = 1; covered < count;) {
        const int32_t shift = GWI_MIN(covered, count - covered);
        take_maximum(window, (size_t)shift * (size_t)stride);
        covered += shift;
    }
}

// ---- Barriers

static bool step_spans(int step, int32_t offset, int32_t side, bool wraps) {
    return offset == step || (wraps && abs(offset - step) == side);
}

// A bit for each step that an edge is about. There is none if it crosses a side of the map that
// does not wrap, and there are several if a side of one or two cells does.
static uint32_t steps_of(const gwi_layer *layer, const gw_edge *edge) {
    const gw_wrap wrap = layer->kind.wrap;
    uint32_t steps = 0;
    GWI_UNROLL(8)
    for (int d = 0; d < GWI_DIRECTIONS; d++)
        if (step_spans(gwi_dx(d), edge->to.x - edge->from.x, layer->width, wrap & GW_WRAP_X) &&
            step_spans(gwi_dy(d), edge->to.y - edge->from.y, layer->height, wrap & GW_WRAP_Y))
            steps |= 1U << d;
    return steps;
}

static void set_bits(const gwi_window *window, uint8_t *plane, gw_rect cells, uint8_t bits) {
    const gw_rect rect = gwi_rect_grow(cells, 0, 0, window->rect);
    for (int32_t y = rect.y; y < rect.y + rect.height; y++)
        for (int32_t x = rect.x; x < rect.x + rect.width; x++)
            plane[gwi_window_index(window, x, y)] |= bits;
}

static void add_barrier(const gwi_window *window, int32_t size, gw_edge_kind kind, gw_point from,
                        int direction) {
    const gw_point to = gwi_step(from, direction);
    if (kind == GW_EDGE_THIN_WALL && size > 1) {
        // A large unit that stands astride no wall crosses none when it steps.
        const gw_point last = {GWI_MAX(from.x, to.x), GWI_MAX(from.y, to.y)};
        set_bits(window, window->bytes,
                 (gw_rect){last.x - size + 1, last.y - size + 1, size - (from.x != to.x),
                           size - (from.y != to.y)},
                 GWI_WINDOW_WALL);
        return;
    }
    const gw_rect units = {from.x - size + 1, from.y - size + 1, size, size};
    set_bits(window, kind == GW_EDGE_THIN_WALL ? window->thin_walls : window->blocked_steps, units,
             (uint8_t)(1 << direction));
    if (kind == GW_EDGE_THIN_WALL)
        set_bits(window, window->thin_walls, gwi_rect_at(to), (uint8_t)(1 << (direction ^ 4)));
    set_bits(window, (uint8_t *)window->near_barrier, gwi_rect_grow(units, 1, 1, window->rect),
             true);
}

static gw_status add_barriers(filling *job, stretch part) {
    gwi_window *window = job->window;
    const gwi_layer *layer = job->layer;
    const gwi_edge_list *list = job->snapshot.weights->bands[part.on_map.y / GWI_BAND_ROWS].edges;
    for (size_t i = list ? gwi_first_edge_from(list, part.on_map) : 0; list && i < list->count;
         i++) {
        const gw_edge *edge = &list->items[i];
        const int32_t along = edge->from.x - part.on_map.x;
        if (edge->from.y != part.on_map.y || along >= part.count)
            break;
        uint32_t steps = edge->kind == GW_EDGE_LINK ? 0 : steps_of(layer, edge);
        if (!steps || (edge->kind == GW_EDGE_BLOCKED_STEP && layer->kind.for_sight))
            continue;
        if (!window->thin_walls) {
            window->thin_walls = gwi_alloc_zeroed(layer->engine->allocator, 3, area_of(window));
            if (!window->thin_walls)
                return GW_OUT_OF_MEMORY;
            window->blocked_steps = window->thin_walls + area_of(window);
            window->near_barrier = (bool *)window->blocked_steps + area_of(window);
        }
        for (; steps; steps &= steps - 1)
            add_barrier(window, layer->kind.agent_size, edge->kind,
                        (gw_point){part.in_window.x + along, part.in_window.y},
                        gwi_lowest_bit(steps));
    }
    return GW_OK;
}

// ---- A window's life

gw_status gwi_window_open(gwi_window *window, const gwi_layer *layer, gwi_snapshot snapshot,
                          gw_rect cells) {
    // A unit that is longer than the map covers its whole side, and one cell past it.
    const int32_t size = layer->kind.agent_size;
    const gw_point reach = {GWI_MIN(size, layer->width + 1), GWI_MIN(size, layer->height + 1)};
    *window = (gwi_window){
        .rect = {cells.x - 1, cells.y - 1, cells.width + reach.x + 1, cells.height + reach.y + 1}};
    const size_t area = area_of(window),
                 fine_bytes = layer->scale.fine ? area * sizeof(uint32_t) : 0;
    uint8_t *block = gwi_alloc(layer->engine->allocator, 1, fine_bytes + area);
    if (!block)
        return GW_OUT_OF_MEMORY;
    window->fine = fine_bytes ? (uint32_t *)block : NULL;
    window->bytes = block + fine_bytes;
    memset(block, GWI_WINDOW_WALL, fine_bytes ? fine_bytes : area);

    filling job;
    job.window = window;
    job.layer = layer;
    job.snapshot = snapshot;
    if (layer->kind.table || (layer->scale.fine && !snapshot.weights->real))
        make_tables(&job);
    (void)each_stretch(&job, copy_weights);
    spread(window, reach.x, 1);
    spread(window, reach.y, window->rect.width);
    for (size_t i = 0; fine_bytes && i < area; i++)
        block[fine_bytes + i] = ((uint32_t *)block)[i] == UINT32_MAX ? GWI_WINDOW_WALL : 0;

    const size_t *counts = snapshot.weights->edges.counts;
    const gw_status status = counts[GW_EDGE_BLOCKED_STEP] || counts[GW_EDGE_THIN_WALL]
                                 ? each_stretch(&job, add_barriers)
                                 : GW_OK;
    if (status != GW_OK)
        gwi_window_close(window);
    return status;
}

void gwi_window_close(gwi_window *window) {
    gwi_free(window->fine ? (void *)window->fine : window->bytes);
    gwi_free(window->thin_walls);
}
