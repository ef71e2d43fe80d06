// A* with a bucket queue, for plain layers with no links.
#ifndef GWI_SEQUENTIAL_BY_BUCKETS_H
#define GWI_SEQUENTIAL_BY_BUCKETS_H

#include "state.h"

gw_status gwi_buckets_seed(gwi_sequential_search *state);

// Expands up to `steps` cells, and says how many.
gw_status gwi_buckets_expand(gwi_sequential_search *state, uint64_t steps, uint64_t *taken,
                             bool *done);
void gwi_buckets_mark_frontier(const gwi_sequential_search *state, uint8_t *marks);

#endif
