// The host's landmarks on a corner graph. A corner's costs from all of them fill one cache line, so
// a search consults them all, with vectors.
#ifndef GWI_CORNERS_LANDMARKS_H
#define GWI_CORNERS_LANDMARKS_H

#include "cpu_connectors.h"
#include "index.h"

enum { GWI_HOST_LANDMARKS = 16, GWI_LANDMARK_LINE = GWI_HOST_LANDMARKS * sizeof(uint32_t) };

// Where the costs start in their block.
static inline uint32_t *gwi_align_landmarks(void *block) {
    return (uint32_t *)((char *)block + (0 - (uintptr_t)block) % GWI_LANDMARK_LINE);
}

// Fails with GW_UNSUPPORTED if a cost is over GWI_TABLE_CEILING.
gw_status gwi_fill_corner_landmarks(const gwi_setup *setup, gwi_corner_index *index);

// For each landmark, the costs between which all the goals lie.
typedef struct gwi_landmark_ranges {
    int32_t nearest[GWI_HOST_LANDMARKS], farthest[GWI_HOST_LANDMARKS];
} gwi_landmark_ranges;

gwi_landmark_ranges gwi_measure_landmarks(const uint32_t *landmarks, gwi_connectors goals);

// A lower bound on the cost from a corner to the goals, by the triangle inequality.
static inline uint32_t gwi_landmark_bound(const uint32_t *landmarks,
                                          const gwi_landmark_ranges *ranges, uint32_t corner) {
    const int32_t *costs = (const int32_t *)landmarks + (size_t)corner * GWI_HOST_LANDMARKS;
    int32_t bound = 0;
    GWI_UNROLL(1) // GCC would unroll the loop first, and then not vectorise it.
    for (int i = 0; i < GWI_HOST_LANDMARKS; i++) {
        const int32_t gap = GWI_MAX(ranges->nearest[i] - costs[i], costs[i] - ranges->farthest[i]);
        bound = GWI_MAX(bound, gap);
    }
    return (uint32_t)bound;
}

#endif
