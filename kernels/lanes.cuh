// Ways for the lanes of a warp to work together. Every lane must call them.
#pragma once

#include "common.cuh"

static __device__ __forceinline__ unsigned lane_index() {
    return threadIdx.x % WARP;
}

// The sum over this lane and those before it.
static __device__ __forceinline__ uint32_t running_sum(uint32_t value) {
    for (unsigned step = 1; step < WARP; step *= 2) {
        const uint32_t earlier = __shfl_up_sync(ALL_LANES, value, step);
        value += lane_index() >= step ? earlier : 0;
    }
    return value;
}

// Gives the lanes that want one the next indexes of a list, in order, and counts them.
static __device__ __forceinline__ uint32_t claim_index(bool wanted, uint32_t &count) {
    const unsigned votes = __ballot_sync(ALL_LANES, wanted);
    const uint32_t index = count + __popc(votes & ((1U << lane_index()) - 1));
    count += __popc(votes);
    return index;
}

// The first lane for which something holds, or -1.
static __device__ __forceinline__ int first_lane(bool holds) {
    return __ffs(static_cast<int>(__ballot_sync(ALL_LANES, holds))) - 1;
}

template <class T>
static __device__ __forceinline__ T from_lane(T value, int lane) {
    return __shfl_sync(ALL_LANES, value, lane);
}
