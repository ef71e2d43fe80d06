// Traces a path back from its target, always by the first edge that is on a shortest path.
#pragma once

#include "worker.cuh"

template <gwi_corner_mode Mode>
static __device__ __forceinline__ uint32_t cost_of(const Worker &worker, uint32_t corner) {
    if constexpr (Mode == GWI_LOOK_UP)
        return gwi_table_cost(worker.work.table.costs, worker.graph()->count, worker.starts(),
                              worker.start_count, corner);
    else
        return __ldcg(&worker.costs<Mode>()[corner]);
}

// Keeps only the source's links that start a shortest path to the last corner.
static __device__ __forceinline__ void narrow_starts(Worker &worker) {
    const uint32_t count = worker.start_count;
    worker.start_count = 0;
    for (uint32_t first = 0; first < count; first += WARP) {
        const gwi_link link = worker.starts()[min(first + lane_index(), count - 1)];
        const uint32_t cost = gwi_table_cost(worker.work.table.costs, worker.graph()->count, &link,
                                             1, gwi_arc_corner(worker.traced.arc));
        const bool kept = first + lane_index() < count && cost == worker.traced.length;
        __syncwarp();
        const uint32_t at = claim_index(kept, worker.start_count);
        if (kept)
            worker.starts()[at] = link;
    }
    __syncwarp();
}

// Every lane moves the tracer, and the first one writes.
static __device__ __forceinline__ uint32_t writable_turns(const Worker &worker) {
    return lane_index() == 0 ? worker.work.capacities[GWI_TURN_LIST] : 0;
}

template <gwi_corner_mode Mode>
static __device__ __forceinline__ void start_trace(Worker &worker) {
    const gwi_arrival arrival = worker.arrival;
    worker.tracer = gwi_begin_tracer(worker.ends()[1 + arrival.target]);
    if (arrival.position == GWI_NOWHERE)
        return;
    const uint32_t last_leg = gwi_leg_length(gwi_leg_between(worker.tracer.at, arrival.position));
    worker.traced = {arrival.arc, arrival.cost - last_leg};
    if constexpr (Mode == GWI_LOOK_UP)
        narrow_starts(worker);
}

// False at the path's first corner.
template <gwi_corner_mode Mode>
static __device__ __forceinline__ bool step_back(Worker &worker) {
    const gwi_exits exits = gwi_arc_exits(worker.graph(), worker.traced.arc);
    for (uint32_t first = 0; first < exits.count; first += WARP) {
        gwi_edge edge = {};
        bool shortest = false;
        if (first + lane_index() < exits.count) {
            edge = gwi_exit(worker.graph(), exits, first + lane_index());
            shortest = cost_of<Mode>(worker, gwi_arc_corner(edge.arc)) + edge.length ==
                       worker.traced.length;
        }
        const int lane = first_lane(shortest);
        if (lane >= 0) {
            worker.traced = {from_lane(edge.arc, lane),
                             worker.traced.length - from_lane(edge.length, lane)};
            return true;
        }
    }
    return false;
}

// Moves the finished turn_list to the pool.
static __device__ __forceinline__ void deliver_turn_list(Worker &worker) {
    const gwi_corner_work &work = worker.work;
    const uint32_t count = worker.tracer.count;
    unsigned long long first = 0;
    if (lane_index() == 0)
        first = atomicAdd(&work.tally->pooled, static_cast<unsigned long long>(count));
    first = from_lane(first, 0);
    if (!worker.fits(GWI_TURN_LIST, count) || first + count > work.pool_capacity)
        return;
    __syncwarp();
    for (uint32_t i = lane_index(); i < count; i += WARP)
        work.pool[first + i] = worker.turn_list()[i];
    __syncwarp();
    if (lane_index() == 0)
        work.paths[worker.query] = {static_cast<uint32_t>(first), count,
                                    worker.tracer.diagonal_steps, worker.arrival.target};
}

// False if the launch must stop first.
template <gwi_corner_mode Mode>
static __device__ __forceinline__ bool trace(Worker &worker) {
    for (bool more = worker.arrival.position != GWI_NOWHERE; more;) {
        if (worker.out_of_time())
            return false;
        const gwi_position position = worker.graph()->positions[gwi_arc_corner(worker.traced.arc)];
        more = step_back<Mode>(worker);
        gwi_trace_leg(&worker.tracer, position, worker.turn_list(), writable_turns(worker));
    }
    gwi_trace_leg(&worker.tracer, worker.ends()[0], worker.turn_list(), writable_turns(worker));
    gwi_note_waypoint(&worker.tracer, worker.tracer.at, worker.turn_list(), writable_turns(worker));
    deliver_turn_list(worker);
    return true;
}
