#include "queries.h"

enum { THREADS = GWI_CORNER_WARPS_PER_BLOCK * 32 };

static const gwi_kernel *const kernels[] = {
    [GWI_LOOK_UP] = &gwi_look_up_queries,
    [GWI_LOOK_UP_HUBS] = &gwi_hub_queries,
    [GWI_SEARCH] = &gwi_search_queries,
    [GWI_FLOOD] = &gwi_flood_queries,
};

unsigned gwi_corner_resident_warps(gwi_stream *stream, gwi_corner_mode mode) {
    return GWI_CORNER_WARPS_PER_BLOCK *
           gwi_stream_resident_blocks(stream, kernels[mode], (gwi_shape){.threads = THREADS});
}

void gwi_launch_corner_queries(gwi_stream *stream, const gwi_corner_work *work) {
    const gwi_shape shape = {.blocks = gwi_blocks_for(work->warps, GWI_CORNER_WARPS_PER_BLOCK),
                             .threads = THREADS};
    gwi_stream_launch(stream, kernels[work->mode], shape, work);
}
