// A warp's search of the corner graph, in the bands that corner_query.h describes. One step takes
// up to 32 due visits, and shares their edges out over the lanes.
#pragma once

#include "worker.cuh"

// The fewest corners to a band. A flood has no goal to overshoot, and can afford more.
template <gwi_corner_mode Mode>
constexpr uint32_t LEAST_BAND = Mode == GWI_FLOOD ? 64 : 24;

template <gwi_corner_mode Mode>
static __device__ __forceinline__ uint32_t estimate(const Worker &worker, uint32_t corner) {
    if constexpr (Mode == GWI_FLOOD)
        return 0;
    const gwi_position position = worker.graph()->positions[corner];
    uint32_t bound = gwi_estimate(&worker.frontier.heuristic, gwi_position_x(position),
                                  gwi_position_y(position));
    if (worker.work.landmarks)
        for (const gwi_landmark_range &range : worker.frontier.ranges)
            bound = gwi_raise_estimate(worker.work.landmarks, range, corner, bound);
    return bound;
}

// Queues each wanted visit: as due if it is within the band, else as deferred.
static __device__ __forceinline__ void queue_visits(Worker &worker, bool wanted, gwi_visit visit) {
    gwi_corner_frontier &frontier = worker.frontier;
    const bool due = visit.f <= frontier.band.threshold;
    const uint32_t turn = claim_index(wanted && due, frontier.due_tail);
    const uint32_t index = claim_index(wanted && !due, frontier.deferred_count);
    if (wanted)
        *(due ? worker.due() + (turn & (worker.work.capacities[GWI_VISIT_LIST] - 1))
              : worker.deferred() + index) = visit;
}

// Each active lane relaxes one edge.
template <gwi_corner_mode Mode>
static __device__ __forceinline__ void relax(Worker &worker, bool active, gwi_edge edge,
                                             uint32_t from_cost) {
    gwi_corner_frontier &frontier = worker.frontier;
    const uint32_t longest = max(frontier.due_tail - frontier.due_head, frontier.deferred_count);
    if (!worker.fits(GWI_VISIT_LIST, longest + WARP))
        return;
    const uint32_t corner = gwi_arc_corner(edge.arc);
    gwi_visit visit = {edge.arc, from_cost + edge.length, 0};
    const bool too_high = visit.cost > (Mode == GWI_FLOOD ? GWI_TABLE_CEILING : GWI_CEILING);
    frontier.overflowed |= __any_sync(ALL_LANES, active && too_high && visit.cost <= worker.bound);
    uint32_t known = 0;
    if (active && !too_high) {
        // The estimate's loads do not wait for the atomic, though many turn out not to be needed.
        known = atomicMin(&worker.costs<Mode>()[corner], visit.cost);
        visit.f = visit.cost + estimate<Mode>(worker, corner);
    }
    if constexpr (Mode == GWI_SEARCH) {
        const uint32_t at = claim_index(known == GWI_FAR, frontier.touched_count);
        if (known == GWI_FAR && at < worker.work.touched_capacity)
            worker.touched()[at] = corner;
    }
    queue_visits(worker, visit.cost < known && visit.f <= worker.bound, visit);
}

template <gwi_corner_mode Mode>
static __device__ __forceinline__ void expand(Worker &worker) {
    gwi_corner_frontier &frontier = worker.frontier;
    const uint32_t taken = min(frontier.due_tail - frontier.due_head, WARP);
    gwi_visit visit = {};
    gwi_exits exits = {};
    bool fresh = false;
    if (lane_index() < taken) {
        visit = worker.due()[(frontier.due_head + lane_index()) &
                             (worker.work.capacities[GWI_VISIT_LIST] - 1)];
        exits = gwi_arc_exits(worker.graph(), visit.arc);
        fresh = __ldcg(&worker.costs<Mode>()[gwi_arc_corner(visit.arc)]) == visit.cost;
    }
    __syncwarp();
    frontier.due_head += taken;
    const uint32_t expanded = __popc(__ballot_sync(ALL_LANES, fresh));
    frontier.band.expanded += expanded;
    worker.expanded += expanded;

    const uint32_t count = fresh ? exits.count : 0;
    const uint32_t end = running_sum(count);
    const uint32_t total = from_lane(end, WARP - 1);
    for (uint32_t first = 0; first < total; first += WARP) {
        const uint32_t index = first + lane_index();
        const int owner = owner_of(index, end);
        // Shifted so that an index among all the lanes' edges finds the owner's.
        const gwi_exits theirs = {from_lane(exits.first - (end - count), owner), 0,
                                  from_lane(exits.end, owner), from_lane(exits.degree, owner)};
        const gwi_edge edge = index < total ? gwi_exit(worker.graph(), theirs, index) : gwi_edge{};
        relax<Mode>(worker, index < total, edge, from_lane(visit.cost, owner));
    }
    __syncwarp();
}

static __device__ __forceinline__ void gather_arrivals(Worker &worker) {
    gwi_arrival best = gwi_direct_arrival(GWI_FAR, 0);
    for (uint32_t i = lane_index(); i < worker.goal_count; i += WARP) {
        const gwi_connector connector = worker.goals()[i];
        const uint32_t cost =
            __ldcg(&worker.costs<GWI_SEARCH>()[gwi_arc_corner(connector.edge.arc)]);
        best = gwi_better_arrival(best, gwi_arrival_by(connector, cost));
    }
    worker.arrive(best);
}

