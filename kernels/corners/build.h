// The launchers of the kernels that build the corner graph.
#ifndef GWI_KERNELS_CORNERS_BUILD_H
#define GWI_KERNELS_CORNERS_BUILD_H

#include "engine/device/stream.h"
#include "engine/rules/corner_build.h"

GWI_BEGIN_C

void gwi_launch_build_step(gwi_stream *stream, const gwi_corner_graph *graph, gwi_build_step step,
                           uint32_t first_item, uint32_t items);

// Replaces each count by the sum of those before it, and puts the total after them.
size_t gwi_sum_scratch_words(uint32_t count);
void gwi_launch_sum(gwi_stream *stream, uint32_t *counts, uint32_t count, uint32_t *scratch);

// ---- The kernels

enum {
    GWI_BUILD_THREADS = 128,
    GWI_SUM_THREADS = 256,
    GWI_SUM_PER_THREAD = 8,
    GWI_SUM_PER_BLOCK = GWI_SUM_THREADS * GWI_SUM_PER_THREAD
};

typedef struct gwi_build_work {
    gwi_corner_graph graph;
    gwi_build_step step;
    uint32_t first_item, items;
} gwi_build_work;

typedef struct gwi_sum_work {
    uint32_t *counts;
    uint32_t count;   // The entry after them, for the total, counts as a 0.
    uint32_t *totals; // One for each block.
} gwi_sum_work;

GWI_KERNEL(gwi_build_graph_items, gwi_build_work);
GWI_KERNEL(gwi_sum_blocks, gwi_sum_work);
GWI_KERNEL(gwi_add_totals, gwi_sum_work);

GWI_END_C

#endif
