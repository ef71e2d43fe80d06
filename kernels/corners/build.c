#include "build.h"

static gwi_shape shape_for(uint32_t items, unsigned per_block, unsigned threads) {
    return (gwi_shape){.blocks = gwi_blocks_for(items, per_block), .threads = threads};
}

void gwi_launch_build_step(gwi_stream *stream, const gwi_corner_graph *graph, gwi_build_step step,
                           uint32_t first_item, uint32_t items) {
    gwi_stream_launch(stream, &gwi_build_graph_items,
                      shape_for(items, GWI_BUILD_THREADS, GWI_BUILD_THREADS),
                      &(gwi_build_work){*graph, step, first_item, items});
}

size_t gwi_sum_scratch_words(uint32_t count) {
    const unsigned blocks = gwi_blocks_for(count + 1, GWI_SUM_PER_BLOCK);
    return blocks == 1 ? 1 : blocks + 1 + gwi_sum_scratch_words(blocks);
}

void gwi_launch_sum(gwi_stream *stream, uint32_t *counts, uint32_t count, uint32_t *scratch) {
    const gwi_sum_work sum = {counts, count, scratch};
    const gwi_shape shape = shape_for(count + 1, GWI_SUM_PER_BLOCK, GWI_SUM_THREADS);
    gwi_stream_launch(stream, &gwi_sum_blocks, shape, &sum);
    if (shape.blocks == 1)
        return;
    gwi_launch_sum(stream, scratch, shape.blocks, scratch + shape.blocks + 1);
    gwi_stream_launch(stream, &gwi_add_totals,
                      shape_for(count + 1, GWI_SUM_THREADS, GWI_SUM_THREADS), &sum);
}
