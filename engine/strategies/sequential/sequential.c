// `sequential`: A* on one thread (Hart, Nilsson and Raphael, 1968), with a bucket queue.
#include "sequential.h"

#include "bucket_queue.h"
#include "engine/core/engine_state.h"
#include "engine/platform/clock.h"
#include "engine/rules/position.h"
#include "engine/search/trace.h"

#include <math.h>
#include <stdlib.h>

// A cell's score is the search's `top` less the cell's cost. Each search has a top that is higher
// than the last one's by more than any cost, so old scores read as unreached and need no clearing.
static const uint64_t SCORE_RANGE = 1ULL << 46;

enum { STEPS_PER_CLOCK_READING = 128 };
enum { BAND_ROWS = 128 }; // What one thread copies into a view at a time.

// Cells whose f differ by less than a sixth of a step share a bucket. Fuller buckets make the queue
// quicker, and seldom make a cell be expanded twice. The search ends only with the bound's bucket.
enum { BUCKET_WIDTH = 64 };
_Static_assert(2 * GWI_DEAREST_STEP / BUCKET_WIDTH + 1 < GWI_LARGEST_RING,
               "a step may add its cost to both g and h");

typedef struct move {
    ptrdiff_t offset;
    uint32_t position_step; // What it adds to a gwi_position.
    uint32_t length;
} move;

typedef struct search {
    gwi_workspace workspace;
    uint64_t *scores;
    uint64_t top;
    gwi_points sorted_targets;

    const gwi_task *task;
    const gwi_layer *layer;
    gwi_heuristic heuristic;
    uint64_t bound; // No cell whose f is above this matters.
    bool settle_ties;
    move moves[GWI_DIRECTIONS];
    gwi_bucket_queue queue;
    gwi_bucket_ring ring;
} search;

static ptrdiff_t index_of(const search *state, gw_point cell) {
    return (ptrdiff_t)cell.y * state->layer->pitch + cell.x;
}

static uint64_t cost_at(const search *state, ptrdiff_t at) {
    const uint64_t cost = state->top - state->scores[at];
    return cost < SCORE_RANGE ? cost : GWI_NO_COST;
}

static void destroy(gwi_workspace *workspace) {
    search *state = (search *)workspace;
    gwi_free(state->scores);
    gwi_free(state->sorted_targets.items);
    gwi_free(state->queue.nodes);
    gwi_free(state);
}

static void end(void *handle) {
    search *state = handle;
    gwi_workspace_keep(state->task->setup->engine, &state->workspace);
}

static gw_status seed(search *state, gwi_heap *heap) {
    const gwi_task *task = state->task;
    const gwi_layer *layer = state->layer;
    if (gwi_block_bytes(state->scores) < gwi_layer_area(layer) * sizeof *state->scores ||
        state->top > UINT64_MAX - SCORE_RANGE) {
        gwi_free(state->scores);
        state->scores = gwi_alloc_zeroed(heap, gwi_layer_area(layer), sizeof *state->scores);
        state->top = 0;
    }
    state->top += SCORE_RANGE;
    const gw_point first = task->sources[0];
    const uint64_t key = gwi_estimate(&state->heuristic, first.x, first.y) / BUCKET_WIDTH;
    gwi_bucket_reset(&state->queue, key,
                     (layer->heaviest + layer->lightest) * GWI_DIAGONAL / BUCKET_WIDTH + 1);
    if (!state->scores || !gwi_bucket_reserve(&state->queue, heap, task->source_count))
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; i < task->source_count; i++) {
        state->scores[index_of(state, task->sources[i])] = state->top;
        gwi_bucket_push(&state->queue, key, gwi_position_of(task->sources[i]));
    }

    gwi_points *sorted = &state->sorted_targets;
    sorted->heap = heap;
    sorted->count = 0;
    GWI_TRY(gwi_append_points(sorted, task->targets, task->target_count));
    if (sorted->count > 1)
        qsort(sorted->items, sorted->count, sizeof(gw_point), gwi_compare_points);
    return GW_OK;
}

static gw_status begin(const gwi_task *task, void **handle) {
    const gwi_setup *setup = task->setup;
    gwi_heap *heap = setup->engine->heap;
    search *state = (search *)gwi_workspace_take(setup->engine, destroy);
    if (!state)
        state = gwi_alloc_zeroed(heap, 1, sizeof *state);
    if (!state)
        return GW_OUT_OF_MEMORY;
    state->workspace.destroy = destroy;
    state->queue.ring = &state->ring;
    state->task = task;
    state->layer = setup->layer;
    state->heuristic = gwi_layer_heuristic(setup->layer, task->targets, task->target_count);
    state->bound = setup->limit;
    state->settle_ties = setup->canonical || task->target_count > 1;
    for (int d = 0; d < GWI_DIRECTIONS; d++)
        state->moves[d] = (move){index_of(state, gwi_step((gw_point){0, 0}, d)),
                                 (uint32_t)(gwi_dy(d) * 0x10000 + gwi_dx(d)), gwi_step_length(d)};
    const gw_status status = seed(state, heap);
    if (status == GW_OK)
        *handle = state;
    else
        end(state);
    return status;
}

