// Traces a path back from its target, always by the first edge that is on a shortest path.
#pragma once

#include "hubs.cuh"

template <gwi_corner_mode Mode>
static __device__ __forceinline__ uint32_t cost_of(const Worker &worker, uint32_t corner) {
    if constexpr (Mode == GWI_LOOK_UP)
        return table_cost(worker, worker.starts(), worker.start_count, corner);
    else
        return __ldcg(&worker.costs<Mode>()[corner]);
}

// Keeps only the source's connectors that start a shortest path to the last corner.
static __device__ __forceinline__ void narrow_starts(Worker &worker) {
    const uint32_t count = worker.start_count;
    worker.start_count = 0;
    for (uint32_t first = 0; first < count; first += WARP) {
        const gwi_connector connector = worker.starts()[min(first + lane_index(), count - 1)];
        const uint32_t cost = table_cost(worker, &connector, 1, gwi_arc_corner(worker.traced.arc));
        const bool kept = first + lane_index() < count && cost == worker.traced.length;
        __syncwarp();
        const uint32_t at = claim_index(kept, worker.start_count);
        if (kept)
            worker.starts()[at] = connector;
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
    uint32_t longest = 0;
    for (uint32_t i = lane_index(); i < worker.start_count; i += WARP)
        longest = max(longest, worker.starts()[i].edge.length);
    worker.longest_connector = ~warp_min(~longest);
    if constexpr (Mode == GWI_LOOK_UP)
        narrow_starts(worker);
    if constexpr (Mode == GWI_LOOK_UP_HUBS)
        narrow_entries(worker);
}

// The first of the active lanes whose edge is on a shortest path, or -1.
template <gwi_corner_mode Mode>
static __device__ __forceinline__ int first_shortest(const Worker &worker, bool active,
                                                     gwi_edge edge) {
    const uint32_t corner = gwi_arc_corner(edge.arc);
    const uint32_t rest = worker.traced.length - edge.length;
    active = active && edge.length <= worker.traced.length;
    if constexpr (Mode == GWI_LOOK_UP_HUBS) {
        // Hubs are dear to read, so dead ends are ruled out first.
        active = active &&
                 (rest <= worker.longest_connector || gwi_arc_has_exits(worker.graph(), edge.arc));
        return first_with_cost(worker, active, corner, rest);
    } else {
        return first_lane(active && cost_of<Mode>(worker, corner) == rest);
    }
}

// False at the path's first corner, which costs no more than the longest connector. Before then, an
// edge that is the only one needs no test.
template <gwi_corner_mode Mode>
static __device__ __forceinline__ bool step_back(Worker &worker) {
    const gwi_exits exits = gwi_arc_exits(worker.graph(), worker.traced.arc);
    if (exits.count == 1 && worker.traced.length > worker.longest_connector) {
        const gwi_edge edge = gwi_exit(worker.graph(), exits, 0);
        worker.traced = {edge.arc, worker.traced.length - edge.length};
        return true;
    }
    for (uint32_t first = 0; first < exits.count; first += WARP) {
        const bool active = first + lane_index() < exits.count;
        const gwi_edge edge =
            active ? gwi_exit(worker.graph(), exits, first + lane_index()) : gwi_edge{};
        const int lane = first_shortest<Mode>(worker, active, edge);
        if (lane >= 0) {
            worker.traced = {from_lane(edge.arc, lane),
                             worker.traced.length - from_lane(edge.length, lane)};
            return true;
        }
    }
    return false;
}

// Moves the finished list of turns to the pool.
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
    gwi_note_waypoint(&worker.tracer, worker.tracer.at, true, worker.turn_list(),
                      writable_turns(worker));
    deliver_turn_list(worker);
    return true;
}
