// Links a query's ends to the corners in their direct reach, and looks the pairs up in the table.
#pragma once

#include "corners/worker.cuh"

static __device__ __forceinline__ bool clear_line(const gwi_corner_graph *graph, gwi_place from,
                                                  gwi_leg leg) {
    const int steps = leg.diagonal_steps + leg.straight_steps;
    for (int first = 0; first < steps; first += WARP) {
        const int step = first + static_cast<int>(lane_index());
        if (__any_sync(ALL_LANES, step < steps && !gwi_leg_step_open(graph, from, leg, step)))
            return false;
    }
    return true;
}

// Each half of the warp sweeps one end, a lane to a sector, and adds the places that it finds to a
// list of `count` links. A half with GWI_NOWHERE for its end rests. Returns the new count.
static __device__ __forceinline__ uint32_t sweep(const Worker &worker, gwi_place end,
                                                 gwi_link *links, uint32_t count) {
    const gwi_corner_graph *graph = worker.graph();
    const unsigned sector = lane_index() % GWI_SECTORS;
    gwi_fan fan = {};
    gwi_place found = GWI_NOWHERE;
    if (end != GWI_NOWHERE && !gwi_is_corner(gwi_cell_at(graph, end)))
        fan = gwi_open_fan(graph, end, static_cast<int>(sector));
    else if (sector == 0)
        found = end;
    do {
        if (fan.open)
            found = gwi_sweep_fan(graph, &fan);
        const unsigned votes = __ballot_sync(ALL_LANES, found != GWI_NOWHERE);
        const unsigned half = votes >> (lane_index() - sector) & 0xFFFF;
        const uint32_t at = count + __popc(half & ((1U << sector) - 1));
        if (found != GWI_NOWHERE && at < worker.job.rooms[GWI_LINK_LIST])
            links[at].place = found;
        count += __popc(half);
        found = GWI_NOWHERE;
    } while (__any_sync(ALL_LANES, fan.open));
    __syncwarp();
    return count;
}

// Makes links of the places from `count` to `swept`, and keeps those that lead on.
static __device__ __forceinline__ void finish_links(const gwi_corner_graph *graph, gwi_link *links,
                                                    uint32_t &count, uint32_t swept, gwi_place end,
                                                    uint32_t target, gwi_place other) {
    for (uint32_t first = count; first < swept; first += WARP) {
        gwi_link link = {};
        bool kept = first + lane_index() < swept;
        if (kept) {
            const gwi_place place = links[first + lane_index()].place;
            link = {gwi_edge_to(graph, end, place), place, target};
            kept = gwi_link_leads_on(graph, link, other);
        }
        __syncwarp();
        const uint32_t at = claim_place(kept, count);
        if (kept)
            links[at] = link;
    }
    __syncwarp();
}

// Links the next target unless it is in a clear line, and with it the source if that has no links.
static __device__ __forceinline__ void link_target(Worker &worker) {
    const uint32_t index = worker.next_target++;
    const gwi_place source = worker.ends()[0];
    const gwi_place target = worker.ends()[1 + index];
    const gwi_leg leg = gwi_leg_between(source, target);
    if (gwi_leg_length(leg) > worker.bound)
        return;
    if (clear_line(worker.graph(), source, leg)) {
        worker.arrive(gwi_direct_arrival(gwi_leg_length(leg), index));
        return;
    }
    const bool for_source = lane_index() < GWI_SECTORS;
    const gwi_place end = !for_source ? target : worker.start_count ? GWI_NOWHERE : source;
    const uint32_t swept = sweep(worker, end, for_source ? worker.starts() : worker.goals(),
                                 for_source ? worker.start_count : worker.goal_count);
    const uint32_t starts = from_lane(swept, 0);
    const uint32_t goals = from_lane(swept, GWI_SECTORS);
    if (!worker.has_room(GWI_LINK_LIST, max(starts, goals)))
        return;
    finish_links(worker.graph(), worker.starts(), worker.start_count, starts, source, 0,
                 worker.job.targets_per_row == 1 ? target : GWI_NOWHERE);
    finish_links(worker.graph(), worker.goals(), worker.goal_count, goals, target, index, source);
}

// Neighbouring lanes take neighbouring goal links, which lie close in a row of the table. Lanes
// that are left over share out the start links.
static __device__ __forceinline__ void look_up(Worker &worker) {
    unsigned columns = WARP;
    while (columns / 2 >= worker.goal_count)
        columns /= 2;
    const uint32_t share = (worker.start_count * columns + WARP - 1) / WARP;
    const uint32_t first = min(lane_index() / columns * share, worker.start_count);
    const uint32_t count = min(share, worker.start_count - first);
    gwi_arrival best = gwi_direct_arrival(GWI_FAR, 0);
    for (uint32_t i = lane_index() % columns; i < worker.goal_count; i += columns) {
        const gwi_link link = worker.goals()[i];
        const uint32_t cost =
            gwi_table_cost(worker.job.guide.costs, worker.graph()->count, worker.starts() + first,
                           count, gwi_way_corner(link.edge.way));
        best = gwi_better_arrival(best, gwi_arrival_by(link, cost));
    }
    worker.arrive(best);
}
