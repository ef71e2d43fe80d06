// The launchers of the kernels that answer queries on the corner graph.
#ifndef GWI_KERNELS_CORNERS_QUERIES_H
#define GWI_KERNELS_CORNERS_QUERIES_H

#include "engine/device/stream.h"
#include "work.h"

GWI_BEGIN_C

unsigned gwi_corner_resident_warps(gwi_stream *stream, gwi_corner_mode mode);
void gwi_launch_corner_queries(gwi_stream *stream, const gwi_corner_work *work);

// ---- The kernels

enum { GWI_CORNER_WARPS_PER_BLOCK = 4 };

GWI_KERNEL(gwi_look_up_queries, gwi_corner_work);
GWI_KERNEL(gwi_hub_queries, gwi_corner_work);
GWI_KERNEL(gwi_search_queries, gwi_corner_work);
GWI_KERNEL(gwi_flood_queries, gwi_corner_work);

GWI_END_C

#endif
