#include "by_heap.h"

#include "engine/core/status.h"

// A new item goes above those with the same f, which takes A* straight across open ground.
gw_status gwi_heap_offer(gwi_sequential_search *state, gw_point cell, uint64_t cost) {
    const ptrdiff_t index = gwi_layer_offset(state->layer, cell);
    if (cost >= gwi_cost_of_score(state, index))
        return GW_OK;
    const uint64_t f = cost + gwi_estimate(&state->heuristic, cell.x, cell.y);
    if (f > state->bound)
        return GW_OK;
    if (cost >= state->range)
        return gwi_fail_too_dear();
    GWI_TRY(gwi_min_heap_reserve(&state->heap, gwi_allocator_of(state),
                                 gwi_queue_room(state, state->heap.count + 1)));
    state->scores[index] = state->top - cost;
    gwi_min_heap_push(&state->heap, (gwi_keyed){f, gwi_position_of(cell)}, GWI_AHEAD_OF_TIES);
    return GW_OK;
}

// Its cost, or GWI_NO_COST if the cell has gained since it was queued.
static uint64_t cost_if_current(const gwi_sequential_search *state, gwi_keyed item) {
    const gw_point cell = gwi_point_of(item.item);
    const uint64_t cost = gwi_cost_of_score(state, gwi_layer_offset(state->layer, cell));
    return cost + gwi_estimate(&state->heuristic, cell.x, cell.y) == item.key ? cost : GWI_NO_COST;
}

static gw_status expand(gwi_sequential_search *state, gw_point cell, uint64_t cost) {
    const gwi_layer *layer = state->layer;
    const bool backward = state->task->backward;
    const gwi_cell own = gwi_layer_departures(layer, backward)[gwi_layer_offset(layer, cell)];
    for (uint32_t moves = own >> 8; moves; moves &= moves - 1) {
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
    for (*taken = 0; !(*done = !state->heap.count || state->heap.entries->key > state->bound) &&
                     *taken < steps;) {
        const gwi_keyed item = gwi_min_heap_pop(&state->heap);
        const gw_point cell = gwi_point_of(item.item);
        const uint64_t cost = cost_if_current(state, item);
        if (cost == GWI_NO_COST)
            continue;
        ++*taken;
        if (state->notes_reach)
            gwi_note_reached(state, cell);
        if (item.key != cost || !gwi_meets_target(state, cell, cost))
            GWI_TRY(expand(state, cell, cost));
    }
    return GW_OK;
}

void gwi_heap_mark_frontier(const gwi_sequential_search *state, uint8_t *marks) {
    for (size_t i = 0; i < state->heap.count; i++) {
        const gw_point cell = gwi_point_of(state->heap.entries[i].item);
        if (cost_if_current(state, state->heap.entries[i]) != GWI_NO_COST)
            marks[(ptrdiff_t)cell.y * state->layer->width + cell.x] = GW_MARK_FRONTIER;
    }
}
