// Compaction: how the cells that a wave improves become the next wave's list.
#pragma once

#include "kernels/common.cuh"
#include "state.h"

constexpr unsigned long long NO_F = ~0ULL;

static __device__ __forceinline__ uint32_t index_of(const gwi_planes &planes,
                                                    gwi_position position) {
    return static_cast<uint32_t>(gwi_position_y(position) * planes.pitch +
                                 gwi_position_x(position));
}

// Sets a cell's bit, and says whether this thread was the one to set it.
static __device__ __forceinline__ bool claim(uint32_t *bits, uint32_t index) {
    const uint32_t bit = 1U << index % WARP;
    return (atomicOr(&bits[index / WARP], bit) & bit) == 0;
}

// The arrays of the frontier that a wave of some phase reads.
struct Frontier {
    gwi_frontier *summary;
    gwi_position *list;
    uint32_t *listed;
};

static __device__ __forceinline__ Frontier frontier_of(const gwi_waves &waves, unsigned phase) {
    const size_t offset = phase % GWI_WAVE_LISTS * gwi_planes_area(&waves.planes);
    return {&waves.control->frontiers[phase % GWI_WAVE_SUMMARIES], waves.lists + offset,
            waves.listed + offset / WARP};
}

// What one thread brings to the next frontier.
template <class Cost>
struct Offer {
    Cost f = UNREACHED<Cost>; // Unreached if it brings nothing.
    gwi_position position = 0;
    bool expanded = false; // The thread counts one expansion.
};

// Gives each lane that wants one a place in a list, with one atomic for the whole warp.
static __device__ __forceinline__ uint32_t reserve(uint32_t *count, bool wanted) {
    const unsigned lane = threadIdx.x % WARP;
    const unsigned lanes = __ballot_sync(ALL_LANES, wanted);
    if (lanes == 0)
        return 0;
    const uint32_t first = lane == 0 ? atomicAdd(count, static_cast<uint32_t>(__popc(lanes))) : 0;
    return __shfl_sync(ALL_LANES, first, 0) + __popc(lanes & ((1U << lane) - 1));
}

// A block's offers, in shared memory. Atomics on one address queue up, so a block adds its warps'
// together before it goes to the frontier's counter: `block-aggregated` in the benchmark.
template <class Cost>
struct Gathering {
    Cost lowest;
    uint32_t count, expanded, first;

    __device__ void clear() {
        lowest = UNREACHED<Cost>;
        count = 0;
        expanded = 0;
    }
};

// Every thread of the block must call this, with a cleared gathering, which it leaves cleared.
template <class Cost>
static __device__ __forceinline__ void compact(const gwi_waves &waves, const Frontier &next,
                                               Gathering<Cost> &block, const Offer<Cost> &offer) {
    gwi_tally *tally = waves.planes.tallies;
    // Of the threads that offer the same cell, one lists it.
    const bool claimed =
        offer.f != UNREACHED<Cost> && claim(next.listed, index_of(waves.planes, offer.position));
    const uint32_t place = reserve(&block.count, claimed);
    const auto expanded = static_cast<uint32_t>(__popc(__ballot_sync(ALL_LANES, offer.expanded)));
    const Cost lowest = warp_min(offer.f);
    if (threadIdx.x % WARP == 0) {
        atomicMin(&block.lowest, lowest);
        atomicAdd(&block.expanded, expanded);
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        if (block.lowest != UNREACHED<Cost>)
            atomicMin(&next.summary->lowest, static_cast<Wide>(block.lowest));
        if (block.expanded != 0)
            atomicAdd(&tally->expanded, static_cast<Wide>(block.expanded));
        if (block.count != 0)
            block.first = atomicAdd(&next.summary->count, block.count);
        block.clear();
    }
    __syncthreads();
    if (claimed)
        next.list[block.first + place] = offer.position;
}
