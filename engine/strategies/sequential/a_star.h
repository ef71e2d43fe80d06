// A* on one thread (Hart, Nilsson and Raphael, 1968), with the queue that suits the layer.
#ifndef GWI_SEQUENTIAL_A_STAR_H
#define GWI_SEQUENTIAL_A_STAR_H

#include "bucket_queue.h"
#include "corridors.h"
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
typedef struct gwi_a_star {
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
    gwi_move moves[GWI_DIRECTIONS];
    gwi_bucket_queue queue;
    gwi_bucket_ring ring;

    // In a maze the heap holds junctions, and walkers pass between them.
    bool walks;
    bool skips; // Only the cells where walkers stop get scores.
    ptrdiff_t source;
    int bare_turns;  // How often it has walked fewer cells than it has expanded.
    uint64_t walked; // Cells, since they were last reported.
    gwi_corridors corridors;
} gwi_a_star;

static inline uint64_t gwi_scored_cost(const gwi_a_star *state, ptrdiff_t at) {
    const uint64_t cost = state->top - state->scores[at];
    return cost < state->range ? cost : GWI_NO_COST;
}

static inline bool gwi_is_target(const gwi_a_star *state, ptrdiff_t index) {
    const size_t at = (size_t)index;
    return at - state->first_target <= state->target_span &&
           (state->target_bits[at / 64] >> at % 64 & 1);
}

static inline bool gwi_is_end(const gwi_a_star *state, ptrdiff_t at) {
    return at == state->source || gwi_is_target(state, at);
}

// Queues the sources, once the scores are clear and the targets are marked.
gw_status gwi_seed_a_star(gwi_a_star *state);

// Expands up to `steps` cells or junctions, and says how many.
gw_status gwi_expand_a_star(gwi_a_star *state, uint64_t steps, uint64_t *taken, bool *done);

// Marks the cells that wait in the queue, for a view.
void gwi_mark_a_star(const gwi_a_star *state, uint8_t *marks);

#endif
