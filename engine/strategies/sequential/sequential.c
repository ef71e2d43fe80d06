// `sequential`: A* on one thread (Hart, Nilsson and Raphael, 1968).
#include "by_buckets.h"
#include "by_heap.h"
#include "engine/platform/clock.h"
#include "engine/search/trace.h"
#include "engine/search/workload.h"
#include "engine/strategies/built_in.h"
#include "stack.h"

#include <math.h>

// Each step may touch new pages of a large map's scores, which a caller's budget must allow for.
enum { STEPS_PER_CLOCK_READING = 128, STEPS_PER_READING_IN_A_BUDGET = 32 };
enum { BAND_ROWS = 128 }; // What one thread copies into a view at a time.

typedef gwi_sequential_search search;

// ---- A search's life

static void destroy(gwi_workspace *workspace) {
    search *state = (search *)workspace;
    gwi_free(state->scores);
    gwi_free(state->target_bits);
    gwi_free(state->set_words);
    gwi_free(state->heap.entries);
    gwi_free(state->queue.nodes);
    gwi_free(state);
}

static void end(void *handle) {
    search *state = handle;
    gwi_workspace_keep(state->task->setup->engine, &state->workspace);
}

// No cost that the search can meet is this high, unless it is too dear to add up.
static uint64_t range_of_costs(const gwi_task *task) {
    const gwi_layer *layer = task->setup->layer;
    const double jumps = layer->link_set ? (double)layer->link_set->own_count : 0;
    uint64_t start = 0;
    for (size_t i = 0; task->source_costs && i < task->source_count; i++)
        start = GWI_MAX(start, task->source_costs[i]);
    const double most = (double)layer->dearest_step * ((double)layer->census.open + 1) +
                        (layer->scale.dearest_link + 1) * (jumps + 1) + (double)start;
    return (uint64_t)fmin(2 * most, GWI_DEAREST_PATH);
}

static gw_status take_scores(search *state, gwi_allocator *allocator) {
    const size_t area = gwi_layer_area(state->layer);
    state->range = range_of_costs(state->task);
    if (gwi_block_bytes(state->scores) / sizeof *state->scores < area ||
        state->top > UINT64_MAX - state->range) {
        const bool lazily = gwi_allocator_zeroes_lazily(allocator);
        gwi_free(state->scores);
        state->scores =
            (lazily ? gwi_alloc_zeroed : gwi_alloc)(allocator, area, sizeof *state->scores);
        state->cleared = lazily ? area : 0;
        state->top = 0;
    }
    state->top += state->range;
    return state->scores ? GW_OK : GW_OUT_OF_MEMORY;
}

static gw_status mark_targets(search *state) {
    const gwi_task *task = state->task;
    gwi_allocator *allocator = state->layer->engine->allocator;
    const size_t words = gwi_layer_area(state->layer) / 64 + 1;
    while (state->set_count)
        state->target_bits[state->set_words[--state->set_count]] = 0;
    if (gwi_block_bytes(state->target_bits) / sizeof(uint64_t) < words) {
        gwi_free(state->target_bits);
        state->target_bits = gwi_alloc_zeroed(allocator, words, sizeof(uint64_t));
    }
    uint32_t *set = state->target_bits ? gwi_reserve(allocator, state->set_words,
                                                     task->target_count + 1, sizeof *set)
                                       : NULL;
    if (!set)
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; i < task->target_count; i++) {
        const size_t at = (size_t)gwi_layer_offset(state->layer, task->targets[i]);
        state->target_bits[at / 64] |= (uint64_t)1 << at % 64;
        set[i] = (uint32_t)(at / 64);
    }
    state->set_words = set;
    state->set_count = task->target_count;
    return GW_OK;
}

// Clears a slice of the scores, and seeds the search once they are all clear.
static gw_status get_ready(search *state) {
    const gwi_task *task = state->task;
    const size_t area = gwi_layer_area(state->layer);
    if (state->cleared < area) {
        const size_t count = GWI_MIN(area - state->cleared, GWI_SLICE_CELLS / 2);
        GWI_COUNT_WORK(2 * count);
        memset(state->scores + state->cleared, 0, count * sizeof *state->scores);
        if ((state->cleared += count) < area)
            return GW_OK;
    }
    state->seeded = true;
    state->heap.count = 0;
    GWI_TRY(mark_targets(state));
    if (!state->uses_heap)
        return gwi_buckets_seed(state);
    for (size_t i = 0; i < task->source_count; i++)
        GWI_TRY(gwi_heap_offer(state, task->sources[i],
                               task->source_costs ? task->source_costs[i] : 0));
    return GW_OK;
}