// A bit for each neighbour that gains. It does not branch, since no predictor can guess which
// will. Away from the map's top and bottom, the cells round a cell can be read whatever its moves.
static inline uint32_t find_gains(const gwi_cell *cells, const uint64_t *scores, ptrdiff_t pitch,
                                  bool at_edge, bool backward) {
    uint32_t gains = 0;
    GWI_UNROLL(8)
    for (int d = GWI_DIRECTIONS - 1; d >= 0; d--) {
        const ptrdiff_t to =
            at_edge && !gwi_can_move(*cells, d) ? 0 : gwi_dy(d) * pitch + gwi_dx(d);
        gains = 2 * gains + (*scores - gwi_step_cost(*cells, cells[to], d, backward) > scores[to]);
    }
    return gains & *cells >> 8;
}

static inline void prefetch_round(const search *state, gw_point cell) {
    for (int32_t y = cell.y - 1; y <= cell.y + 1; y++) {
        const ptrdiff_t at = index_of(state, (gw_point){cell.x, y});
        gwi_prefetch(&state->scores[at]);
        gwi_prefetch(&state->layer->cells[at]);
    }
}

static bool is_target(const search *state, gw_point cell) {
    const gwi_points *sorted = &state->sorted_targets;
    return bsearch(&cell, sorted->items, sorted->count, sizeof cell, gwi_compare_points) != NULL;
}

// Expands up to `steps` cells, and returns how many. It is inlined for each way of searching, and
// works on copies that no store to the scores can alias.
static GWI_ALWAYS_INLINE uint64_t take_steps(search *state, uint64_t steps, bool flood,
                                             bool backward) {
    gwi_bucket_queue queue = state->queue;
    const gwi_heuristic heuristic = flood ? (gwi_heuristic){0} : state->heuristic;
    const ptrdiff_t pitch = state->layer->pitch;
    const uint32_t inner_rows = (uint32_t)GWI_MAX(state->layer->height - 4, 0);
    const uint64_t top = state->top;
    uint64_t left = steps;
    while (left && queue.count && gwi_bucket_lowest(&queue) <= state->bound / BUCKET_WIDTH) {
        const uint32_t item = gwi_bucket_pop(&queue);
        prefetch_round(state, gwi_point_of(gwi_bucket_peek(&queue)));
        const gw_point cell = gwi_point_of(item);
        const gwi_cell *cells = state->layer->cells + cell.y * pitch + cell.x;
        uint64_t *scores = state->scores + cell.y * pitch + cell.x;
        const uint64_t score = *scores;
        const uint32_t h = gwi_estimate(&heuristic, cell.x, cell.y);
        const uint64_t own_f = top - score + h;
        // It may have gained since it was queued, or have been overtaken by a target.
        if (own_f / BUCKET_WIDTH != queue.lowest || own_f > state->bound)
            continue;
        left--;
        if (!flood && h == 0 && is_target(state, cell)) {
            state->bound = state->settle_ties || own_f == 0 ? own_f : own_f - 1;
            continue;
        }
        uint32_t gains = (uint32_t)cell.y - 2 < inner_rows
                             ? find_gains(cells, scores, pitch, false, backward)
                             : find_gains(cells, scores, pitch, true, backward);
        for (; gains; gains &= gains - 1) {
            const move *step = &state->moves[gwi_lowest_bit(gains)];
            const gw_point to = gwi_point_of(item + step->position_step);
            const uint64_t offer =
                score - gwi_weight(cells[backward ? 0 : step->offset]) * step->length;
            const uint64_t f = top - offer + gwi_estimate(&heuristic, to.x, to.y);
            if (f > state->bound)
                continue;
            scores[step->offset] = offer;
            // By the time that the cell is expanded, the row beyond it will have come from memory.
            gwi_prefetch(&scores[2 * step->offset]);
            gwi_prefetch(&cells[2 * step->offset]);
            gwi_bucket_push(&queue, f / BUCKET_WIDTH, item + step->position_step);
        }
    }
    state->queue = queue;
    return steps - left;
}

static gw_status advance(void *handle, gwi_budget budget, bool *done) {
    search *state = handle;
    const gwi_task *task = state->task;
    gwi_bucket_queue *queue = &state->queue;
    const double deadline = gwi_now_ms() + budget.ms;
    do {
        const uint64_t steps = GWI_MIN(budget.steps, STEPS_PER_CLOCK_READING);
        if (!gwi_bucket_reserve(queue, gwi_heap_of(state), GWI_DIRECTIONS * (size_t)steps))
            return GW_OUT_OF_MEMORY;
        const uint64_t taken = task->target_count ? take_steps(state, steps, false, false)
                               : task->backward   ? take_steps(state, steps, true, true)
                                                  : take_steps(state, steps, true, false);
        budget.steps -= taken;
        task->report->steps += taken;
        task->report->expanded += taken;
        *done = !queue->count || gwi_bucket_lowest(queue) > state->bound / BUCKET_WIDTH;
    } while (!*done && budget.steps && gwi_now_ms() < deadline);
    return GW_OK;
}

