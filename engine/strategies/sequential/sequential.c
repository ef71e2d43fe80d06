// `sequential`: A* on one thread (Hart, Nilsson and Raphael, 1968).
#include "bucket_queue.h"
#include "corridors.h"
#include "engine/core/engine_state.h"
#include "engine/core/min_heap.h"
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

typedef struct move {
    ptrdiff_t offset;
    uint32_t position_step; // What it adds to a gwi_position.
    uint32_t length;
} move;

// A cell's score is the search's `top` less the cell's cost. Each search has a top that is higher
// than the last one's by more than any of its costs, so old scores read as unreached.
typedef struct search {
    gwi_workspace workspace;
    uint64_t *scores;
    size_t cleared; // The scores before this one are no higher than the last top.
    uint64_t top, range;
    uint64_t *target_bits; // One for each cell.
    uint32_t *set_words;   // Those of `target_bits` that the last search set, by their index.
    size_t set_count;
    size_t first_target,
        target_span; // Bounds on their indexes, which spare most looks at the bits.

    const gwi_task *task;
    const gwi_layer *layer;
    gwi_heuristic heuristic;
    uint64_t bound; // No cell whose f is above this matters.
    bool seeded, settle_ties;
    // A flood that may be bounded notes where it has been. Each of `noted` is a small tile's
    // corner.
    bool notes_reach;
    gwi_rects reached;
    gwi_position noted[16];

    // Buckets need keys that lie close together, which only a plain layer with no links gives.
    bool uses_heap;
    gwi_min_heap heap; // Of positions, by their f.
    move moves[GWI_DIRECTIONS];
    gwi_bucket_queue queue;
    gwi_bucket_ring ring;

    // In a maze the heap holds junctions, and walkers pass between them.
    bool walks;
    bool skips; // Only the cells where walkers stop get scores.
    ptrdiff_t source;
    uint64_t walked; // Cells, since they were last reported.
    gwi_corridors corridors;
} search;

static inline uint64_t cost_at(const search *state, ptrdiff_t at) {
    const uint64_t cost = state->top - state->scores[at];
    return cost < state->range ? cost : GWI_NO_COST;
}

// How many items the queue should have room for. Moving millions to a larger block would take
// longer than a step's budget, so a stepped search's queue grows for the last time while it is
// small.
static inline size_t queue_room(const search *state, size_t needed) {
    return needed > GWI_SLICE_CELLS / 4 && state->task->setup->stepped
               ? GWI_MAX(needed, gwi_layer_area(state->layer))
               : needed;
}

static inline void note_reached(search *state, gw_point cell) {
    const gw_point corner = {cell.x & -GWI_SMALL_TILE, cell.y & -GWI_SMALL_TILE};
    gwi_position *noted =
        &state->noted[corner.x / GWI_SMALL_TILE % 4 + corner.y / GWI_SMALL_TILE % 4 * 4];
    if (*noted == gwi_position_of(corner))
        return;
    *noted = gwi_position_of(corner);
    gwi_rects_add(&state->reached, gwi_rect_grow(gwi_rect_at(corner), 0, GWI_SMALL_TILE - 1,
                                                 gwi_layer_rect(state->layer)));
}

static inline bool is_target(const search *state, ptrdiff_t index) {
    const size_t at = (size_t)index;
    return at - state->first_target <= state->target_span &&
           (state->target_bits[at / 64] >> at % 64 & 1);
}

// Whether a cell that is being expanded is a target, which then bounds the search.
static inline bool meets_target(search *state, gw_point cell, uint64_t cost) {
    if (!is_target(state, gwi_layer_offset(state->layer, cell)))
        return false;
    state->bound = state->settle_ties || cost == 0 ? cost : cost - 1;
    return true;
}

// ---- A* with a bucket queue, for plain layers with no links

// Cells whose f differ by less than a sixth of a step share a bucket. Fuller buckets make the queue
// quicker, and seldom make a cell be expanded twice. The search ends only with the bound's bucket.
enum { BUCKET_WIDTH = 64 };
_Static_assert(2 * GWI_DEAREST_STEP / BUCKET_WIDTH + 1 < GWI_LARGEST_RING,
               "a step may add its cost to both g and h");

