// A kernel's view of one search's plane.
#pragma once

#include "plane.h"

#include "kernels/common.cuh"

// A step from a cost as high as this may have been dropped as unreached.
template <class Cost>
static __device__ __forceinline__ Cost overflowing(const gwi_planes &planes) {
    return UNREACHED<Cost> - static_cast<Cost>(sizeof(Cost) == sizeof(Narrow)
                                                   ? gwi_narrow_step_ceiling(&planes.steps)
                                                   : 0x0080808080808080ULL);
}

template <class Cost>
struct Plane {
    Cost *costs;
    gwi_tally *tally;
    const gw_point *sources, *targets;

    // Launches over several searches give each one value of blockIdx.y.
    __device__ explicit Plane(const gwi_planes &planes)
        : costs(static_cast<Cost *>(planes.costs) + blockIdx.y * gwi_planes_area(&planes)),
          tally(planes.tallies + blockIdx.y),
          sources(planes.points +
                  static_cast<size_t>(blockIdx.y) * (planes.source_count + planes.target_count)),
          targets(sources + planes.source_count) {}
};

static __device__ __forceinline__ Wide source_cost(const gwi_planes &planes, unsigned index) {
    return planes.source_costs ? planes.source_costs[blockIdx.y * planes.source_count + index] : 0;
}

// No plane has 2^31 cells.
static __device__ __forceinline__ int index_in(const gwi_planes &planes, int x, int y) {
    return y * planes.pitch + x;
}

static __device__ __forceinline__ bool is_in(const gwi_planes &planes, int x, int y) {
    return static_cast<unsigned>(x) < static_cast<unsigned>(planes.pitch) &&
           static_cast<unsigned>(y) < static_cast<unsigned>(planes.rows);
}
