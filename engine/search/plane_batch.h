// Batches, for a plane solver that can run several searches at once.
#ifndef GWI_SEARCH_PLANE_BATCH_H
#define GWI_SEARCH_PLANE_BATCH_H

#include "strategy.h"

// Runs at most `most` searches at a time, with `wide` costs if those are known to be needed.
gw_status gwi_plane_batch(const gwi_batch_task *task, size_t most, bool wide);

#endif
