// Connects a query's ends to the corners in their direct reach, and looks the pairs up in the
// table.
#pragma once

#include "worker.cuh"

static __device__ __forceinline__ bool clear_line(const gwi_corner_graph *graph, gwi_position from,
                                                  gwi_leg leg) {
    const int steps = leg.diagonal_steps + leg.straight_steps;
    for (int first = 0; first < steps; first += WARP) {
        const int step = first + static_cast<int>(lane_index());
        if (__any_sync(ALL_LANES, step < steps && !gwi_leg_step_open(graph, from, leg, step)))
            return false;
    }
    return true;
}

// Half of the warp sweeps an end. A quad of its lanes walks each diagonal, a cell to a lane.
constexpr unsigned HALF_WARP = WARP / 2;
constexpr unsigned QUAD = HALF_WARP / 4;

// The votes of this lane's group of neighbouring lanes.
template <unsigned Lanes>
static __device__ __forceinline__ unsigned group_votes(bool vote) {
    return __ballot_sync(ALL_LANES, vote) >> (lane_index() / Lanes * Lanes) & ((1U << Lanes) - 1);
}

// Those of them that come from lanes before this one.
template <unsigned Lanes>
static __device__ __forceinline__ unsigned earlier_votes(unsigned votes) {
    return votes & ((1U << lane_index() % Lanes) - 1);
}

// Whether this lane's ray is the shortest yet on its side of the quad's diagonal.
static __device__ __forceinline__ bool shortest_yet(int steps, int &shortest) {
    bool holds = false;
    for (unsigned member = 0; member < QUAD; member++) {
        const int theirs = __shfl_sync(ALL_LANES, steps, static_cast<int>(member), QUAD);
        holds |= member == lane_index() % QUAD && steps < shortest;
        shortest = min(shortest, theirs);
    }
    return holds;
}

// Adds each lane's position, unless that is GWI_NOWHERE, to its half's list.
static __device__ __forceinline__ void note_positions(const Worker &worker, gwi_position position,
                                                      gwi_connector *connectors, uint32_t &count) {
    const unsigned votes = group_votes<HALF_WARP>(position != GWI_NOWHERE);
    const uint32_t at = count + __popc(earlier_votes<HALF_WARP>(votes));
    if (position != GWI_NOWHERE && at < worker.work.capacities[GWI_CONNECTOR_LIST])
        connectors[at].position = position;
    count += __popc(votes);
}

// Adds the positions of the corners in direct reach of an end to a list of `count` connectors, and
// returns the new count. See gwi_cast_ray(). A half with GWI_NOWHERE for its end rests.
static __device__ __forceinline__ uint32_t sweep(const Worker &worker, gwi_position end,
                                                 gwi_connector *connectors, uint32_t count) {
    const gwi_corner_graph *graph = worker.graph();
    const int diagonal = static_cast<int>(lane_index() % HALF_WARP / QUAD * 2 + 1);
    gwi_position at = gwi_position_step(end, diagonal, static_cast<int>(lane_index() % QUAD));
    int shortest[2] = {GWI_NO_RAY, GWI_NO_RAY};
    for (bool walking = end != GWI_NOWHERE; __any_sync(ALL_LANES, walking);) {
        // A lane reads before it knows whether the walk gets as far as its cell.
        const bool inside =
            walking && gwi_position_x(at) < graph->pitch && gwi_position_y(at) < graph->rows;
        const gwi_position position = inside ? at : 0;
        const uint32_t cell = gwi_cell_at(graph, position);
        const int steps[2] = {gwi_steps_to_stop(graph, position, gwi_beside(diagonal, 0)),
                              gwi_steps_to_stop(graph, position, gwi_beside(diagonal, 1))};
        const bool corner = gwi_is_corner(cell);
        const unsigned halts = group_votes<QUAD>(corner || !gwi_can_move(cell, diagonal));
        const bool reached = walking && !earlier_votes<QUAD>(halts);
        const bool casts = reached && !corner;

        // The end lies on all four diagonals, and each of its own rays is beside two.
        gwi_position found[2] = {GWI_NOWHERE, GWI_NOWHERE};
        if (reached && corner && (at != end || diagonal == GWI_NORTH_EAST))
            found[0] = at;
        for (int side = 0; side < 2; side++)
            if (shortest_yet(casts ? steps[side] : int{GWI_NO_RAY}, shortest[side]) &&
                (at != end || side == 0))
                found[side] = gwi_corner_ahead(graph, at, gwi_beside(diagonal, side), steps[side]);
        note_positions(worker, found[0], connectors, count);
        note_positions(worker, found[1], connectors, count);
        walking = walking && !halts;
        at = gwi_position_step(at, diagonal, QUAD);
    }
    __syncwarp();
    return count;
}

