// Looks a query up in a table with hubs, as corner_table.h describes. The source's top hubs are
// kept in a list, and its lower ones in a small hash table. The goals' hubs are read where they
// lie.
#pragma once

#include "worker.cuh"

// A hub of one lane's corner, as another lane sees it.
struct SharedHub {
    gwi_hub hub;
    int owner;
    bool active, top;
};

// Each lane gives the hubs of one corner, and they are then shared out over all the lanes. Every
// lane calls `visit` equally often.
template <class Visit>
static __device__ __forceinline__ void share_hubs(const Worker &worker, gwi_hub_range range,
                                                  Visit visit) {
    const uint32_t end = running_sum(range.end - range.first);
    const uint32_t total = from_lane(end, WARP - 1);
    for (uint32_t first = 0; first < total; first += WARP) {
        const uint32_t index = first + lane_index();
        const int owner = owner_of(index, end);
        const uint32_t at = from_lane(range.end - end, owner) + index;
        const gwi_hub hub = index < total ? worker.work.table.hubs[at] : gwi_hub{};
        visit(SharedHub{hub, owner, index < total, hub.number < worker.work.table.side});
    }
}

enum class Hubs { Top, Lower };

// Visits one kind of the hubs of some connectors, with the connector's length added, and the
// connector's index.
template <Hubs Kind, class Visit>
static __device__ __forceinline__ void visit_connector_hubs(const Worker &worker,
                                                            const gwi_connector *connectors,
                                                            uint32_t count, Visit visit) {
    for (uint32_t first = 0; first < count; first += WARP) {
        gwi_edge edge = {};
        gwi_hub_range range = {};
        if (first + lane_index() < count) {
            edge = connectors[first + lane_index()].edge;
            range = gwi_hubs_of(&worker.work.table, gwi_arc_corner(edge.arc));
            (Kind == Hubs::Top ? range.end : range.first) = range.lower;
        }
        share_hubs(worker, range, [&](SharedHub shared) {
            shared.hub.cost += from_lane(edge.length, shared.owner);
            visit(shared.active, shared.hub, first + static_cast<uint32_t>(shared.owner));
        });
    }
}

// ---- The source's lower hubs. A slot holds a hub's number above its cost.

constexpr unsigned long long EMPTY_SLOT = ~0ULL;

static __device__ __forceinline__ uint32_t first_slot(const Worker &worker, uint32_t number) {
    return number * 0x9E3779B1U >> 8 & (worker.hubs.slot_count - 1);
}

static __device__ __forceinline__ void store_lower_hub(const Worker &worker, gwi_hub hub) {
    const unsigned long long word = static_cast<unsigned long long>(hub.number) << 32 | hub.cost;
    for (uint32_t slot = first_slot(worker, hub.number);; slot++) {
        unsigned long long *place = worker.lower_hubs() + (slot & (worker.hubs.slot_count - 1));
        const unsigned long long held = atomicCAS(place, EMPTY_SLOT, word);
        if (held >> 32 == hub.number && word < held)
            atomicMin(place, word);
        if (held >> 32 == hub.number || held == EMPTY_SLOT)
            return;
    }
}

static __device__ __forceinline__ uint32_t lower_hub_cost(const Worker &worker, uint32_t number) {
    for (uint32_t slot = first_slot(worker, number);; slot++) {
        const unsigned long long held =
            __ldcg(worker.lower_hubs() + (slot & (worker.hubs.slot_count - 1)));
        if (held >> 32 == number)
            return static_cast<uint32_t>(held);
        if (held == EMPTY_SLOT)
            return GWI_FAR;
    }
}

