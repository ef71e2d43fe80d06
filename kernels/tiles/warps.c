#include "warps.h"

enum { THREADS = GWI_WARPS_PER_BLOCK * 32 };

static const gwi_kernel *kernel_for(const gwi_warp_work *work) {
    return work->wide            ? &gwi_answer_by_wide_tiles
           : work->steps.weights ? &gwi_answer_by_fine_tiles
                                 : &gwi_answer_by_tiles;
}

unsigned gwi_resident_tile_warps(gwi_stream *stream, const gwi_warp_work *work) {
    return GWI_WARPS_PER_BLOCK *
           gwi_stream_resident_blocks(stream, kernel_for(work), (gwi_shape){.threads = THREADS});
}

void gwi_launch_tile_warps(gwi_stream *stream, const gwi_warp_work *work) {
    // Few queries are spread over many blocks, whose other warps help with them.
    const unsigned most = gwi_resident_tile_warps(stream, work) / GWI_WARPS_PER_BLOCK;
    const gwi_shape shape = {.blocks = work->warps < most ? work->warps : most, .threads = THREADS};
    gwi_stream_launch(stream, kernel_for(work), shape, work);
}
