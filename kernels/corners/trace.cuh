// Traces a path back from its target, always by the first edge that is on a shortest path.
#pragma once

#include "corners/worker.cuh"

template <gwi_corner_mode Mode>
static __device__ __forceinline__ uint32_t cost_of(const Worker &worker, uint32_t corner) {
    if constexpr (Mode == GWI_LOOK_UP)
        return gwi_table_cost(worker.job.guide.costs, worker.graph()->count, worker.starts(),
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
        const uint32_t cost = gwi_table_cost(worker.job.guide.costs, worker.graph()->count, &link,
                                             1, gwi_way_corner(worker.traced.way));
        const bool kept = first + lane_index() < count && cost == worker.traced.length;
        __syncwarp();
        const uint32_t at = claim_place(kept, worker.start_count);
        if (kept)
            worker.starts()[at] = link;
    }
    __syncwarp();
}

// Every lane moves the pen, and the first one writes.
static __device__ __forceinline__ uint32_t ink(const Worker &worker) {
    return lane_index() == 0 ? worker.job.rooms[GWI_TRAIL_LIST] : 0;
}

template <gwi_corner_mode Mode>
static __device__ __forceinline__ void start_trace(Worker &worker) {
    const gwi_arrival arrival = worker.arrival;
    worker.pen = gwi_lower_pen(worker.ends()[1 + arrival.target]);
    if (arrival.place == GWI_NOWHERE)
        return;
    const uint32_t last_leg = gwi_leg_length(gwi_leg_between(worker.pen.at, arrival.place));
    worker.traced = {arrival.way, arrival.cost - last_leg};
    if constexpr (Mode == GWI_LOOK_UP)
        narrow_starts(worker);
}

// False at the path's first corner.
template <gwi_corner_mode Mode>
static __device__ __forceinline__ bool step_back(Worker &worker) {
    const gwi_exits exits = gwi_way_exits(worker.graph(), worker.traced.way);
    for (uint32_t first = 0; first < exits.count; first += WARP) {
        gwi_edge edge = {};
        bool shortest = false;
        if (first + lane_index() < exits.count) {
            edge = gwi_exit(worker.graph(), exits, first + lane_index());
            shortest = cost_of<Mode>(worker, gwi_way_corner(edge.way)) + edge.length ==
                       worker.traced.length;
        }
        const int lane = first_lane(shortest);
        if (lane >= 0) {
            worker.traced = {from_lane(edge.way, lane),
                             worker.traced.length - from_lane(edge.length, lane)};
            return true;
        }
    }
    return false;
}

// Moves the finished trail to the pool.
static __device__ __forceinline__ void deliver_trail(Worker &worker) {
    const gwi_corner_job &job = worker.job;
    const uint32_t count = worker.pen.count;
    unsigned long long first = 0;
    if (lane_index() == 0)
        first = atomicAdd(&job.tally->pooled, static_cast<unsigned long long>(count));
    first = from_lane(first, 0);
    if (!worker.has_room(GWI_TRAIL_LIST, count) || first + count > job.pool_room)
        return;
    __syncwarp();
    for (uint32_t i = lane_index(); i < count; i += WARP)
        job.pool[first + i] = worker.trail()[i];
    __syncwarp();
    if (lane_index() == 0)
        job.paths[worker.row] = {static_cast<uint32_t>(first), count, worker.pen.diagonal_steps,
                                 worker.arrival.target};
}

// False if the launch must stop first.
template <gwi_corner_mode Mode>
static __device__ __forceinline__ bool trace(Worker &worker) {
    for (bool more = worker.arrival.place != GWI_NOWHERE; more;) {
        if (worker.out_of_time())
            return false;
        const gwi_place place = worker.graph()->places[gwi_way_corner(worker.traced.way)];
        more = step_back<Mode>(worker);
        gwi_draw_leg(&worker.pen, place, worker.trail(), ink(worker));
    }
    gwi_draw_leg(&worker.pen, worker.ends()[0], worker.trail(), ink(worker));
    gwi_note_waypoint(&worker.pen, worker.pen.at, worker.trail(), ink(worker));
    deliver_trail(worker);
    return true;
}