static gw_status begin(const gwi_task *task, void **handle) {
    const gwi_setup *setup = task->setup;
    gwi_allocator *allocator = setup->engine->allocator;
    search *state = (search *)gwi_workspace_take(setup->engine, destroy);
    if (!state)
        state = gwi_alloc_zeroed(allocator, 1, sizeof *state);
    if (!state)
        return GW_OUT_OF_MEMORY;
    state->workspace.destroy = destroy;
    state->queue.ring = &state->ring;

    state->task = task;
    state->layer = setup->layer;
    state->heuristic = gwi_layer_heuristic(setup->layer, task->targets, task->target_count);
    state->bound = setup->limit;
    state->seeded = false;
    state->settle_ties = setup->canonical || task->target_count > 1;
    state->uses_heap = setup->layer->steps.weights || setup->layer->link_set || task->source_costs;
    state->notes_reach = !task->target_count && setup->limit != GWI_NO_COST;
    state->reached.count = 0;
    memset(state->noted, 0xFF, sizeof state->noted);
    gw_status status = take_scores(state, allocator);
    if (status == GW_OK)
        status = get_ready(state);
    if (status == GW_OK)
        *handle = state;
    else
        end(state);
    return status;
}

static gw_status advance(void *handle, gwi_budget budget, bool *done) {
    search *state = handle;
    const double deadline = gwi_now_ms() + budget.ms;
    const uint64_t at_once =
        state->task->setup->stepped ? STEPS_PER_READING_IN_A_BUDGET : STEPS_PER_CLOCK_READING;
    *done = false;
    do {
        uint64_t taken = 0;
        if (state->seeded)
            GWI_TRY((state->uses_heap ? gwi_heap_expand : gwi_buckets_expand)(
                state, GWI_MIN(budget.steps, at_once), &taken, done));
        else
            GWI_TRY(get_ready(state));
        GWI_COUNT_WORK(32 * taken);
        budget.steps -= taken;
        state->task->report->steps += taken;
        state->task->report->expanded += taken;
    } while (!*done && budget.steps && gwi_now_ms() < deadline);
    return GW_OK;
}

// ---- Paths and fields

static uint64_t cost_of(const void *handle, gw_point cell) {
    const search *state = handle;
    return state->seeded ? gwi_cost_of_score(state, gwi_layer_offset(state->layer, cell))
                         : GWI_NO_COST;
}

static GWI_ALWAYS_INLINE uint32_t optimal_directions_by(const search *state, ptrdiff_t at,
                                                        bool fine, bool backward) {
    const gwi_layer *layer = state->layer;
    const gwi_cell *cells = gwi_layer_arrivals(layer, backward);
    uint32_t optimal = 0;
    GWI_UNROLL(8)
    for (int d = 0; d < GWI_DIRECTIONS; d++) {
        const ptrdiff_t offset = (ptrdiff_t)gwi_dy(d) * layer->pitch + gwi_dx(d);
        const ptrdiff_t from = at + (offset & -(ptrdiff_t)gwi_can_move(cells[at], d));
        const uint64_t step = fine ? gwi_any_step_cost(&layer->steps, cells, from, at, d, backward)
                                   : gwi_step_cost(cells[from], cells[at], d, backward);
        optimal |= (uint32_t)(state->scores[from] - step == state->scores[at]) << d;
    }
    return optimal;
}

// A bit for each direction in which a best way back to a source starts.
static uint32_t optimal_directions(const search *state, ptrdiff_t at) {
    const bool backward = state->task->backward;
    return state->layer->steps.weights ? optimal_directions_by(state, at, true, backward)
           : backward                  ? optimal_directions_by(state, at, false, true)
                                       : optimal_directions_by(state, at, false, false);
}

static uint32_t optimal_at(const void *handle, gw_point cell, int heading) {
    (void)heading;
    const search *state = handle;
    return optimal_directions(state, gwi_layer_offset(state->layer, cell));
}

