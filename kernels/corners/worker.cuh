// A warp at work on a row. All its lanes hold the same state, and take the same branches on it.
#pragma once

#include "corners/corners.h"
#include "corners/lanes.cuh"

constexpr uint32_t TURNS_BETWEEN_CLOCKS = 8;

struct Worker : gwi_corner_slot {
    const gwi_corner_job &job;
    uint32_t warp;
    uint64_t deadline;
    uint32_t turns, expanded, steps; // In this launch.
    bool cramped;                    // A list was too short for this row.

    __device__ const gwi_corner_graph *graph() const {
        return &job.graph;
    }

    __device__ const gwi_place *ends() const {
        return job.ends + size_t{row} * (1 + job.targets_per_row);
    }

    __device__ gwi_link *starts() const {
        return job.links + size_t{warp} * 2 * job.rooms[GWI_LINK_LIST];
    }

    __device__ gwi_link *goals() const {
        return starts() + job.rooms[GWI_LINK_LIST];
    }

    __device__ gwi_visit *due() const {
        return job.visits + size_t{warp} * 2 * job.rooms[GWI_VISIT_LIST];
    }

    __device__ gwi_visit *deferred() const {
        return due() + job.rooms[GWI_VISIT_LIST];
    }

    __device__ gwi_place *trail() const {
        return job.trails + size_t{warp} * job.rooms[GWI_TRAIL_LIST];
    }

    __device__ uint32_t *touched() const {
        return job.touched + size_t{warp} * job.touched_room;
    }

    // A flood works in its row of the guide. Atomics write these, so read them with __ldcg.
    template <gwi_corner_mode Mode>
    __device__ uint32_t *costs() const {
        return Mode == GWI_FLOOD ? job.guide.costs + size_t{row} * job.graph.count
                                 : job.costs + warp * gwi_corner_cost_room(graph());
    }

    __device__ bool late() const {
        return __any_sync(ALL_LANES, clock_ns() >= deadline);
    }

    // For each turn of a loop that may be long. A launch always gets some turns.
    __device__ bool out_of_time() {
        return ++turns % TURNS_BETWEEN_CLOCKS == 0 && late();
    }

    // Whether a list can hold that many. If not, the row is spoilt and the host is told.
    __device__ bool has_room(gwi_corner_list list, uint32_t count) {
        if (count <= job.rooms[list])
            return true;
        cramped = true;
        if (lane_index() == 0)
            atomicMax(&job.tally->needs[list], count);
        return false;
    }

    // Takes the best of the lanes' arrivals.
    __device__ void arrive(gwi_arrival own) {
        const uint32_t cost = warp_min(own.cost);
        if (cost > bound || cost >= GWI_FAR)
            return;
        const uint32_t target = warp_min(own.cost == cost ? own.target : UINT32_MAX);
        const bool tied = own.cost == cost && own.target == target;
        const gwi_place place = warp_min(tied ? own.place : GWI_NOWHERE);
        const gwi_way way = warp_min(tied && own.place == place ? own.way : UINT32_MAX);
        arrival = gwi_better_arrival(arrival, {cost, target, place, way});
        bound = cost;
    }
};
