// The state of a `sequential` search.
#ifndef GWI_SEQUENTIAL_STATE_H
#define GWI_SEQUENTIAL_STATE_H

#include "bucket_queue.h"
#include "engine/core/engine_state.h"
#include "engine/core/min_heap.h"
#include "engine/search/strategy.h"

typedef struct gwi_move {
    ptrdiff_t offset;
    uint32_t position_step; // What it adds to a gwi_position.
    uint32_t length;
} gwi_move;

// A cell's score is the search's `top` less the cell's cost. Each search has a top that is higher
// than the last one's by more than any of its costs, so old scores read as unreached.
typedef struct gwi_sequential_search {
    gwi_workspace workspace;
    uint64_t *scores;
    size_t cleared; // The scores before this one are no higher than the last top.
    uint64_t top, range;
    uint64_t *target_bits; // One for each cell.
    uint32_t *set_words;   // Those of `target_bits` that the last search set, by their index.
    size_t set_count;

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
    gwi_move moves[GWI_DIRECTIONS];
    gwi_bucket_queue queue;
    gwi_bucket_ring ring;
} gwi_sequential_search;

static inline uint64_t gwi_cost_of_score(const gwi_sequential_search *state, ptrdiff_t at) {
    const uint64_t cost = state->top - state->scores[at];
    return cost < state->range ? cost : GWI_NO_COST;
}

// How many items the queue should have room for. Moving millions to a larger block would take
// longer than a step's budget, so a stepped search's queue grows for the last time while it is
// small.
static inline size_t gwi_queue_room(const gwi_sequential_search *state, size_t needed) {
    return needed > GWI_SLICE_CELLS / 4 && state->task->setup->stepped
               ? GWI_MAX(needed, gwi_layer_area(state->layer))
               : needed;
}

static inline void gwi_note_reached(gwi_sequential_search *state, gw_point cell) {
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
static inline bool gwi_meets_target(gwi_sequential_search *state, gw_point cell, uint64_t cost) {
    const size_t at = (size_t)gwi_layer_offset(state->layer, cell);
    if (!(state->target_bits[at / 64] >> at % 64 & 1))
        return false;
    state->bound = state->settle_ties || cost == 0 ? cost : cost - 1;
    return true;
}

#endif
