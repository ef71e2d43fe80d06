#include "warps.h"

enum { THREADS = GWI_WARPS_PER_BLOCK * 32 };

unsigned gwi_resident_tile_warps(gwi_stream *stream) {
    return GWI_WARPS_PER_BLOCK * gwi_stream_resident_blocks(stream, &gwi_answer_by_tiles,
                                                            (gwi_shape){.threads = THREADS});
}

void gwi_launch_tile_warps(gwi_stream *stream, const gwi_warp_work *work) {
    const gwi_shape shape = {.blocks = gwi_blocks_for(work->warps, GWI_WARPS_PER_BLOCK),
                             .threads = THREADS};
    gwi_stream_launch(stream, &gwi_answer_by_tiles, shape, work);
}