// A bit for each direction in which a best way back to a source starts.
static uint32_t optimal_directions(const search *state, ptrdiff_t at) {
    const gwi_cell *cells = state->layer->cells + at;
    const uint64_t *scores = state->scores + at;
    uint32_t optimal = 0;
    GWI_UNROLL(8)
    for (int d = 0; d < GWI_DIRECTIONS; d++) {
        const ptrdiff_t from = state->moves[d].offset & -(ptrdiff_t)gwi_can_move(*cells, d);
        const uint32_t step = gwi_step_cost(cells[from], *cells, d, state->task->backward);
        optimal |= (uint32_t)(scores[from] - step == *scores) << d;
    }
    return optimal;
}

static uint32_t optimal_at(const void *state, gw_point cell, int heading) {
    (void)heading;
    return optimal_directions(state, index_of(state, cell));
}

static gw_status route(void *handle, bool waypoints, gwi_route *result) {
    const search *state = handle;
    const gwi_task *task = state->task;
    result->cost = GWI_NO_COST;
    for (size_t i = 0; i < task->target_count; i++) {
        const uint64_t cost = cost_at(state, index_of(state, task->targets[i]));
        if (cost < result->cost) {
            result->cost = cost;
            result->target = i;
        }
    }
    if (!waypoints || result->cost == GWI_NO_COST)
        return GW_OK;

    return gwi_trace_path(task->sources[0], task->targets[result->target], optimal_at, state,
                          &result->waypoints);
}

static gw_status field(void *handle, const gwi_field_window *window) {
    const search *state = handle;
    double *costs = window->costs;
    float *float_costs = window->float_costs;
    uint8_t *directions = window->directions;
    for (int32_t y = window->rect.y; y < window->rect.y + window->rect.height; y++) {
        const ptrdiff_t first = index_of(state, (gw_point){window->rect.x, y});
        for (ptrdiff_t at = first; at < first + window->rect.width; at++) {
            const uint64_t cost = cost_at(state, at);
            const double real =
                cost == GWI_NO_COST ? INFINITY : (double)(int64_t)cost / GWI_STRAIGHT;
            if (costs)
                *costs++ = real;
            if (float_costs)
                *float_costs++ = (float)real;
            if (directions)
                *directions++ = cost == GWI_NO_COST || cost == 0
                                    ? GW_NO_DIRECTION
                                    : (uint8_t)gwi_lowest_bit(optimal_directions(state, at));
        }
    }
    return GW_OK;
}

static void mark_frontier(const search *state, uint8_t *marks) {
    const gwi_bucket_queue *queue = &state->queue;
    for (uint64_t key = queue->lowest; queue->count && key <= queue->lowest + queue->mask; key++)
        for (uint32_t node = gwi_bucket_head(queue, key); node; node = queue->nodes[node].next) {
            const gw_point cell = gwi_point_of(queue->nodes[node].item);
            const uint32_t h = gwi_estimate(&state->heuristic, cell.x, cell.y);
            if ((cost_at(state, index_of(state, cell)) + h) / BUCKET_WIDTH == key)
                marks[(ptrdiff_t)cell.y * state->layer->width + cell.x] = GW_MARK_FRONTIER;
        }
}

typedef struct picture {
    const search *state;
    float *costs;
    uint8_t *marks;
} picture;

static gw_status show_band(void *context, size_t band, size_t worker) {
    (void)worker;
    const picture *shown = context;
    const search *state = shown->state;
    const int32_t width = state->layer->width;
    const int32_t top = (int32_t)band * BAND_ROWS;
    for (int32_t y = top; y < GWI_MIN(top + BAND_ROWS, state->layer->height); y++) {
        const ptrdiff_t first = index_of(state, (gw_point){0, y});
        float *costs = shown->costs + (ptrdiff_t)y * width;
        for (int32_t x = 0; x < width; x++) {
            const uint64_t cost = cost_at(state, first + x);
            costs[x] =
                cost == GWI_NO_COST ? INFINITY : (float)(int64_t)cost * (1.0F / GWI_STRAIGHT);
        }
        memset(shown->marks + (ptrdiff_t)y * width, 0, (size_t)width);
    }
    return GW_OK;
}

static gw_status inspect(void *handle, float *costs, uint8_t *marks) {
    const search *state = handle;
    const size_t bands = (size_t)(state->layer->height + BAND_ROWS - 1) / BAND_ROWS;
    GWI_TRY(gwi_parallel(state->layer->engine, bands, show_band, &(picture){state, costs, marks}));
    mark_frontier(state, marks);
    return GW_OK;
}

const gwi_methods gwi_sequential = {
    .begin = begin,
    .advance = advance,
    .inspect = inspect,
    .route = route,
    .field = field,
    .end = end,
};
