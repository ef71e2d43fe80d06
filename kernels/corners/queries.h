// The launchers of the kernels that answer queries on the corner graph.
#ifndef GWI_KERNELS_CORNERS_QUERIES_H
#define GWI_KERNELS_CORNERS_QUERIES_H

#include "engine/device/stream.h"
#include "work.h"

GWI_BEGIN_C

unsigned gwi_corner_resident_warps(gwi_stream *stream, gwi_corner_mode mode);
void gwi_launch_corner_queries(gwi_stream *stream, const gwi_corner_work *work);

GWI_END_C

#endif