// Makes the next band's visits due. False if the search is over.
template <gwi_corner_mode Mode>
static __device__ __forceinline__ bool raise_threshold(Worker &worker) {
    gwi_corner_frontier &frontier = worker.frontier;
    if constexpr (Mode == GWI_SEARCH)
        gather_arrivals(worker);
    const uint32_t count = frontier.deferred_count;
    if (frontier.band.threshold >= worker.bound || count == 0)
        return false;
    frontier.band = gwi_next_band(frontier.band, count, LEAST_BAND<Mode>, worker.bound);
    frontier.deferred_count = 0;
    for (uint32_t first = 0; first < count; first += WARP) {
        const bool active = first + lane_index() < count;
        const gwi_visit visit = active ? worker.deferred()[first + lane_index()] : gwi_visit{};
        __syncwarp();
        queue_visits(worker, active, visit);
    }
    __syncwarp();
    return true;
}

// False if the launch must stop first.
template <gwi_corner_mode Mode>
static __device__ __forceinline__ bool search(Worker &worker) {
    while (!worker.list_full) {
        if (worker.frontier.due_head == worker.frontier.due_tail) {
            if (!raise_threshold<Mode>(worker))
                break;
            continue;
        }
        if (worker.steps >= worker.work.steps || worker.out_of_time())
            return false;
        expand<Mode>(worker);
        worker.steps++;
    }
    return true;
}

// Undoes the last search's costs.
static __device__ __forceinline__ void clear_costs(const Worker &worker) {
    uint32_t *costs = worker.costs<GWI_SEARCH>();
    if (worker.frontier.touched_count <= worker.work.touched_capacity) {
        for (uint32_t i = lane_index(); i < worker.frontier.touched_count; i += WARP)
            costs[worker.touched()[i]] = GWI_FAR;
    } else {
        for (size_t i = lane_index(); i < gwi_corner_cost_capacity(worker.graph()) / 4; i += WARP)
            reinterpret_cast<uint4 *>(costs)[i] = make_uint4(GWI_FAR, GWI_FAR, GWI_FAR, GWI_FAR);
    }
    __syncwarp();
}

// Each lane offers the best of some neighbouring landmarks, and the best offers are taken. Returns
// the highest bound that any puts on the path.
static __device__ __forceinline__ uint32_t choose_landmarks(Worker &worker) {
    const uint32_t *costs = worker.work.landmarks;
    const uint32_t landmarks = gwi_landmark_count(worker.graph()->count);
    const uint32_t share = (landmarks + WARP - 1) / WARP;
    gwi_landmark_range offer = {
        .offset = 0, .nearest = 0, .farthest = GWI_FAR}; // This one says nothing.
    uint32_t worth = 0;
    for (uint32_t i = lane_index() * share; i < min((lane_index() + 1) * share, landmarks); i++) {
        const uint32_t offset = i * worker.graph()->count;
        const gwi_landmark_range range =
            gwi_measure_landmark(costs, offset, worker.goals(), worker.goal_count);
        const uint32_t own =
            gwi_landmark_path_bound(costs, range, worker.starts(), worker.start_count);
        offer = own >= worth ? range : offer;
        worth = max(worth, own);
    }
    const uint32_t highest = ~warp_min(~worth);
    for (gwi_landmark_range &range : worker.frontier.ranges) {
        const int lane = first_lane(~worth == warp_min(~worth));
        range = {from_lane(offer.offset, lane), from_lane(offer.nearest, lane),
                 from_lane(offer.farthest, lane)};
        worth = static_cast<int>(lane_index()) == lane ? 0 : worth;
    }
    return highest;
}

static __device__ __forceinline__ gwi_heuristic aim_at_targets(const Worker &worker) {
    uint32_t left = UINT32_MAX;
    uint32_t top = UINT32_MAX;
    uint32_t right = 0;
    uint32_t bottom = 0;
    for (uint32_t i = lane_index(); i < worker.work.targets_per_query; i += WARP) {
        const uint32_t x = gwi_position_x(worker.ends()[1 + i]);
        const uint32_t y = gwi_position_y(worker.ends()[1 + i]);
        left = min(left, x), right = max(right, x);
        top = min(top, y), bottom = max(bottom, y);
    }
    return {static_cast<int32_t>(warp_min(left)),
            static_cast<int32_t>(warp_min(top)),
            static_cast<int32_t>(~warp_min(~right)),
            static_cast<int32_t>(~warp_min(~bottom)),
            GWI_STRAIGHT,
            2 * GWI_STRAIGHT - GWI_DIAGONAL,
            UINT32_MAX};
}

// Starts from the source's connectors, unless a landmark shows that no target can be reached.
static __device__ __forceinline__ void seed_search(Worker &worker) {
    clear_costs(worker);
    worker.frontier = {.heuristic = aim_at_targets(worker)};
    const gwi_position source = worker.ends()[0];
    uint32_t lowest =
        gwi_estimate(&worker.frontier.heuristic, gwi_position_x(source), gwi_position_y(source));
    if (worker.work.landmarks)
        lowest = max(lowest, choose_landmarks(worker));
    worker.frontier.band = gwi_first_band(lowest);
    for (uint32_t first = 0; first < worker.start_count && lowest < GWI_SEPARATED; first += WARP) {
        const bool active = first + lane_index() < worker.start_count;
        const gwi_edge edge = active ? worker.starts()[first + lane_index()].edge : gwi_edge{};
        relax<GWI_SEARCH>(worker, active, edge, 0);
    }
    __syncwarp();
}

static __device__ __forceinline__ void seed_flood(Worker &worker) {
    worker.frontier = {.band = gwi_first_band(0)};
    const uint32_t corner =
        worker.work.table.costs
            ? worker.query
            : gwi_landmark_corner(worker.graph(), static_cast<int>(worker.query),
                                  static_cast<int>(gwi_landmark_count(worker.graph()->count)));
    relax<GWI_FLOOD>(worker, lane_index() == 0, {gwi_whole_arc(corner), 0}, 0);
    __syncwarp();
}
