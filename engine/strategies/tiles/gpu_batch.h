// Batches of `tiles`, with a warp to each query.
#ifndef GWI_TILES_GPU_BATCH_H
#define GWI_TILES_GPU_BATCH_H

#include "engine/core/engine_state.h"
#include "engine/device/device.h"
#include "engine/search/strategy.h"

// One warp is slow, so a batch must be this large to repay using them.
static inline size_t gwi_fewest_for_warps(const gwi_layer *layer, bool with_landmarks) {
    const size_t multiprocessors = (size_t)gwi_device_gpu(layer->engine->device)->multiprocessors;
    return with_landmarks ? multiprocessors + 1 : 2 * multiprocessors + 1;
}

// A smaller batch gives each search a plane and a team of blocks, and so do the queries that the
// warps give up.
gw_status gwi_tiles_batch(const gwi_batch_task *task);

#endif