static gw_status seed_buckets(search *state) {
    const gwi_task *task = state->task;
    const gwi_layer *layer = state->layer;
    for (int d = 0; d < GWI_DIRECTIONS; d++)
        state->moves[d] = (move){gwi_layer_offset(layer, gwi_step((gw_point){0, 0}, d)),
                                 gwi_position_step(0, d, 1), gwi_step_length(d)};
    const gw_point first = task->sources[0];
    const uint64_t key = gwi_estimate(&state->heuristic, first.x, first.y) / BUCKET_WIDTH;
    gwi_bucket_reset(&state->queue, key,
                     (layer->heaviest + layer->lightest) * GWI_DIAGONAL / BUCKET_WIDTH + 1);
    if (!gwi_bucket_reserve(&state->queue, gwi_allocator_of(state), task->source_count, 0))
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; i < task->source_count; i++) {
        state->scores[gwi_layer_offset(layer, task->sources[i])] = state->top;
        gwi_bucket_push(&state->queue, key, gwi_position_of(task->sources[i]));
    }
    return GW_OK;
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
        const ptrdiff_t at = gwi_layer_offset(state->layer, (gw_point){cell.x, y});
        gwi_prefetch(&state->scores[at]);
        gwi_prefetch(&state->layer->cells[at]);
    }
}