static __device__ __forceinline__ void store_lower_hubs(Worker &worker) {
    uint32_t own = 0;
    for (uint32_t i = lane_index(); i < worker.start_count; i += WARP) {
        const gwi_hub_range range =
            gwi_hubs_of(&worker.work.table, gwi_arc_corner(worker.starts()[i].edge.arc));
        own += range.end - range.lower;
    }
    const uint32_t count = from_lane(running_sum(own), WARP - 1);
    if (!worker.fits(GWI_HUB_LIST, count))
        return;
    worker.hubs.slot_count = 2U << gwi_highest_bit((count + count / 2) | 1);
    worker.hubs.slot_count = min(worker.hubs.slot_count, 2 * worker.work.capacities[GWI_HUB_LIST]);
    for (uint32_t i = lane_index(); i < worker.hubs.slot_count; i += WARP)
        worker.lower_hubs()[i] = EMPTY_SLOT;
    __syncwarp();
    uint32_t farthest = 0;
    visit_connector_hubs<Hubs::Lower>(worker, worker.starts(), worker.start_count,
                                      [&](bool active, gwi_hub hub, uint32_t) {
                                          if (!active)
                                              return;
                                          store_lower_hub(worker, hub);
                                          farthest = max(farthest, hub.cost);
                                      });
    worker.hubs.farthest_lower = ~warp_min(~farthest);
    __syncwarp();
}

// ---- The source's top hubs, which are its entries to the table. One may be listed many times.

static __device__ __forceinline__ void list_entries(Worker &worker) {
    uint32_t count = 0;
    visit_connector_hubs<Hubs::Top>(worker, worker.starts(), worker.start_count,
                                    [&](bool active, gwi_hub hub, uint32_t) {
                                        const uint32_t at = claim_index(active, count);
                                        if (active && at < worker.work.capacities[GWI_HUB_LIST])
                                            worker.entries()[at] = hub;
                                    });
    worker.hubs.entry_count = count;
    worker.fits(GWI_HUB_LIST, count);
    __syncwarp();
}

template <class Test>
static __device__ __forceinline__ void keep_entries(Worker &worker, Test wanted) {
    const uint32_t count = worker.hubs.entry_count;
    worker.hubs.entry_count = 0;
    for (uint32_t first = 0; first < count; first += WARP) {
        const uint32_t index = min(first + lane_index(), count - 1);
        const gwi_hub entry = worker.entries()[index];
        const bool kept = first + lane_index() < count && wanted(entry, index);
        __syncwarp();
        const uint32_t at = claim_index(kept, worker.hubs.entry_count);
        if (kept)
            worker.entries()[at] = entry;
    }
    __syncwarp();
}

static __device__ __forceinline__ uint32_t top_hub_cost(const Worker &worker, uint32_t number) {
    uint32_t best = GWI_FAR;
    for (uint32_t i = 0; i < worker.hubs.entry_count; i++) {
        const gwi_hub entry = worker.entries()[i];
        best = min(best, entry.cost + gwi_table_row(&worker.work.table, entry.number)[number]);
    }
    return best;
}

// The hub with the least key that any lane was offered.
struct LeastHub {
    uint32_t key = UINT32_MAX;
    gwi_hub hub = {};

    __device__ void offer(uint32_t other_key, gwi_hub other) {
        hub = other_key < key ? other : hub;
        key = min(key, other_key);
    }

    __device__ gwi_hub agree() const {
        const int lane = first_lane(key == warp_min(key));
        return {from_lane(hub.number, lane), from_lane(hub.cost, lane)};
    }
};

// Finds some path through the table, and drops the entries that could only give a dearer one.
static __device__ __forceinline__ void drop_detours(Worker &worker) {
    const gwi_corner_table *table = &worker.work.table;
    const uint32_t *row = gwi_table_row(table, worker.entries()[0].number);
    LeastHub before;
    LeastHub beyond;
    visit_connector_hubs<Hubs::Top>(worker, worker.goals(), worker.goal_count,
                                    [&](bool active, gwi_hub hub, uint32_t) {
                                        if (!active)
                                            return;
                                        before.offer(row[hub.number] + hub.cost, hub);
                                        beyond.offer(GWI_FAR - row[hub.number] + hub.cost, hub);
                                    });
    if (warp_min(before.key) == UINT32_MAX)
        return;
    const gwi_hub exit = before.agree();
    uint32_t least = UINT32_MAX;
    for (uint32_t i = lane_index(); i < worker.hubs.entry_count; i += WARP) {
        const gwi_hub entry = worker.entries()[i];
        least = min(least, entry.cost + gwi_table_row(table, exit.number)[entry.number]);
    }
    const uint32_t bound = warp_min(least) + exit.cost;
    const gwi_hub landmark = beyond.agree();
    keep_entries(worker, [&](gwi_hub entry, uint32_t) {
        return gwi_hub_may_serve(entry, gwi_table_row(table, landmark.number)[entry.number],
                                 landmark, bound);
    });
}

