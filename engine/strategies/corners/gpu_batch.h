// Batches on the corner graph, on the GPU.
#ifndef GWI_CORNERS_GPU_BATCH_H
#define GWI_CORNERS_GPU_BATCH_H

#include "engine/search/strategy.h"

gw_status gwi_corner_batch(const gwi_batch_task *task);

#endif
