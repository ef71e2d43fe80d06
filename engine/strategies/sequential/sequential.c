// `sequential`: the life of a search on one thread, and the paths, fields and views that are read
// from its costs.
#include "a_star.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/platform/clock.h"
#include "engine/search/strategy.h"
#include "engine/search/trace.h"
#include "engine/search/workload.h"
#include "engine/strategies/built_in.h"
#include "small_maps.h"

#include <math.h>

// Each step may touch new pages of a large map's scores, which a caller's budget must allow for.
enum { STEPS_PER_CLOCK_READING = 128, STEPS_PER_READING_IN_A_BUDGET = 32 };
enum { CELLS_AT_ONCE = 256 }; // Of a field's row.
enum { BAND_ROWS = 128 };     // What one thread copies into a view at a time.

// ---- A search's life

static void destroy(gwi_workspace *workspace) {
    gwi_a_star *state = (gwi_a_star *)workspace;
    gwi_free(state->scores);
    gwi_free(state->target_bits);
    gwi_free(state->set_words);
    gwi_free(state->heap.entries);
    gwi_free(state->queue.nodes);
    gwi_free(state);
}

static void end(void *handle) {
    gwi_a_star *state = handle;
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

static gw_status take_scores(gwi_a_star *state, gwi_allocator *allocator) {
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

static gw_status mark_targets(gwi_a_star *state) {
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
    size_t first = SIZE_MAX, last = 0;
    for (size_t i = 0; i < task->target_count; i++) {
        const size_t at = (size_t)gwi_layer_offset(state->layer, task->targets[i]);
        state->target_bits[at / 64] |= (uint64_t)1 << at % 64;
        set[i] = (uint32_t)(at / 64);
        first = GWI_MIN(first, at);
        last = GWI_MAX(last, at);
    }
    state->first_target = first;
    state->target_span = last - GWI_MIN(first, last);
    state->set_words = set;
    state->set_count = task->target_count;
    return GW_OK;
}

// Clears a slice of the scores, and seeds the search once they are all clear.
static gw_status get_ready(gwi_a_star *state) {
    const size_t area = gwi_layer_area(state->layer);
    if (state->cleared < area) {
        const size_t count = GWI_MIN(area - state->cleared, GWI_SLICE_CELLS / 2);
        GWI_COUNT_WORK(2 * count);
        memset(state->scores + state->cleared, 0, count * sizeof *state->scores);
        if ((state->cleared += count) < area)
            return GW_OK;
    }
    state->seeded = true;
    GWI_TRY(mark_targets(state));
    return gwi_seed_a_star(state);
}

static gw_status begin(const gwi_task *task, void **handle) {
    const gwi_setup *setup = task->setup;
    gwi_allocator *allocator = setup->engine->allocator;
    gwi_a_star *state = (gwi_a_star *)gwi_workspace_take(setup->engine, destroy);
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
    // A stepped search shows every cell, so it does not walk. Its path must be the same as if it
    // did, so in a maze both find the canonical one.
    const gw_point end_of_way = task->target_count ? task->targets[0] : task->sources[0];
    const bool maze = gwi_is_maze(
        setup->layer, gwi_corridors_between(setup->layer, task->sources[0], end_of_way));
    state->settle_ties = setup->canonical || task->target_count > 1 || maze;
    state->uses_heap = setup->layer->steps.weights || setup->layer->link_set || task->source_costs;
    state->notes_reach = !task->target_count && setup->limit != GWI_NO_COST;
    state->walks = maze && !setup->stepped && !state->notes_reach;
    state->bare_turns = 0;
    state->skips = state->walks && task->target_count;
    state->uses_heap |= state->walks;
    state->source = gwi_layer_offset(setup->layer, task->sources[0]);
    if (state->walks)
        gwi_ready_corridors(&state->corridors, setup->layer);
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

// Walking is slow on open ground. A search that has left its maze for that starts again without it,
// and finds the same path.
static gw_status stop_walking_in_the_open(gwi_a_star *state, uint64_t taken) {
    enum { MOST_BARE_TURNS = 16 };
    const gw_point source = state->task->sources[0];
    if (!state->skips || state->walked >= taken || ++state->bare_turns != MOST_BARE_TURNS ||
        gwi_is_maze(state->layer, gwi_corridors_between(state->layer, source, source)))
        return GW_OK;
    state->walks = state->skips = state->seeded = false;
    state->uses_heap = state->layer->steps.weights != NULL;
    state->bound = state->task->setup->limit;
    return take_scores(state, state->layer->engine->allocator);
}

static gw_status advance(void *handle, gwi_budget budget, bool *done) {
    gwi_a_star *state = handle;
    const double deadline = gwi_now_ms() + budget.ms;
    const uint64_t at_once =
        state->task->setup->stepped ? STEPS_PER_READING_IN_A_BUDGET : STEPS_PER_CLOCK_READING;
    *done = false;
    do {
        uint64_t taken = 0;
        if (state->seeded)
            GWI_TRY(gwi_expand_a_star(state, GWI_MIN(budget.steps, at_once), &taken, done));
        else
            GWI_TRY(get_ready(state));
        GWI_COUNT_WORK(32 * taken + 4 * state->walked);
        budget.steps -= taken;
        state->task->report->steps += taken;
        state->task->report->expanded += taken + state->walked;
        if (!*done)
            GWI_TRY(stop_walking_in_the_open(state, taken));
        state->walked = 0;
    } while (!*done && budget.steps && gwi_now_ms() < deadline);
    return GW_OK;
}

// ---- Paths and fields

static uint64_t cost_of(const void *handle, gw_point cell) {
    const gwi_a_star *state = handle;
    return state->seeded ? gwi_scored_cost(state, gwi_layer_offset(state->layer, cell))
                         : GWI_NO_COST;
}

static GWI_ALWAYS_INLINE uint32_t optimal_directions_by(const gwi_a_star *state, ptrdiff_t at,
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
    // A forbidden step's cost may round to nothing, which the cell itself would then explain.
    return fine ? optimal & (uint32_t)cells[at] >> 8 : optimal;
}

// A bit for each direction in which a best way back to a source starts.
static uint32_t optimal_directions(const gwi_a_star *state, ptrdiff_t at) {
    const bool backward = state->task->backward;
    return state->layer->steps.weights ? optimal_directions_by(state, at, true, backward)
           : backward                  ? optimal_directions_by(state, at, false, true)
                                       : optimal_directions_by(state, at, false, false);
}

static uint32_t optimal_at(const void *handle, gw_point cell, int heading) {
    (void)heading;
    const gwi_a_star *state = handle;
    return optimal_directions(state, gwi_layer_offset(state->layer, cell));
}

// Whether a best way back to the source starts by that exit, from a cell that has a score.
static GWI_ALWAYS_INLINE bool leads_back(const gwi_a_star *state, ptrdiff_t at, int direction,
                                         bool fine) {
    const uint64_t cost = gwi_scored_cost(state, at);
    gwi_walker walker = {at, 0, 1U << direction, 0};
    do
        gwi_walk(&state->corridors, &walker, fine, true);
    while (gwi_can_walk(&state->corridors, &walker) && !gwi_is_end(state, walker.at) &&
           walker.cost < cost);
    return walker.cost <= cost && (walker.exits || gwi_is_end(state, walker.at)) &&
           gwi_scored_cost(state, walker.at) == cost - walker.cost;
}

// A trace never turns back. So it has no choice in a corridor, and at a junction the last exit
// needs no test if all the others have failed.
static inline uint32_t optimal_in_maze(const void *handle, gw_point cell, int heading) {
    const gwi_a_star *state = handle;
    const ptrdiff_t at = gwi_layer_offset(state->layer, cell);
    uint32_t exits = state->layer->cells[at] >> 8;
    exits &= gwi_is_target(state, at) ? exits : ~(1U << (heading ^ 4));
    GWI_ASSERT(exits != 0);
    gwi_prefetch_rows(state->layer, at);
    uint32_t optimal = 0;
    for (; optimal ? exits : exits & (exits - 1); exits &= exits - 1) {
        const int direction = gwi_lowest_bit(exits);
        if (state->layer->steps.weights ? leads_back(state, at, direction, true)
                                        : leads_back(state, at, direction, false))
            optimal |= 1U << direction;
    }
    return optimal | exits;
}

GWI_FLATTEN static gw_status route(void *handle, bool waypoints, gwi_route *result) {
    const gwi_a_star *state = handle;
    if (state->skips)
        return gwi_trace_route(state->task, waypoints, cost_of, optimal_in_maze, state, result);
    return gwi_trace_route(state->task, waypoints, cost_of, optimal_at, state, result);
}

// The first direction in which a best way back to a source starts, from a cell that has a cost.
static inline uint8_t field_direction(const gwi_a_star *state, ptrdiff_t at) {
    const gwi_layer *layer = state->layer;
    const uint32_t moves = layer->cells[at] >> 8, others = moves & (moves - 1);
    if (!state->walks || !moves || (others & (others - 1))) {
        const uint32_t optimal = optimal_directions(state, at);
        return optimal ? (uint8_t)gwi_lowest_bit(optimal) : GW_NO_DIRECTION;
    }
    uint32_t direction = GW_NO_DIRECTION;
    GWI_UNROLL(2)
    for (int i = 0; i < 2; i++) {
        const uint32_t d = (uint32_t)(i ? gwi_lowest_bit(moves) : gwi_highest_bit(moves));
        const ptrdiff_t from = at + state->corridors.steps[1 << d].offset;
        const uint64_t step =
            gwi_any_step_cost(&layer->steps, layer->cells, from, at, (int)d, state->task->backward);
        direction ^= (direction ^ d) & (0U - (state->scores[from] - step == state->scores[at]));
    }
    return (uint8_t)direction;
}

// Writes up to CELLS_AT_ONCE cells of a row. No branch can predict which have costs, so it lists
// those first, and writes them over the rest.
static void write_cells(const gwi_a_star *state, const gwi_field_window *out, ptrdiff_t first,
                        size_t to, uint32_t count) {
    const uint64_t limit = GWI_MIN(out->limit, state->range - 1), top = state->top;
    const uint64_t *scores = state->scores + first;
    const double unit = state->layer->scale.unit, base = out->base;
    uint16_t costed[CELLS_AT_ONCE] = {0};
    uint32_t costed_count = 0;
    for (uint32_t x = 0; x < count; x++) {
        costed[costed_count] = (uint16_t)x;
        costed_count += top - scores[x] <= limit;
    }
    for (uint32_t x = 0; out->costs && x < count; x++)
        out->costs[to + x] = INFINITY;
    for (uint32_t x = 0; out->float_costs && x < count; x++)
        out->float_costs[to + x] = INFINITY;
    for (uint32_t i = 0; i < costed_count; i++) {
        const double cost = (double)(int64_t)(top - scores[costed[i]]) / unit + base;
        if (out->costs)
            out->costs[to + costed[i]] = cost;
        if (out->float_costs)
            out->float_costs[to + costed[i]] = (float)cost;
    }
    if (!out->directions)
        return;
    memset(out->directions + to, out->choices ? 0 : GW_NO_DIRECTION, count);
    for (uint32_t i = 0; i < costed_count; i++)
        out->directions[to + costed[i]] =
            out->choices ? (uint8_t)optimal_directions(state, first + costed[i])
                         : field_direction(state, first + costed[i]);
}

static gw_status field(void *handle, const gwi_field_window *window) {
    const gwi_a_star *state = handle;
    const gw_rect rect = window->rect;
    GWI_ASSERT(!state->skips);
    for (int32_t row = 0; row < rect.height; row++) {
        GWI_TRY(gwi_check_cancelled(state->task->setup));
        GWI_COUNT_WORK(4 * rect.width);
        for (int32_t x = 0; x < rect.width; x += CELLS_AT_ONCE)
            write_cells(state, window,
                        gwi_layer_offset(state->layer, (gw_point){rect.x + x, rect.y + row}),
                        (size_t)row * window->pitch + (size_t)x,
                        (uint32_t)GWI_MIN(rect.width - x, CELLS_AT_ONCE));
    }
    return GW_OK;
}

static gw_status probe(void *state, const gw_point *cells, size_t count, uint64_t *costs) {
    for (size_t i = 0; i < count; i++)
        costs[i] = cost_of(state, cells[i]);
    return GW_OK;
}

static void lower_limit(void *handle, uint64_t limit) {
    gwi_a_star *state = handle;
    state->bound = GWI_MIN(state->bound, limit);
}

static void reached(void *handle, gwi_rects *rects) {
    const gwi_a_star *state = handle;
    if (state->notes_reach)
        *rects = state->reached;
    else
        gwi_rects_add(rects, gwi_layer_rect(state->layer));
}

// ---- Views

typedef struct picture {
    const gwi_a_star *state;
    float *costs;
    uint8_t *marks;
} picture;

// A viewer calls this for every frame, also where the library is built for size.
static GWI_FLATTEN gw_status show_band(void *context, size_t band, size_t worker) {
    (void)worker;
    const picture *shown = context;
    const gwi_a_star *state = shown->state;
    const int32_t width = state->layer->width;
    const int32_t top = (int32_t)band * BAND_ROWS;
    const float per_unit = (float)(1 / state->layer->scale.unit);
    for (int32_t y = top; y < GWI_MIN(top + BAND_ROWS, state->layer->height); y++) {
        float *costs = shown->costs + (ptrdiff_t)y * width;
        const ptrdiff_t row = gwi_layer_offset(state->layer, (gw_point){0, y});
        for (int32_t x = 0; x < width; x++) {
            const uint64_t cost = state->seeded ? gwi_scored_cost(state, row + x) : GWI_NO_COST;
            costs[x] = cost == GWI_NO_COST ? INFINITY : (float)(int64_t)cost * per_unit;
        }
        memset(shown->marks + (ptrdiff_t)y * width, 0, (size_t)width);
    }
    return GW_OK;
}

static gw_status inspect(void *handle, float *costs, uint8_t *marks) {
    const gwi_a_star *state = handle;
    const size_t bands = (size_t)(state->layer->height + BAND_ROWS - 1) / BAND_ROWS;
    GWI_TRY(gwi_parallel(state->layer->engine, bands, show_band, &(picture){state, costs, marks}));
    if (state->seeded)
        gwi_mark_a_star(state, marks);
    return GW_OK;
}

// ---- Its entry

// WebAssembly is slower than the processor's own code. The sweeps' prices have that by their
// vectors.
#ifdef __EMSCRIPTEN__
static const double SLOWDOWN = 2;
#else
static const double SLOWDOWN = 1;
#endif

static gwi_price price(const gwi_strategy *strategy, const gwi_workload *workload) {
    (void)strategy;
    const gwi_extent extent = gwi_guess_extent(workload);
    const gwi_layer *layer = workload->layer;
    const double cell = gwi_is_maze(layer, gwi_corridors_of(workload)) ? 0.012
                        : layer->steps.each                            ? 0.3
                        : layer->steps.weights || layer->link_set      ? 0.1
                                                                       : 0.045;
    const double each = 1 + SLOWDOWN * cell * extent.cells + 0.006 * gwi_cells_written(workload) +
                        0.004 * (double)workload->targets;
    const double rounds =
        ceil((double)workload->count / (double)workload->layer->engine->options.threads);
    return (gwi_price){.run = each * rounds, .prepared = each * rounds};
}

const gwi_strategy gwi_sequential = {
    .info = {"sequential", "A* on the CPU, with a bucket queue", .builds_fields = true},
    .serves = GWI_EVERY_FEATURE & ~GWI_ANY_ANGLE,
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
