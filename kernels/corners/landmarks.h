// The device's landmarks. Their costs lie one landmark after another, as floods write them. There
// are many, and a search consults only the few that bound its whole path best.
#ifndef GWI_KERNELS_CORNERS_LANDMARKS_H
#define GWI_KERNELS_CORNERS_LANDMARKS_H

#include "engine/rules/corner_query.h"

enum { GWI_MOST_LANDMARKS = 64, GWI_ACTIVE_LANDMARKS = 4 };

// Each landmark costs a flood, so a huge graph makes do with fewer.
GWI_INLINE uint32_t gwi_landmark_count(uint32_t corners) {
    return GWI_MOST_LANDMARKS / (corners < 1U << 17 ? 1U : corners < 1U << 18 ? 2U : 4U);
}

// The costs from one landmark between which all the targets lie.
typedef struct gwi_landmark_range {
    uint32_t offset; // Of the landmark's costs in the table.
    int32_t nearest, farthest;
} gwi_landmark_range;

GWI_INLINE gwi_landmark_range gwi_measure_landmark(const uint32_t *costs, uint32_t offset,
                                                   const gwi_connector *connectors,
                                                   uint32_t count) {
    gwi_landmark_range range = {offset, GWI_FAR, 0};
    for (uint32_t i = 0; i < count; i++) {
        const int32_t cost = (int32_t)costs[offset + gwi_arc_corner(connectors[i].edge.arc)];
        const int32_t length = (int32_t)connectors[i].edge.length;
        range.nearest = cost < range.nearest - length ? cost + length : range.nearest;
        range.farthest = cost - length > range.farthest ? cost - length : range.farthest;
    }
    return range;
}

// Raises a lower bound on the cost from a corner to the targets, by the triangle inequality.
GWI_INLINE uint32_t gwi_raise_estimate(const uint32_t *costs, gwi_landmark_range range,
                                       uint32_t corner, uint32_t estimate) {
    const int32_t cost = (int32_t)costs[range.offset + corner];
    const int32_t before = range.nearest - cost;
    const int32_t beyond = cost - range.farthest;
    const int32_t gap = before > beyond ? before : beyond;
    return gap > (int32_t)estimate ? (uint32_t)gap : estimate;
}

// The lower bound that a landmark puts on the whole path. A search consults those with the highest.
GWI_INLINE uint32_t gwi_landmark_path_bound(const uint32_t *costs, gwi_landmark_range range,
                                            const gwi_connector *connectors, uint32_t count) {
    uint32_t worth = GWI_FAR;
    for (uint32_t i = 0; i < count; i++) {
        const gwi_edge edge = connectors[i].edge;
        const uint32_t bound =
            edge.length + gwi_raise_estimate(costs, range, gwi_arc_corner(edge.arc), 0);
        worth = bound < worth ? bound : worth;
    }
    return worth;
}

#endif
