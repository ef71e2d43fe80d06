// The kernels of the wave search.
#include "waves.h"

#include "search.cuh"

namespace {

// ---- Seeding, reporting and marking a search

// Several sources come only in a flood, where every f is 0: the first source's is the lowest.
__device__ void seed_summaries(const gwi_waves &waves) {
    const gwi_planes &planes = waves.planes;
    gwi_tally *tally = planes.tallies;
    gwi_frontier *frontiers = waves.control->frontiers;
    frontiers[0].bound = tally->bound;
    frontiers[0].lowest = NO_F;
    frontiers[1].bound = NO_F;
    frontiers[1].lowest = NO_F;
    if (planes.source_count == 0)
        return;
    frontiers[0].lowest = gwi_estimate(&tally->heuristic, planes.points->x, planes.points->y);
    if (frontiers[0].lowest > tally->bound && tally->bound == UNREACHED<Narrow> - 1 && !planes.wide)
        tally->overflowed = 1;
}

__device__ void seed_search(const gwi_waves &waves) {
    const gwi_planes &planes = waves.planes;
    const Frontier first = frontier_of(waves, 0);
    const size_t item = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (item == 0)
        seed_summaries(waves);
    if (item >= static_cast<size_t>(planes.source_count) + planes.target_count)
        return;
    const gwi_position position = gwi_position_of(planes.points[item]);
    if (item >= planes.source_count)
        claim(waves.targets, index_of(planes, position));
    else if (claim(first.listed, index_of(planes, position)))
        first.list[atomicAdd(&first.summary->count, 1U)] = position;
}

__device__ void report_search(const gwi_wave_part &part) {
    report(part.waves, part.phase);
}

__device__ void mark_frontier(const gwi_wave_marking &marking) {
    const gwi_waves &waves = marking.waves;
    const Frontier frontier = frontier_of(waves, waves.control->phase);
    if (frontier.summary->lowest > frontier.summary->bound)
        return;
    for (uint32_t item = blockIdx.x * blockDim.x + threadIdx.x; item < frontier.summary->count;
         item += gridDim.x * blockDim.x) {
        const gwi_position position = frontier.list[item];
        marking.marks[gwi_position_y(position) * waves.planes.width + gwi_position_x(position)] =
            GW_MARK_FRONTIER;
    }
}

// ---- The global neighbour lists

// Builds the global neighbour lists: for each cell, one 32-byte sector with its eight neighbours.
__device__ void list_neighbours(const gwi_listing &listing) {
    constexpr size_t PER_BLOCK = GWI_LISTING_THREADS * GWI_LISTED_PER_THREAD;
    const size_t first = (listing.first_block + blockIdx.x) * PER_BLOCK;
    const size_t end = min(first + PER_BLOCK, listing.entries);
    for (size_t entry = first + threadIdx.x; entry < end; entry += GWI_LISTING_THREADS) {
        const auto cell = static_cast<uint32_t>(entry / GWI_DIRECTIONS);
        const auto direction = static_cast<int>(entry % GWI_DIRECTIONS);
        const auto x = static_cast<int>(cell % listing.pitch);
        const auto y = static_cast<int>(cell / listing.pitch);
        listing.neighbours[entry] =
            gwi_can_move(listing.cells[cell], direction)
                ? gwi_position_at(x + gwi_dx(direction), y + gwi_dy(direction))
                : gwi_position_at(x, y);
    }
}

// ---- Waves in a resident kernel

// `device-function` and `neighbour-lists`: the kernel stays on the device from wave to wave, and
// evaluates a neighbour by calling a function. A wave costs one barrier, and no launch.

template <class Cost, class Neighbours>
__device__ void run_waves(const gwi_residence &residence) {
    const gwi_waves &waves = residence.waves;
    const gwi_heuristic heuristic = waves.planes.tallies->heuristic;
    const uint64_t deadline = clock_ns() + residence.ns;
    unsigned phase = waves.control->phase;
    for (uint64_t step = 0; step < residence.steps; step++) {
        const Wave<Cost> wave(waves, heuristic, phase);
        // Only the leader reads the clock, so that all blocks stop after the same wave. What it
        // said in the last launch no longer holds.
        if (wave.done() || (step > 0 && wave.current.summary->late != 0))
            break;
        if (is_leader()) {
            wave.lead();
            wave.next.summary->late = clock_ns() >= deadline ? 1 : 0;
        }
        wave.template evaluate<Neighbours, GWI_DIRECTIONS>(GWI_NORTH);
        if (gridDim.x == 1)
            __syncthreads();
        else
            grid_barrier();
        phase = (phase + 1) % GWI_WAVE_PHASES;
    }
    if (is_leader())
        report(waves, phase);
}

// ---- Waves that the host launches

// `single-kernel`, `streams` and `kernel-per-neighbour`: the host launches each wave, as one kernel
// for all the neighbours or as one for each direction. The end of a kernel is the barrier.

template <class Cost, class Neighbours, unsigned DIRECTIONS>
__device__ void run_wave(const gwi_wave_part &part) {
    const Wave<Cost> wave(part.waves, part.waves.planes.tallies->heuristic, part.phase);
    if (is_leader() && part.direction == GWI_NORTH)
        wave.lead();
    if (!wave.done())
        wave.template evaluate<Neighbours, DIRECTIONS>(part.direction);
}

} // namespace

KERNEL(gwi_seed_waves, (GWI_WAVE_SEED_THREADS), seed_search)
KERNEL(gwi_report_waves, (1), report_search)
KERNEL(gwi_mark_frontier, (GWI_MOST_WAVE_THREADS), mark_frontier)
KERNEL(gwi_list_neighbours, (GWI_LISTING_THREADS), list_neighbours)
KERNEL(gwi_local_waves_narrow, (GWI_MOST_WAVE_THREADS, 1), run_waves<Narrow, LocalNeighbours>)
KERNEL(gwi_local_waves_wide, (GWI_MOST_WAVE_THREADS, 1), run_waves<Wide, LocalNeighbours>)
KERNEL(gwi_listed_waves_narrow, (GWI_MOST_WAVE_THREADS, 1), run_waves<Narrow, ListedNeighbours>)
KERNEL(gwi_listed_waves_wide, (GWI_MOST_WAVE_THREADS, 1), run_waves<Wide, ListedNeighbours>)
KERNEL(gwi_whole_wave_narrow, (GWI_MOST_WAVE_THREADS, 1),
       run_wave<Narrow, ListedNeighbours, GWI_DIRECTIONS>)
KERNEL(gwi_whole_wave_wide, (GWI_MOST_WAVE_THREADS, 1),
       run_wave<Wide, ListedNeighbours, GWI_DIRECTIONS>)
KERNEL(gwi_wave_direction_narrow, (GWI_MOST_WAVE_THREADS, 1), run_wave<Narrow, LocalNeighbours, 1>)
KERNEL(gwi_wave_direction_wide, (GWI_MOST_WAVE_THREADS, 1), run_wave<Wide, LocalNeighbours, 1>)
