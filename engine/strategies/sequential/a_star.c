#include "a_star.h"

#include "engine/core/status.h"

// How many items the queue should have room for. Moving millions to a larger block would take
// longer than a step's budget, so a stepped search's queue grows for the last time while it is
// small.
static inline size_t queue_room(const gwi_a_star *state, size_t needed) {
    return needed > GWI_SLICE_CELLS / 4 && state->task->setup->stepped
               ? GWI_MAX(needed, gwi_layer_area(state->layer))
               : needed;
}

static inline void note_reached(gwi_a_star *state, gw_point cell) {
    const gw_point corner = {cell.x & -GWI_SMALL_TILE, cell.y & -GWI_SMALL_TILE};
    gwi_position *noted =
        &state->noted[corner.x / GWI_SMALL_TILE % 4 + corner.y / GWI_SMALL_TILE % 4 * 4];
    if (*noted == gwi_position_of(corner))
        return;
    *noted = gwi_position_of(corner);
    gwi_rects_add(&state->reached, gwi_rect_grow(gwi_rect_at(corner), 0, GWI_SMALL_TILE - 1,
                                                 gwi_layer_rect(state->layer)));
}

// Whether a cell that is being expanded is a target, which then bounds the search.
static inline bool meets_target(gwi_a_star *state, gw_point cell, uint64_t cost) {
    if (!gwi_is_target(state, gwi_layer_offset(state->layer, cell)))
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

static gw_status seed_buckets(gwi_a_star *state) {
    const gwi_task *task = state->task;
    const gwi_layer *layer = state->layer;
    for (int d = 0; d < GWI_DIRECTIONS; d++)
        state->moves[d] = (gwi_move){gwi_layer_offset(layer, gwi_step((gw_point){0, 0}, d)),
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

static inline void prefetch_round(const gwi_a_star *state, gw_point cell) {
    for (int32_t y = cell.y - 1; y <= cell.y + 1; y++) {
        const ptrdiff_t at = gwi_layer_offset(state->layer, (gw_point){cell.x, y});
        gwi_prefetch(&state->scores[at]);
        gwi_prefetch(&state->layer->cells[at]);
    }
}

// Expands up to `steps` cells, and returns how many. It is inlined for each way of searching, and
// works on copies that no store to the scores can alias.
static GWI_ALWAYS_INLINE uint64_t take_steps(gwi_a_star *state, uint64_t steps, bool flood,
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
            const gwi_move *step = &state->moves[gwi_lowest_bit(gains)];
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

static gw_status expand_by_buckets(gwi_a_star *state, uint64_t steps, uint64_t *taken, bool *done) {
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

static void mark_buckets(const gwi_a_star *state, uint8_t *marks) {
    const gwi_bucket_queue *queue = &state->queue;
    for (uint64_t key = queue->lowest; queue->count && key <= queue->lowest + queue->mask; key++)
        for (uint32_t node = gwi_bucket_head(queue, key); node; node = queue->nodes[node].next) {
            const gw_point cell = gwi_point_of(queue->nodes[node].item);
            const uint32_t h = gwi_estimate(&state->heuristic, cell.x, cell.y);
            if ((gwi_scored_cost(state, gwi_layer_offset(state->layer, cell)) + h) / BUCKET_WIDTH ==
                key)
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

// A new item goes above those with the same f, which takes A* straight across open ground.
static gw_status offer_to_heap(gwi_a_star *state, gw_point cell, uint64_t cost, uint32_t tag) {
    const ptrdiff_t index = gwi_layer_offset(state->layer, cell);
    // A junction's score is seldom in the cache. So it is only asked for now, and read when the
    // junction leaves the heap.
    if (state->skips)
        gwi_prefetch(&state->scores[index]);
    else if (cost >= gwi_scored_cost(state, index))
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
static uint64_t cost_if_current(const gwi_a_star *state, gwi_keyed item) {
    const gw_point cell = cell_of_item(item.item);
    const ptrdiff_t at = gwi_layer_offset(state->layer, cell);
    const uint64_t cost = item.key - gwi_estimate(&state->heuristic, cell.x, cell.y);
    const uint64_t known = gwi_scored_cost(state, at);
    return (state->skips ? cost < known : cost == known) ? cost : GWI_NO_COST;
}

static gw_status expand(gwi_a_star *state, gw_point cell, uint64_t cost) {
    const gwi_layer *layer = state->layer;
    const bool backward = state->task->backward;
    const gwi_cell own = gwi_layer_departures(layer, backward)[gwi_layer_offset(layer, cell)];
    for (uint32_t moves = own >> 8; moves; moves &= moves - 1) {
        const int direction = gwi_lowest_bit(moves);
        const gw_point to = gwi_step(cell, direction);
        if (gwi_scored_cost(state, gwi_layer_offset(layer, to)) > cost)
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
static GWI_ALWAYS_INLINE gw_status walk_from(gwi_a_star *state, gwi_walker origin, bool flood,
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
                stopped = gwi_is_end(state, walker.at);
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

static gw_status expand_junction(gwi_a_star *state, uint32_t item, uint64_t cost) {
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

static gw_status expand_by_heap(gwi_a_star *state, uint64_t steps, uint64_t *taken, bool *done) {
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

static void mark_heap(const gwi_a_star *state, uint8_t *marks) {
    for (size_t i = 0; i < state->heap.count; i++) {
        const gw_point cell = cell_of_item(state->heap.entries[i].item);
        if (cost_if_current(state, state->heap.entries[i]) != GWI_NO_COST)
            marks[(ptrdiff_t)cell.y * state->layer->width + cell.x] = GW_MARK_FRONTIER;
    }
}

// ---- Either way

gw_status gwi_seed_a_star(gwi_a_star *state) {
    const gwi_task *task = state->task;
    GWI_ASSERT(task->source_count > 0 && state->cleared >= gwi_layer_area(state->layer));
    state->heap.count = 0;
    if (!state->uses_heap)
        return seed_buckets(state);
    for (size_t i = 0; i < task->source_count; i++)
        GWI_TRY(offer_to_heap(state, task->sources[i],
                              task->source_costs ? task->source_costs[i] : 0, NO_HEADING));
    return GW_OK;
}

gw_status gwi_expand_a_star(gwi_a_star *state, uint64_t steps, uint64_t *taken, bool *done) {
    GWI_ASSERT(state->seeded && steps > 0);
    return (state->uses_heap ? expand_by_heap : expand_by_buckets)(state, steps, taken, done);
}

void gwi_mark_a_star(const gwi_a_star *state, uint8_t *marks) {
    GWI_ASSERT(state->seeded && !state->walks);
    (state->uses_heap ? mark_heap : mark_buckets)(state, marks);
}