// Expands up to `steps` cells, and returns how many. It is inlined for each way of searching, and
// works on copies that no store to the scores can alias.
static GWI_ALWAYS_INLINE uint64_t take_steps(search *state, uint64_t steps, bool flood,
                                             bool backward) {
    gwi_bucket_queue queue = state->queue;
    gwi_heuristic heuristic = flood ? (gwi_heuristic){0} : state->heuristic;
    heuristic.cap = UINT32_MAX; // As a constant, it costs nothing.
    const ptrdiff_t pitch = state->layer->pitch;
    const uint32_t inner_rows = (uint32_t)GWI_MAX(state->layer->height - 4, 0);
    const uint64_t top = state->top;
    const gwi_cell *departures = gwi_layer_departures(state->layer, backward);
    uint64_t left = steps;
    while (left && queue.count && gwi_bucket_lowest(&queue) <= state->bound / BUCKET_WIDTH) {
        const uint32_t item = gwi_bucket_pop(&queue);
        prefetch_round(state, gwi_point_of(gwi_bucket_peek(&queue)));
        const gw_point cell = gwi_point_of(item);
        const gwi_cell *cells = departures + cell.y * pitch + cell.x;
        uint64_t *scores = state->scores + cell.y * pitch + cell.x;
        const uint64_t score = *scores;
        const uint32_t h = gwi_estimate(&heuristic, cell.x, cell.y);
        const uint64_t own_f = top - score + h;
        // It may have gained since it was queued, or have been overtaken by a target.
        if (own_f / BUCKET_WIDTH != queue.lowest || own_f > state->bound)
            continue;
        left--;
        if (!flood && h == 0 && meets_target(state, cell, own_f))
            continue;
        if (flood && state->notes_reach)
            note_reached(state, cell);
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

static gw_status expand_by_buckets(search *state, uint64_t steps, uint64_t *taken, bool *done) {
    const gwi_task *task = state->task;
    gwi_bucket_queue *queue = &state->queue;
    if (!gwi_bucket_reserve(queue, gwi_allocator_of(state), GWI_DIRECTIONS * (size_t)steps,
                            queue_room(state, queue->count)))
        return GW_OUT_OF_MEMORY;
    *taken = task->target_count ? take_steps(state, steps, false, false)
             : task->backward   ? take_steps(state, steps, true, true)
                                : take_steps(state, steps, true, false);
    *done = !queue->count || gwi_bucket_lowest(queue) > state->bound / BUCKET_WIDTH;
    return GW_OK;
}

static void mark_buckets(const search *state, uint8_t *marks) {
    const gwi_bucket_queue *queue = &state->queue;
    for (uint64_t key = queue->lowest; queue->count && key <= queue->lowest + queue->mask; key++)
        for (uint32_t node = gwi_bucket_head(queue, key); node; node = queue->nodes[node].next) {
            const gw_point cell = gwi_point_of(queue->nodes[node].item);
            const uint32_t h = gwi_estimate(&state->heuristic, cell.x, cell.y);
            if ((cost_at(state, gwi_layer_offset(state->layer, cell)) + h) / BUCKET_WIDTH == key)
                marks[(ptrdiff_t)cell.y * state->layer->width + cell.x] = GW_MARK_FRONTIER;
        }
}

// ---- A* with a binary heap, for mazes, fine layers, links and starting costs

// The heap's item is a position. If a walker brought it, the bits that no position uses say so, and
// hold the walker's heading.
enum { NO_HEADING = 0, WALKED = 8 };
_Static_assert(GW_MAX_SIDE <= 1 << 14, "a position has four spare bits");

static inline uint32_t item_of(gw_point cell, uint32_t tag) {
    return gwi_position_of(cell) | (tag & 3) << 14 | tag >> 2 << 30;
}

static inline gw_point cell_of_item(uint32_t item) {
    return gwi_point_of(item & 0x3FFF3FFF);
}

// A bit for each direction in which it is worth going on.
static inline uint32_t onward_of_item(uint32_t item) {
    const uint32_t tag = (item >> 14 & 3) | item >> 30 << 2;
    return ~((tag / WALKED) << (tag % WALKED ^ 4));
}

static inline bool is_end(const search *state, ptrdiff_t at) {
    return at == state->source || is_target(state, at);
}

// A new item goes above those with the same f, which takes A* straight across open ground.
static gw_status offer_to_heap(search *state, gw_point cell, uint64_t cost, uint32_t tag) {
    const ptrdiff_t index = gwi_layer_offset(state->layer, cell);
    // A junction's score is seldom in the cache. So it is only asked for now, and read when the
    // junction leaves the heap.
    if (state->skips)
        gwi_prefetch(&state->scores[index]);
    else if (cost >= cost_at(state, index))
        return GW_OK;
    const uint64_t f = cost + gwi_estimate(&state->heuristic, cell.x, cell.y);
    if (f > state->bound)
        return GW_OK;
    if (cost >= state->range)
        return gwi_fail_too_dear();
    GWI_TRY(gwi_min_heap_reserve(&state->heap, gwi_allocator_of(state),
                                 queue_room(state, state->heap.count + 1)));
    if (!state->skips)
        state->scores[index] = state->top - cost;
    gwi_min_heap_push(&state->heap, (gwi_keyed){f, item_of(cell, tag)}, GWI_AHEAD_OF_TIES);
    return GW_OK;
}

// Its cost, or GWI_NO_COST if the cell has been reached more cheaply.
static uint64_t cost_if_current(const search *state, gwi_keyed item) {
    const gw_point cell = cell_of_item(item.item);
    const ptrdiff_t at = gwi_layer_offset(state->layer, cell);
    const uint64_t cost = item.key - gwi_estimate(&state->heuristic, cell.x, cell.y);
    const uint64_t known = cost_at(state, at);
    return (state->skips ? cost < known : cost == known) ? cost : GWI_NO_COST;
}

static gw_status expand(search *state, gw_point cell, uint64_t cost) {
    const gwi_layer *layer = state->layer;
    const bool backward = state->task->backward;
    const gwi_cell own = gwi_layer_departures(layer, backward)[gwi_layer_offset(layer, cell)];
    for (uint32_t moves = own >> 8; moves; moves &= moves - 1) {
        const int direction = gwi_lowest_bit(moves);
        const gw_point to = gwi_step(cell, direction);
        if (cost_at(state, gwi_layer_offset(layer, to)) > cost)
            GWI_TRY(offer_to_heap(
                state, to, cost + gwi_cost_from(layer, to, direction ^ 4, backward), NO_HEADING));
    }
    if (!layer->link_set)
        return GW_OK;
    const gwi_link_range range = gwi_links_at(gwi_layer_links(layer), backward, cell);
    for (const gwi_link *link = range.first; link < range.end; link++)
        GWI_TRY(offer_to_heap(state, gwi_point_of(link->there), cost + link->cost, NO_HEADING));
    return GW_OK;
}

// A walker that has gone this far waits in the heap, in case another way is more promising.
enum { LONGEST_WALK = 128 };

// Sends a walker through each exit, and queues the cells where they stop. In a flood they score
// the cells that they pass.
static GWI_ALWAYS_INLINE gw_status walk_from(search *state, gwi_walker origin, bool flood,
                                             bool fine, bool backward) {
    const gwi_corridors *corridors = &state->corridors;
    const uint32_t pitch = (uint32_t)state->layer->pitch;
    for (uint32_t exits = origin.exits; exits; exits &= exits - 1) {
        gwi_walker walker = {origin.at, origin.cost, exits & (0 - exits), 0};
        uint32_t cells = 1;
        bool stopped = false;
        for (;; cells++) {
            gwi_walk(corridors, &walker, fine, backward);
            if (flood)
                stopped =
                    walker.cost >= GWI_MIN(state->top - state->scores[walker.at], state->range);
            else
                stopped = is_end(state, walker.at);
            if (stopped || !gwi_can_walk(corridors, &walker) || cells == LONGEST_WALK)
                break;
            if (!flood)
                continue;
            state->scores[walker.at] = state->top - walker.cost;
            gwi_prefetch(state->scores + walker.at - GWI_ROWS_AHEAD / 2 * (ptrdiff_t)pitch);
            gwi_prefetch(state->scores + walker.at + GWI_ROWS_AHEAD / 2 * (ptrdiff_t)pitch);
        }
        state->walked += cells - 1;
        const uint32_t at = (uint32_t)walker.at;
        if (walker.exits || stopped)
            GWI_TRY(offer_to_heap(state, (gw_point){(int32_t)(at % pitch), (int32_t)(at / pitch)},
                                  walker.cost, WALKED | (uint32_t)walker.heading));
        else if (flood)
            state->scores[at] = state->top - walker.cost;
    }
    return GW_OK;
}

static gw_status expand_junction(search *state, uint32_t item, uint64_t cost) {
    const ptrdiff_t at = gwi_layer_offset(state->layer, cell_of_item(item));
    const gwi_walker origin = {at, cost,
                               (uint32_t)(state->layer->cells[at] >> 8) & onward_of_item(item), 0};
    const bool backward = state->task->backward;
    if (state->layer->steps.weights)
        return walk_from(state, origin, !state->skips, true, backward);
    return state->skips ? walk_from(state, origin, false, false, false)
           : backward   ? walk_from(state, origin, true, false, true)
                        : walk_from(state, origin, true, false, false);
}

static gw_status expand_by_heap(search *state, uint64_t steps, uint64_t *taken, bool *done) {
    for (*taken = 0; !(*done = !state->heap.count || state->heap.entries->key > state->bound) &&
                     *taken < steps;) {
        const gwi_keyed item = gwi_min_heap_pop(&state->heap);
        const gw_point cell = cell_of_item(item.item);
        const uint64_t cost = cost_if_current(state, item);
        if (cost == GWI_NO_COST)
            continue;
        ++*taken;
        if (state->skips)
            state->scores[gwi_layer_offset(state->layer, cell)] = state->top - cost;
        if (state->notes_reach)
            note_reached(state, cell);
        if (item.key != cost || !meets_target(state, cell, cost))
            GWI_TRY(state->walks ? expand_junction(state, item.item, cost)
                                 : expand(state, cell, cost));
    }
    return GW_OK;
}

static void mark_heap(const search *state, uint8_t *marks) {
    for (size_t i = 0; i < state->heap.count; i++) {
        const gw_point cell = cell_of_item(state->heap.entries[i].item);
        if (cost_if_current(state, state->heap.entries[i]) != GWI_NO_COST)
            marks[(ptrdiff_t)cell.y * state->layer->width + cell.x] = GW_MARK_FRONTIER;
    }
}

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
        return seed_buckets(state);
    for (size_t i = 0; i < task->source_count; i++)
        GWI_TRY(offer_to_heap(state, task->sources[i],
                              task->source_costs ? task->source_costs[i] : 0, NO_HEADING));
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
    // A stepped search shows every cell, so it does not walk. Its path must be the same as if it
    // did, so in a maze both find the canonical one.
    const bool maze = gwi_is_maze(setup->layer);
    state->settle_ties = setup->canonical || task->target_count > 1 || maze;
    state->uses_heap = setup->layer->steps.weights || setup->layer->link_set || task->source_costs;
    state->notes_reach = !task->target_count && setup->limit != GWI_NO_COST;
    state->walks = maze && !setup->stepped && !state->notes_reach;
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

static gw_status advance(void *handle, gwi_budget budget, bool *done) {
    search *state = handle;
    const double deadline = gwi_now_ms() + budget.ms;
    const uint64_t at_once =
        state->task->setup->stepped ? STEPS_PER_READING_IN_A_BUDGET : STEPS_PER_CLOCK_READING;
    *done = false;
    do {
        uint64_t taken = 0;
        if (state->seeded)
            GWI_TRY((state->uses_heap ? expand_by_heap : expand_by_buckets)(
                state, GWI_MIN(budget.steps, at_once), &taken, done));
        else
            GWI_TRY(get_ready(state));
        GWI_COUNT_WORK(32 * taken + 4 * state->walked);
        budget.steps -= taken;
        state->task->report->steps += taken;
        state->task->report->expanded += taken + state->walked;
        state->walked = 0;
    } while (!*done && budget.steps && gwi_now_ms() < deadline);
    return GW_OK;
}

// ---- Paths and fields

static uint64_t cost_of(const void *handle, gw_point cell) {
    const search *state = handle;
    return state->seeded ? cost_at(state, gwi_layer_offset(state->layer, cell)) : GWI_NO_COST;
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
    // A forbidden step's cost may round to nothing, which the cell itself would then explain.
    return fine ? optimal & (uint32_t)cells[at] >> 8 : optimal;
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

// Whether a best way back to the source starts by that exit, from a cell that has a score.
static GWI_ALWAYS_INLINE bool leads_back(const search *state, ptrdiff_t at, int direction,
                                         bool fine) {
    const uint64_t cost = cost_at(state, at);
    gwi_walker walker = {at, 0, 1U << direction, 0};
    do
        gwi_walk(&state->corridors, &walker, fine, true);
    while (gwi_can_walk(&state->corridors, &walker) && !is_end(state, walker.at) &&
           walker.cost < cost);
    return walker.cost <= cost && (walker.exits || is_end(state, walker.at)) &&
           cost_at(state, walker.at) == cost - walker.cost;
}

// A trace never turns back. So it has no choice in a corridor, and at a junction the last exit
// needs no test if all the others have failed.
static inline uint32_t optimal_in_maze(const void *handle, gw_point cell, int heading) {
    const search *state = handle;
    const ptrdiff_t at = gwi_layer_offset(state->layer, cell);
    uint32_t exits = state->layer->cells[at] >> 8;
    exits &= is_target(state, at) ? exits : ~(1U << (heading ^ 4));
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
    const search *state = handle;
    if (state->skips)
        return gwi_trace_route(state->task, waypoints, cost_of, optimal_in_maze, state, result);
    return gwi_trace_route(state->task, waypoints, cost_of, optimal_at, state, result);
}

// The first direction in which a best way back to a source starts, from a cell that has a cost.
static inline uint8_t field_direction(const search *state, ptrdiff_t at) {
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
static void write_cells(const search *state, const gwi_field_window *out, ptrdiff_t first,
                        size_t to, uint32_t count) {
    const uint64_t limit = GWI_MIN(out->limit, state->range - 1), top = state->top;
    const uint64_t *scores = state->scores + first;
    const double unit = state->layer->scale.unit, base = out->base;
    uint16_t costed[CELLS_AT_ONCE];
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
    memset(out->directions + to, GW_NO_DIRECTION, count);
    for (uint32_t i = 0; i < costed_count; i++)
        out->directions[to + costed[i]] = field_direction(state, first + costed[i]);
}

static gw_status field(void *handle, const gwi_field_window *window) {
    const search *state = handle;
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
        (state->uses_heap ? mark_heap : mark_buckets)(state, marks);
    return GW_OK;
}

// ---- Its entry

static gwi_price price(const gwi_strategy *strategy, const gwi_workload *workload) {
    (void)strategy;
    const gwi_extent extent = gwi_guess_extent(workload);
    const gwi_layer *layer = workload->layer;
    const double cell = gwi_is_maze(layer)                        ? 0.012
                        : layer->steps.weights || layer->link_set ? 0.1
                                                                  : 0.045;
    const double each = 1 + cell * extent.cells + 0.006 * gwi_cells_written(workload) +
                        0.004 * (double)workload->targets;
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
