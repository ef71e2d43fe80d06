// Many queries on the corner graph, a warp to each. A warp takes a ticket for a row, links its
// ends, finds the cost by the table or a search, traces the path if one is wanted, and takes the
// next. The rows of a guide are searches too: floods, with no ends to link.
#include "corners/link.cuh"
#include "corners/search.cuh"
#include "corners/trace.cuh"

namespace {

constexpr unsigned THREADS = 128;
constexpr unsigned BLOCKS_PER_MULTIPROCESSOR = 8;

// The outcome of a row that needs no search, or GW_FOUND.
__device__ __forceinline__ uint32_t screen(const Worker &worker) {
    const gwi_place source = worker.ends()[0];
    const gwi_place target = worker.ends()[1];
    if (source == GWI_NOWHERE)
        return target;
    if (gwi_cell_at(worker.graph(), source) == 0)
        return GW_START_BLOCKED;
    return gwi_cell_at(worker.graph(), target) == 0 ? GW_GOAL_BLOCKED : GW_FOUND;
}

__device__ __forceinline__ void write_answer(const Worker &worker, uint32_t answer) {
    if (lane_index() == 0)
        worker.job.answers[worker.row] = answer;
}

// False if no row is left.
template <gwi_corner_mode Mode>
__device__ __forceinline__ bool take_row(Worker &worker) {
    uint32_t ticket = 0;
    if (lane_index() == 0)
        ticket = atomicAdd(&worker.job.tally->tickets, 1U);
    ticket = from_lane(ticket, 0);
    if (ticket >= worker.job.rows)
        return false;
    worker.row = ticket;
    worker.next_target = worker.start_count = worker.goal_count = 0;
    worker.bound = worker.job.bound;
    worker.arrival = gwi_direct_arrival(GWI_FAR, 0);
    worker.cramped = false;
    if constexpr (Mode == GWI_FLOOD) {
        seed_flood(worker);
        worker.phase = GWI_SEARCHING;
    } else if (const uint32_t outcome = screen(worker); outcome != GW_FOUND) {
        write_answer(worker, GWI_FAR + outcome);
    } else {
        worker.phase = GWI_LINKING;
    }
    return true;
}

// Gives the cost, once it is known.
template <gwi_corner_mode Mode>
__device__ __forceinline__ void conclude(Worker &worker) {
    worker.phase = GWI_IDLE;
    if constexpr (Mode != GWI_FLOOD) {
        const bool found = worker.arrival.cost != GWI_FAR && !worker.cramped;
        write_answer(worker, found ? worker.arrival.cost : GWI_FAR + uint32_t{GW_NO_PATH});
        if (found && worker.job.paths) {
            start_trace<Mode>(worker);
            worker.phase = GWI_TRACING;
        }
    }
}

// False if the launch must stop first.
template <gwi_corner_mode Mode>
__device__ __forceinline__ bool link(Worker &worker) {
    while (worker.next_target < worker.job.targets_per_row && !worker.cramped) {
        if (worker.next_target > 0 && worker.out_of_time())
            return false;
        link_target(worker);
    }
    const bool linked = worker.start_count > 0 && worker.goal_count > 0 && !worker.cramped;
    if (linked && Mode == GWI_SEARCH) {
        seed_search(worker);
        worker.phase = GWI_SEARCHING;
        return true;
    }
    if (linked)
        look_up(worker);
    conclude<Mode>(worker);
    return true;
}

// Takes the row through the phases that are left. False if the launch must stop first.
template <gwi_corner_mode Mode>
__device__ __forceinline__ bool finish_row(Worker &worker) {
    if (Mode != GWI_FLOOD && worker.phase == GWI_LINKING && !link<Mode>(worker))
        return false;
    if (Mode != GWI_LOOK_UP && worker.phase == GWI_SEARCHING) {
        if (!search<Mode>(worker))
            return false;
        if (worker.frontier.overflowed && worker.arrival.cost > GWI_CEILING && lane_index() == 0)
            atomicOr(&worker.job.tally->overflowed, 1U);
        conclude<Mode>(worker);
    }
    if (Mode != GWI_FLOOD && worker.phase == GWI_TRACING && !trace<Mode>(worker))
        return false;
    worker.phase = GWI_IDLE;
    return true;
}

template <gwi_corner_mode Mode>
__global__ void __launch_bounds__(THREADS, BLOCKS_PER_MULTIPROCESSOR)
    answer_rows(const __grid_constant__ gwi_corner_job job) {
    const uint32_t warp = (blockIdx.x * THREADS + threadIdx.x) / WARP;
    if (warp >= job.warps)
        return;
    Worker worker = {job.slots[warp], job, warp, clock_ns() + job.nanoseconds, 0, 0, 0, false};
    if constexpr (Mode == GWI_LOOK_UP)
        worker.frontier = {}; // So that it takes no registers.
    uint32_t answered = 0;
    while ((worker.phase != GWI_IDLE || take_row<Mode>(worker)) && finish_row<Mode>(worker)) {
        answered++;
        if (worker.late())
            break;
    }
    __syncwarp();
    if (lane_index() == 0) {
        job.slots[warp] = static_cast<const gwi_corner_slot &>(worker);
        atomicAdd(&job.tally->answered, answered);
        atomicAdd(&job.tally->expanded, static_cast<unsigned long long>(worker.expanded));
        atomicAdd(&job.tally->steps, static_cast<unsigned long long>(worker.steps));
    }
}

using Kernel = void (*)(gwi_corner_job);

Kernel kernel_for(gwi_corner_mode mode) {
    return mode == GWI_LOOK_UP  ? answer_rows<GWI_LOOK_UP>
           : mode == GWI_SEARCH ? answer_rows<GWI_SEARCH>
                                : answer_rows<GWI_FLOOD>;
}

} // namespace

unsigned gwi_corner_resident_warps(gwi_stream *stream, gwi_corner_mode mode) {
    return resident_blocks(stream, kernel_for(mode), {.threads = THREADS}) * (THREADS / WARP);
}

void gwi_launch_corner_rows(gwi_stream *stream, const gwi_corner_job *job) {
    launch(stream, kernel_for(job->mode),
           {.blocks = blocks_for(job->warps, THREADS / WARP), .threads = THREADS}, *job);
}