static gw_status route(void *handle, bool waypoints, gwi_route *result) {
    const search *state = handle;
    return gwi_trace_route(state->task, waypoints, cost_of, optimal_at, state, result);
}

static gw_status field(void *handle, const gwi_field_window *window) {
    const search *state = handle;
    const gwi_field_window out = *window;
    const uint64_t limit = GWI_MIN(out.limit, GWI_NO_COST - 1);
    const double unit = state->layer->scale.unit;
    for (int32_t row = 0; row < out.rect.height; row++) {
        GWI_TRY(gwi_check_cancelled(state->task->setup));
        GWI_COUNT_WORK(4 * out.rect.width);
        const ptrdiff_t first =
            gwi_layer_offset(state->layer, (gw_point){out.rect.x, out.rect.y + row});
        for (int32_t x = 0; x < out.rect.width; x++) {
            const size_t to = (size_t)row * out.pitch + (size_t)x;
            const uint64_t cost = gwi_cost_of_score(state, first + x);
            const double real = cost > limit ? INFINITY : (double)(int64_t)cost / unit + out.base;
            if (out.costs)
                out.costs[to] = real;
            if (out.float_costs)
                out.float_costs[to] = (float)real;
            if (!out.directions)
                continue;
            const uint32_t optimal = cost > limit ? 0 : optimal_directions(state, first + x);
            out.directions[to] = optimal ? (uint8_t)gwi_lowest_bit(optimal) : GW_NO_DIRECTION;
        }
    }
    return GW_OK;
}

static gw_status probe(void *state, const gw_point *cells, size_t count, uint64_t *costs) {
    for (size_t i = 0; i < count; i++)
        costs[i] = cost_of(state, cells[i]);
    return GW_OK;
}

static void lower_limit(void *handle, uint64_t limit) {
    search *state = handle;
    state->bound = GWI_MIN(state->bound, limit);
}

static void reached(void *handle, gwi_rects *rects) {
    const search *state = handle;
    if (state->notes_reach)
        *rects = state->reached;
    else
        gwi_rects_add(rects, gwi_layer_rect(state->layer));
}

// ---- Views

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
    const float per_unit = (float)(1 / state->layer->scale.unit);
    for (int32_t y = top; y < GWI_MIN(top + BAND_ROWS, state->layer->height); y++) {
        float *costs = shown->costs + (ptrdiff_t)y * width;
        for (int32_t x = 0; x < width; x++) {
            const uint64_t cost = cost_of(state, (gw_point){x, y});
            costs[x] = cost == GWI_NO_COST ? INFINITY : (float)(int64_t)cost * per_unit;
        }
        memset(shown->marks + (ptrdiff_t)y * width, 0, (size_t)width);
    }
    return GW_OK;
}

static gw_status inspect(void *handle, float *costs, uint8_t *marks) {
    const search *state = handle;
    const size_t bands = (size_t)(state->layer->height + BAND_ROWS - 1) / BAND_ROWS;
    GWI_TRY(gwi_parallel(state->layer->engine, bands, show_band, &(picture){state, costs, marks}));
    if (state->seeded)
        (state->uses_heap ? gwi_heap_mark_frontier : gwi_buckets_mark_frontier)(state, marks);
    return GW_OK;
}

// ---- Its entry

static gwi_price price(const gwi_strategy *strategy, const gwi_workload *workload) {
    (void)strategy;
    const gwi_extent extent = gwi_guess_extent(workload);
    const bool by_heap = workload->layer->steps.weights || workload->layer->link_set;
    const double each = 1 + (by_heap ? 0.1 : 0.045) * extent.cells +
                        0.01 * gwi_cells_written(workload) + 0.004 * (double)workload->targets;
    const double rounds =
        ceil((double)workload->count / (double)workload->layer->engine->options.threads);
    return (gwi_price){.run = each * rounds, .prepared = each * rounds};
}

const gwi_strategy gwi_sequential = {
    .info = {"sequential", "A* on the CPU, with a bucket queue", .builds_fields = true},
    .serves = GWI_EVERY_FEATURE,
    .price = price,
    .begin = begin,
    .advance = advance,
    .inspect = inspect,
    .route = route,
    .field = field,
    .probe = probe,
    .lower_limit = lower_limit,
    .reached = reached,
    .end = end,
    .suits_stack = gwi_suits_small_maps,
    .stack = gwi_solve_small_maps,
};
