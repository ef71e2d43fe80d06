#include "trace.h"

void gwi_launch_parents(gwi_stream *stream, const gwi_planes *planes, uint8_t *parents) {
    const unsigned tile_cells = GWI_PARENT_THREADS * GWI_PARENT_ROWS;
    const gwi_shape shape = {.blocks = gwi_blocks_for(gwi_planes_area(planes), tile_cells),
                             .blocks_y = planes->count,
                             .threads = GWI_PARENT_THREADS};
    gwi_parent_search search = {.planes = *planes, .parents = parents};
    if (planes->steps.any_angle) // Each cell takes some four times as long.
        gwi_stream_launch_slices(stream, planes->wide ? &gwi_find_ways_wide : &gwi_find_ways_narrow,
                                 shape, 4 * tile_cells, &search, &search.first_block);
    else
        gwi_stream_launch_slices(stream,
                                 planes->wide ? &gwi_find_parents_wide : &gwi_find_parents_narrow,
                                 shape, tile_cells, &search, &search.first_block);
}

void gwi_launch_trace(gwi_stream *stream, const gwi_planes *planes, const gwi_tracing *tracing) {
    const gwi_shape shape = {.blocks = 1, .blocks_y = planes->count, .threads = GWI_WALK_THREADS};
    gwi_stream_launch(stream, planes->wide ? &gwi_walk_wide : &gwi_walk_narrow, shape,
                      &(gwi_walk){*planes, *tracing});
}
