#include "warps.h"

enum { THREADS = GWI_WARPS_PER_BLOCK * 32 };

static const gwi_kernel *kernel_for(const gwi_warp_work *work, bool helped) {
    if (work->steps.any_angle)
        return work->wide ? &gwi_share_wide_angle_tiles : &gwi_share_angle_tiles;
    if (work->steps.each)
        return work->wide ? &gwi_share_wide_step_tiles : &gwi_share_step_tiles;
    if (work->wide)
        return &gwi_share_wide_tiles;
    if (work->steps.weights)
        return helped ? &gwi_share_fine_tiles : &gwi_answer_by_fine_tiles;
    return helped ? &gwi_share_tiles : &gwi_answer_by_tiles;
}

unsigned gwi_resident_tile_warps(gwi_stream *stream, const gwi_warp_work *work) {
    return GWI_WARPS_PER_BLOCK * gwi_stream_resident_blocks(stream, kernel_for(work, true),
                                                            (gwi_shape){.threads = THREADS});
}

void gwi_launch_tile_warps(gwi_stream *stream, const gwi_warp_work *work, gwi_warp_counts counts) {
    // Few queries are spread over many blocks, whose other warps help with them.
    const unsigned most = gwi_resident_tile_warps(stream, work) / GWI_WARPS_PER_BLOCK;
    const gwi_shape shape = {.blocks = work->warps < most ? work->warps : most, .threads = THREADS};
    // Helping slows every visit, so it pays only while many warps would be idle.
    const unsigned enough = most * GWI_WARPS_PER_BLOCK / 4 * 3;
    const bool helped = work->warps < enough || work->takers < enough ||
                        counts.tickets >= work->count || gwi_is_crowded(work, counts.pages_taken);
    gwi_stream_launch(stream, kernel_for(work, helped), shape, work);
}
