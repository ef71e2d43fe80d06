#include "by_heap.h"

#include "engine/core/status.h"

static gwi_heap_item pop(gwi_sequential_search *state) {
    gwi_heap_item *heap = state->heap;
    const size_t count = --state->heap_count;
    const gwi_heap_item lowest = heap[0], last = heap[count];
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += heap[child + 1].f < heap[child].f;
        if (heap[child].f >= last.f)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return lowest;
}

// A new item goes above those with the same f, which takes A* straight across open ground.
gw_status gwi_heap_offer(gwi_sequential_search *state, gw_point cell, uint64_t cost) {
    const ptrdiff_t index = gwi_layer_offset(state->layer, cell);
    if (cost >= gwi_cost_of_score(state, index))
        return GW_OK;
    const uint64_t f = cost + gwi_estimate(&state->heuristic, cell.x, cell.y);
    if (f > state->bound)
        return GW_OK;
    gwi_heap_item *heap = gwi_reserve(gwi_allocator_of(state), state->heap,
                                      gwi_queue_room(state, state->heap_count + 1), sizeof *heap);
    if (!heap)
        return GW_OUT_OF_MEMORY;
    state->heap = heap;
    state->scores[index] = state->top - cost;
    size_t at = state->heap_count++;
    for (; at > 0 && heap[(at - 1) / 2].f >= f; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = (gwi_heap_item){f, gwi_position_of(cell)};
    return GW_OK;
}

// Its cost, or GWI_NO_COST if the cell has gained since it was queued.
static uint64_t cost_if_current(const gwi_sequential_search *state, gwi_heap_item item) {
    const gw_point cell = gwi_point_of(item.cell);
    const uint64_t cost = gwi_cost_of_score(state, gwi_layer_offset(state->layer, cell));
    return cost + gwi_estimate(&state->heuristic, cell.x, cell.y) == item.f ? cost : GWI_NO_COST;
}

static gw_status expand(gwi_sequential_search *state, gw_point cell, uint64_t cost) {
    const gwi_layer *layer = state->layer;
    const bool backward = state->task->backward;
    for (uint32_t moves = gwi_layer_cell(layer, cell) >> 8; moves; moves &= moves - 1) {
        const int direction = gwi_lowest_bit(moves);
        const gw_point to = gwi_step(cell, direction);
        if (gwi_cost_of_score(state, gwi_layer_offset(layer, to)) > cost)
            GWI_TRY(gwi_heap_offer(state, to,
                                   cost + gwi_cost_from(layer, to, direction ^ 4, backward)));
    }
    if (!layer->link_set)
        return GW_OK;
    const gwi_link_range range = gwi_links_at(gwi_layer_links(layer), backward, cell);
    for (const gwi_link *link = range.first; link < range.end; link++)
        GWI_TRY(gwi_heap_offer(state, gwi_point_of(link->there), cost + link->cost));
    return GW_OK;
}

gw_status gwi_heap_expand(gwi_sequential_search *state, uint64_t steps, uint64_t *taken,
                          bool *done) {
    for (*taken = 0;
         !(*done = !state->heap_count || state->heap->f > state->bound) && *taken < steps;) {
        const gwi_heap_item item = pop(state);
        const gw_point cell = gwi_point_of(item.cell);
        const uint64_t cost = cost_if_current(state, item);
        if (cost == GWI_NO_COST)
            continue;
        ++*taken;
        if (state->notes_reach)
            gwi_note_reached(state, cell);
        if (item.f != cost || !gwi_meets_target(state, cell, cost))
            GWI_TRY(expand(state, cell, cost));
    }
    return GW_OK;
}

void gwi_heap_mark_frontier(const gwi_sequential_search *state, uint8_t *marks) {
    for (size_t i = 0; i < state->heap_count; i++) {
        const gw_point cell = gwi_point_of(state->heap[i].cell);
        if (cost_if_current(state, state->heap[i]) != GWI_NO_COST)
            marks[(ptrdiff_t)cell.y * state->layer->width + cell.x] = GW_MARK_FRONTIER;
    }
}