// ---- The look-up

static __device__ __forceinline__ void look_up_hubs(Worker &worker) {
    list_entries(worker);
    store_lower_hubs(worker);
    if (worker.list_full)
        return;
    const bool one_goal = worker.work.targets_per_query == 1;
    if (one_goal && worker.hubs.entry_count > GWI_FEW_HUBS)
        drop_detours(worker);

    gwi_arrival best = gwi_direct_arrival(GWI_FAR, 0);
    const auto offer = [&](uint32_t cost, uint32_t connector) {
        if (cost > best.cost)
            return;
        gwi_arrival arrival = gwi_arrival_by(worker.goals()[connector], 0);
        arrival.cost = cost;
        best = gwi_better_arrival(best, arrival);
    };
    visit_connector_hubs<Hubs::Top>(worker, worker.goals(), worker.goal_count,
                                    [&](bool active, gwi_hub hub, uint32_t connector) {
                                        if (active)
                                            offer(top_hub_cost(worker, hub.number) + hub.cost,
                                                  connector);
                                    });
    // No path is shorter than a straight line, so distant ends share no lower hub.
    const uint32_t apart =
        one_goal ? gwi_leg_length(gwi_leg_between(worker.ends()[0], worker.ends()[1])) : 0;
    visit_connector_hubs<Hubs::Lower>(
        worker, worker.goals(), worker.goal_count,
        [&](bool active, gwi_hub hub, uint32_t connector) {
            if (active && hub.cost + worker.hubs.farthest_lower >= apart)
                offer(lower_hub_cost(worker, hub.number) + hub.cost, connector);
        });
    worker.arrive(best);
}

// ---- For the trace

// Keeps only the entries that start a shortest path to the last corner. If they are few enough to
// be read at once, any that another leads to as cheaply goes too.
static __device__ __forceinline__ void narrow_entries(Worker &worker) {
    const gwi_corner_table *table = &worker.work.table;
    const gwi_hub_range range = gwi_hubs_of(table, gwi_arc_corner(worker.traced.arc));
    keep_entries(worker, [&](gwi_hub entry, uint32_t) {
        const uint32_t *row = gwi_table_row(table, entry.number);
        uint32_t least = GWI_FAR;
        for (uint32_t at = range.first; at < range.lower; at++)
            least = min(least, row[table->hubs[at].number] + table->hubs[at].cost);
        return entry.cost + least == worker.traced.length;
    });
    const uint32_t count = worker.hubs.entry_count;
    if (count <= 1 || count > WARP)
        return;
    keep_entries(worker, [&](gwi_hub entry, uint32_t index) {
        bool needed = true;
        for (uint32_t i = 0; i < count; i++) {
            const gwi_hub other = worker.entries()[i];
            needed &=
                other.number == entry.number
                    ? i >= index
                    : other.cost + gwi_table_row(table, other.number)[entry.number] > entry.cost;
        }
        return needed;
    });
}

// Each active lane gives a corner and the cost that it would have on a shortest path. Returns the
// first lane whose corner does, or -1.
static __device__ __forceinline__ int first_with_cost(const Worker &worker, bool active,
                                                      uint32_t corner, uint32_t cost) {
    const gwi_hub_range range = active ? gwi_hubs_of(&worker.work.table, corner) : gwi_hub_range{};
    uint32_t first = UINT32_MAX;
    share_hubs(worker, range, [&](SharedHub shared) {
        const uint32_t wanted = from_lane(cost, shared.owner) - shared.hub.cost;
        if (!shared.active || wanted > worker.traced.length ||
            (!shared.top && wanted > worker.hubs.farthest_lower))
            return;
        const uint32_t found = shared.top ? top_hub_cost(worker, shared.hub.number)
                                          : lower_hub_cost(worker, shared.hub.number);
        if (found == wanted)
            first = min(first, static_cast<uint32_t>(shared.owner));
    });
    return static_cast<int>(warp_min(first));
}
