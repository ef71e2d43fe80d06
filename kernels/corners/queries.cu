// Many queries on the corner graph, a warp to each. A warp takes a ticket for a query, connects
// its ends, finds the cost by the table or a search, traces the path if one is wanted, and takes
// the next. A full table and the landmarks are built by queries too: floods, with no ends to
// connect.
#include "queries.h"

#include "connector.cuh"
#include "hubs.cuh"
#include "search.cuh"
#include "trace.cuh"

namespace {

constexpr unsigned THREADS = GWI_CORNER_WARPS_PER_BLOCK * WARP;
constexpr unsigned BLOCKS_PER_MULTIPROCESSOR = 8;

// The outcome of a query that needs no search, or GW_FOUND.
__device__ __forceinline__ uint32_t screen(const Worker &worker) {
    const gwi_position source = worker.ends()[0];
    const gwi_position target = worker.ends()[1];
    if (source == GWI_NOWHERE)
        return target;
    if (gwi_cell_at(worker.graph(), source) == 0)
        return GW_START_BLOCKED;
    return gwi_cell_at(worker.graph(), target) == 0 ? GW_GOAL_BLOCKED : GW_FOUND;
}

__device__ __forceinline__ void write_answer(const Worker &worker, uint32_t answer) {
    if (lane_index() == 0)
        worker.work.answers[worker.query] = answer;
}

// False if no query is left.
template <gwi_corner_mode Mode>
__device__ __forceinline__ bool take_query(Worker &worker) {
    uint32_t ticket = 0;
    if (lane_index() == 0)
        ticket = atomicAdd(&worker.work.tally->tickets, 1U);
    ticket = from_lane(ticket, 0);
    if (ticket >= worker.work.queries)
        return false;
    worker.query = ticket;
    worker.next_target = worker.start_count = worker.goal_count = 0;
    worker.bound = worker.work.bound;
    worker.arrival = gwi_direct_arrival(GWI_FAR, 0);
    worker.list_full = false;
    if constexpr (Mode == GWI_FLOOD) {
        seed_flood(worker);
        worker.phase = GWI_SEARCHING;
    } else if (const uint32_t outcome = screen(worker); outcome != GW_FOUND) {
        write_answer(worker, GWI_FAR + outcome);
    } else {
        worker.phase = GWI_CONNECTING;
    }
    return true;
}

// Gives the cost, once it is known.
template <gwi_corner_mode Mode>
__device__ __forceinline__ void conclude(Worker &worker) {
    worker.phase = GWI_IDLE;
    if constexpr (Mode != GWI_FLOOD) {
        const bool found = worker.arrival.cost != GWI_FAR && !worker.list_full;
        write_answer(worker, found ? worker.arrival.cost : GWI_FAR + uint32_t{GW_NO_PATH});
        if (found && worker.work.paths) {
            start_trace<Mode>(worker);
            worker.phase = GWI_TRACING;
        }
    }
}

// False if the launch must stop first.
template <gwi_corner_mode Mode>
__device__ __forceinline__ bool connector(Worker &worker) {
    while (worker.next_target < worker.work.targets_per_query && !worker.list_full) {
        if (worker.next_target > 0 && worker.out_of_time())
            return false;
        connector_target(worker);
    }
    const bool connected = worker.start_count > 0 && worker.goal_count > 0 && !worker.list_full;
    if (connected && Mode == GWI_SEARCH) {
        seed_search(worker);
        worker.phase = GWI_SEARCHING;
        return true;
    }
    if (connected && Mode == GWI_LOOK_UP)
        look_up(worker);
    if (connected && Mode == GWI_LOOK_UP_HUBS)
        look_up_hubs(worker);
    conclude<Mode>(worker);
    return true;
}

// Takes the query through the phases that are left. False if the launch must stop first.
template <gwi_corner_mode Mode>
__device__ __forceinline__ bool finish_query(Worker &worker) {
    if (Mode != GWI_FLOOD && worker.phase == GWI_CONNECTING && !connector<Mode>(worker))
        return false;
    if (!gwi_mode_looks_up(Mode) && worker.phase == GWI_SEARCHING) {
        if (!search<Mode>(worker))
            return false;
        if (worker.frontier.overflowed && worker.arrival.cost > GWI_CEILING && lane_index() == 0)
            atomicOr(&worker.work.tally->overflowed, 1U);
        conclude<Mode>(worker);
    }
    if (Mode != GWI_FLOOD && worker.phase == GWI_TRACING && !trace<Mode>(worker))
        return false;
    worker.phase = GWI_IDLE;
    return true;
}

template <gwi_corner_mode Mode>
__device__ __forceinline__ void answer_queries(const gwi_corner_work &work) {
    const uint32_t warp = (blockIdx.x * THREADS + threadIdx.x) / WARP;
    if (warp >= work.warps)
        return;
    Worker worker = {work.warp_states[warp], work, warp, deadline_of(work.time), 0, 0, 0, false};
    // State that the mode does not use then takes no registers.
    if (gwi_mode_looks_up(Mode))
        worker.frontier = {};
    if (Mode != GWI_LOOK_UP_HUBS)
        worker.hubs = {};
    uint32_t answered = 0;
    while ((worker.phase != GWI_IDLE || take_query<Mode>(worker)) && finish_query<Mode>(worker)) {
        answered++;
        if (worker.late())
            break;
    }
    __syncwarp();
    if (lane_index() == 0) {
        work.warp_states[warp] = static_cast<const gwi_corner_warp &>(worker);
        atomicAdd(&work.tally->answered, answered);
        atomicAdd(&work.tally->expanded, static_cast<unsigned long long>(worker.expanded));
        atomicAdd(&work.tally->steps, static_cast<unsigned long long>(worker.steps));
    }
}

} // namespace

KERNEL(gwi_look_up_queries, (THREADS, BLOCKS_PER_MULTIPROCESSOR), answer_queries<GWI_LOOK_UP>)
KERNEL(gwi_hub_queries, (THREADS, BLOCKS_PER_MULTIPROCESSOR), answer_queries<GWI_LOOK_UP_HUBS>)
KERNEL(gwi_search_queries, (THREADS, BLOCKS_PER_MULTIPROCESSOR), answer_queries<GWI_SEARCH>)
KERNEL(gwi_flood_queries, (THREADS, BLOCKS_PER_MULTIPROCESSOR), answer_queries<GWI_FLOOD>)
