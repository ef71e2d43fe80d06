#include "by_buckets.h"

// Cells whose f differ by less than a sixth of a step share a bucket. Fuller buckets make the queue
// quicker, and seldom make a cell be expanded twice. The search ends only with the bound's bucket.
enum { BUCKET_WIDTH = 64 };
_Static_assert(2 * GWI_DEAREST_STEP / BUCKET_WIDTH + 1 < GWI_LARGEST_RING,
               "a step may add its cost to both g and h");

gw_status gwi_buckets_seed(gwi_sequential_search *state) {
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

static inline void prefetch_round(const gwi_sequential_search *state, gw_point cell) {
    for (int32_t y = cell.y - 1; y <= cell.y + 1; y++) {
        const ptrdiff_t at = gwi_layer_offset(state->layer, (gw_point){cell.x, y});
        gwi_prefetch(&state->scores[at]);
        gwi_prefetch(&state->layer->cells[at]);
    }
}

// Expands up to `steps` cells, and returns how many. It is inlined for each way of searching, and
// works on copies that no store to the scores can alias.
static GWI_ALWAYS_INLINE uint64_t take_steps(gwi_sequential_search *state, uint64_t steps,
                                             bool flood, bool backward) {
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
        if (!flood && h == 0 && gwi_meets_target(state, cell, own_f))
            continue;
        if (flood && state->notes_reach)
            gwi_note_reached(state, cell);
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

gw_status gwi_buckets_expand(gwi_sequential_search *state, uint64_t steps, uint64_t *taken,
                             bool *done) {
    const gwi_task *task = state->task;
    gwi_bucket_queue *queue = &state->queue;
    if (!gwi_bucket_reserve(queue, gwi_allocator_of(state), GWI_DIRECTIONS * (size_t)steps,
                            gwi_queue_room(state, queue->count)))
        return GW_OUT_OF_MEMORY;
    *taken = task->target_count ? take_steps(state, steps, false, false)
             : task->backward   ? take_steps(state, steps, true, true)
                                : take_steps(state, steps, true, false);
    *done = !queue->count || gwi_bucket_lowest(queue) > state->bound / BUCKET_WIDTH;
    return GW_OK;
}

void gwi_buckets_mark_frontier(const gwi_sequential_search *state, uint8_t *marks) {
    const gwi_bucket_queue *queue = &state->queue;
    for (uint64_t key = queue->lowest; queue->count && key <= queue->lowest + queue->mask; key++)
        for (uint32_t node = gwi_bucket_head(queue, key); node; node = queue->nodes[node].next) {
            const gw_point cell = gwi_point_of(queue->nodes[node].item);
            const uint32_t h = gwi_estimate(&state->heuristic, cell.x, cell.y);
            if ((gwi_cost_of_score(state, gwi_layer_offset(state->layer, cell)) + h) /
                    BUCKET_WIDTH ==
                key)
                marks[(ptrdiff_t)cell.y * state->layer->width + cell.x] = GW_MARK_FRONTIER;
        }
}
