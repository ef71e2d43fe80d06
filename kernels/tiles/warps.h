// The launcher of the kernel that gives a warp to each query of a batch.
#ifndef GWI_WARPS_H
#define GWI_WARPS_H

#include "engine/device/stream.h"
#include "warp_work.h"

GWI_BEGIN_C

unsigned gwi_resident_tile_warps(gwi_stream *stream, const gwi_warp_work *work);
// The counts are as the last launch left them.
void gwi_launch_tile_warps(gwi_stream *stream, const gwi_warp_work *work, gwi_warp_counts counts);

enum { GWI_WARPS_PER_BLOCK = 4 };

GWI_KERNEL(gwi_answer_by_tiles, gwi_warp_work);
GWI_KERNEL(gwi_answer_by_fine_tiles, gwi_warp_work);
GWI_KERNEL(gwi_share_tiles, gwi_warp_work);
GWI_KERNEL(gwi_share_fine_tiles, gwi_warp_work);
GWI_KERNEL(gwi_share_wide_tiles, gwi_warp_work);
GWI_KERNEL(gwi_share_step_tiles, gwi_warp_work);
GWI_KERNEL(gwi_share_wide_step_tiles, gwi_warp_work);
GWI_KERNEL(gwi_share_angle_tiles, gwi_warp_work);
GWI_KERNEL(gwi_share_wide_angle_tiles, gwi_warp_work);

GWI_END_C

#endif
