// A warp at work on a query. All its lanes hold the same state, and take the same branches on it.
#pragma once

#include "kernels/lanes.cuh"
#include "work.h"

constexpr uint32_t TURNS_BETWEEN_CLOCKS = 8;

struct Worker : gwi_corner_warp {
    const gwi_corner_work &work;
    uint32_t warp;
    uint64_t deadline;
    uint32_t turns, expanded, steps; // In this launch.
    bool list_full;                  // A list was too short for this query.

    __device__ const gwi_corner_graph *graph() const {
        return &work.graph;
    }

    __device__ const gwi_position *ends() const {
        return work.ends + size_t{query} * (1 + work.targets_per_query);
    }

    __device__ gwi_connector *starts() const {
        return work.connectors + size_t{warp} * 2 * work.capacities[GWI_CONNECTOR_LIST];
    }

    __device__ gwi_connector *goals() const {
        return starts() + work.capacities[GWI_CONNECTOR_LIST];
    }

    __device__ gwi_visit *due() const {
        return work.visits + size_t{warp} * 2 * work.capacities[GWI_VISIT_LIST];
    }

    __device__ gwi_visit *deferred() const {
        return due() + work.capacities[GWI_VISIT_LIST];
    }

    __device__ gwi_position *turn_list() const {
        return work.turn_lists + size_t{warp} * work.capacities[GWI_TURN_LIST];
    }

    __device__ uint32_t *touched() const {
        return work.touched + size_t{warp} * work.touched_capacity;
    }

    __device__ gwi_hub *entries() const {
        return work.entries + size_t{warp} * work.capacities[GWI_HUB_LIST];
    }

    __device__ unsigned long long *lower_hubs() const {
        return work.lower_hubs + size_t{warp} * 2 * work.capacities[GWI_HUB_LIST];
    }

    // A flood works in its source's part of the table. Atomics write these, so read them with
    // __ldcg.
    template <gwi_corner_mode Mode>
    __device__ uint32_t *costs() const {
        uint32_t *flooded = work.table.costs ? work.table.costs : work.landmarks;
        return Mode == GWI_FLOOD ? flooded + size_t{query} * work.graph.count
                                 : work.costs + warp * gwi_corner_cost_capacity(graph());
    }

    __device__ bool late() const {
        return __any_sync(ALL_LANES, clock_ns() >= deadline);
    }

    // For each turn of a loop that may be long. A launch always gets some turns.
    __device__ bool out_of_time() {
        return ++turns % TURNS_BETWEEN_CLOCKS == 0 && late();
    }

    // Whether a list can hold that many. If not, the query is spoilt and the host is told.
    __device__ bool fits(gwi_corner_list list, uint32_t count) {
        if (count <= work.capacities[list])
            return true;
        list_full = true;
        if (lane_index() == 0)
            atomicMax(&work.tally->needs[list], count);
        return false;
    }

    // Takes the best of the lanes' arrivals.
    __device__ void arrive(gwi_arrival own) {
        const uint32_t cost = warp_min(own.cost);
        if (cost > bound || cost >= GWI_FAR)
            return;
        const uint32_t target = warp_min(own.cost == cost ? own.target : UINT32_MAX);
        const bool tied = own.cost == cost && own.target == target;
        const gwi_position position = warp_min(tied ? own.position : GWI_NOWHERE);
        const gwi_arc arc = warp_min(tied && own.position == position ? own.arc : UINT32_MAX);
        arrival = gwi_better_arrival(arrival, {cost, target, position, arc});
        bound = cost;
    }
};

// The lane whose items include the one of that index, given where each lane's items end.
static __device__ __forceinline__ int owner_of(uint32_t index, uint32_t end) {
    int owner = 0;
    for (int step = WARP / 2; step > 0; step /= 2)
        owner += from_lane(end, owner + step - 1) <= index ? step : 0;
    return owner;
}

// The cost to a corner through the best of some of the source's connectors, by a full table.
static __device__ __forceinline__ uint32_t table_cost(const Worker &worker,
                                                      const gwi_connector *connectors,
                                                      uint32_t count, uint32_t corner) {
    uint32_t best = GWI_FAR;
    for (uint32_t i = 0; i < count; i++) {
        const gwi_edge edge = connectors[i].edge;
        best = min(best, edge.length +
                             gwi_table_row(&worker.work.table, gwi_arc_corner(edge.arc))[corner]);
    }
    return best;
}
