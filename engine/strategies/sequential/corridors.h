// Walks along the corridors of a maze, on a layer whose moves are symmetric and that has no links.
//
// A corridor's cell has two moves, so a search that enters by one can only leave by the other. It
// needs no queue until it comes to a junction. A search for a path does not even note the costs on
// the way, since waiting for the memory that holds them would be most of its time.
#ifndef GWI_SEQUENTIAL_CORRIDORS_H
#define GWI_SEQUENTIAL_CORRIDORS_H

#include "engine/map/layer.h"

enum { GWI_ROWS_AHEAD = 8 };

// With a smaller share of corridors than this, a heap of junctions is slower than buckets of cells.
static inline bool gwi_is_maze(const gwi_layer *layer, double corridors) {
    return corridors > 0.7 && !layer->link_set && !gwi_has_one_way_steps(layer);
}

// The step by the only exit from a cell. It is all zeros if there are several exits, or none.
typedef struct gwi_only_exit {
    int32_t offset;
    uint8_t onward; // A bit for every direction but straight back.
    uint8_t direction;
    uint16_t length;
} gwi_only_exit;

// It starts as zeros, and may be used again for any layer.
typedef struct gwi_corridors {
    const gwi_layer *layer;
    gwi_only_exit steps[256]; // By the bits of a cell's exits.
} gwi_corridors;

static inline void gwi_ready_corridors(gwi_corridors *corridors, const gwi_layer *layer) {
    GWI_ASSERT(gwi_is_maze(layer, 1));
    corridors->layer = layer;
    for (int d = 0; d < GWI_DIRECTIONS; d++)
        corridors->steps[1 << d] =
            (gwi_only_exit){gwi_dy(d) * layer->pitch + gwi_dx(d), (uint8_t)~(1U << (d ^ 4)),
                            (uint8_t)d, (uint16_t)gwi_step_length(d)};
}

typedef struct gwi_walker {
    ptrdiff_t at;
    uint64_t cost;
    uint32_t exits; // A bit for each way on from its cell.
    int heading;    // Of its last step.
} gwi_walker;

static inline bool gwi_can_walk(const gwi_corridors *corridors, const gwi_walker *walker) {
    return corridors->steps[walker->exits].offset != 0;
}

// Each step of a walk waits for its cell. So it asks for the rows that it may come to next.
static inline void gwi_prefetch_rows(const gwi_layer *layer, ptrdiff_t at) {
    gwi_prefetch(layer->cells + at - GWI_ROWS_AHEAD * (ptrdiff_t)layer->pitch);
    gwi_prefetch(layer->cells + at + GWI_ROWS_AHEAD * (ptrdiff_t)layer->pitch);
}

// Takes the only exit. `fine` tells the layer's kind, and `backward` how the steps are paid for.
static GWI_ALWAYS_INLINE void gwi_walk(const gwi_corridors *corridors, gwi_walker *walker,
                                       bool fine, bool backward) {
    GWI_ASSERT(gwi_can_walk(corridors, walker));
    const gwi_layer *layer = corridors->layer;
    const gwi_only_exit step = corridors->steps[walker->exits];
    const ptrdiff_t from = walker->at, to = from + step.offset;
    walker->cost += fine ? gwi_any_step_cost(&layer->steps, layer->cells, from, to,
                                             step.direction ^ 4, backward)
                         : gwi_weight(layer->cells[backward ? from : to]) * step.length;
    walker->at = to;
    walker->exits = (uint32_t)(layer->cells[to] >> 8) & step.onward;
    walker->heading = step.direction;
    gwi_prefetch_rows(layer, to);
}

#endif