// Makes connectors of the positions from `count` to `swept`, and keeps those that lead on.
static __device__ __forceinline__ void finish_connectors(const gwi_corner_graph *graph,
                                                         gwi_connector *connectors, uint32_t &count,
                                                         uint32_t swept, gwi_position end,
                                                         uint32_t target, gwi_position other) {
    for (uint32_t first = count; first < swept; first += WARP) {
        gwi_connector connector = {};
        bool kept = first + lane_index() < swept;
        if (kept) {
            const gwi_position position = connectors[first + lane_index()].position;
            connector = {gwi_edge_along(graph, gwi_leg_between(end, position), position), position,
                         target};
            kept = gwi_connector_leads_on(graph, connector, other);
        }
        __syncwarp();
        const uint32_t at = claim_index(kept, count);
        if (kept)
            connectors[at] = connector;
    }
    __syncwarp();
}

// Connects the next target unless it is in a clear line, and with it the source if that has no
// connectors.
static __device__ __forceinline__ void connector_target(Worker &worker) {
    const uint32_t index = worker.next_target++;
    const gwi_position source = worker.ends()[0];
    const gwi_position target = worker.ends()[1 + index];
    const gwi_leg leg = gwi_leg_between(source, target);
    if (gwi_leg_length(leg) > worker.bound)
        return;
    if (clear_line(worker.graph(), source, leg)) {
        worker.arrive(gwi_direct_arrival(gwi_leg_length(leg), index));
        return;
    }
    const bool for_source = lane_index() < HALF_WARP;
    const gwi_position end = !for_source ? target : worker.start_count ? GWI_NOWHERE : source;
    const uint32_t swept = sweep(worker, end, for_source ? worker.starts() : worker.goals(),
                                 for_source ? worker.start_count : worker.goal_count);
    const uint32_t starts = from_lane(swept, 0);
    const uint32_t goals = from_lane(swept, HALF_WARP);
    if (!worker.fits(GWI_CONNECTOR_LIST, max(starts, goals)))
        return;
    finish_connectors(worker.graph(), worker.starts(), worker.start_count, starts, source, 0,
                      worker.work.targets_per_query == 1 ? target : GWI_NOWHERE);
    finish_connectors(worker.graph(), worker.goals(), worker.goal_count, goals, target, index,
                      source);
}

// Neighbouring lanes take neighbouring goal connectors, which lie close in a row of the table.
// Lanes that are left over share out the start connectors.
static __device__ __forceinline__ void look_up(Worker &worker) {
    unsigned columns = WARP;
    while (columns / 2 >= worker.goal_count)
        columns /= 2;
    const uint32_t share = (worker.start_count * columns + WARP - 1) / WARP;
    const uint32_t first = min(lane_index() / columns * share, worker.start_count);
    const uint32_t count = min(share, worker.start_count - first);
    gwi_arrival best = gwi_direct_arrival(GWI_FAR, 0);
    for (uint32_t i = lane_index() % columns; i < worker.goal_count; i += columns) {
        const gwi_connector connector = worker.goals()[i];
        const uint32_t cost =
            table_cost(worker, worker.starts() + first, count, gwi_arc_corner(connector.edge.arc));
        best = gwi_better_arrival(best, gwi_arrival_by(connector, cost));
    }
    worker.arrive(best);
}
