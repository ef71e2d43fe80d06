// The kernels of the wave search.
#include "waves.h"

#include "search.cuh"

// ---- Seeding, reporting and marking a search

namespace {

constexpr unsigned THREADS = 128;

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

__global__ void seed_search(gwi_waves waves) {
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

struct Reporting {
    gwi_waves waves;
    unsigned phase;
};

__global__ void report_search(Reporting reporting) {
    report(reporting.waves, reporting.phase);
}

struct Marking {
    gwi_waves waves;
    uint8_t *marks;
};

__global__ void mark_frontier(Marking marking) {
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

} // namespace

void gwi_waves_seed(gwi_stream *stream, const gwi_waves *waves) {
    const size_t points =
        static_cast<size_t>(waves->planes.source_count) + waves->planes.target_count;
    gwi_shape shape = {};
    shape.blocks = GWI_MAX(blocks_for(points, THREADS), 1U);
    shape.threads = THREADS;
    launch(stream, seed_search, shape, *waves);
}

void gwi_waves_report(gwi_stream *stream, const gwi_waves *waves, unsigned phase) {
    gwi_shape shape = {};
    shape.blocks = 1;
    shape.threads = 1;
    launch(stream, report_search, shape, Reporting{*waves, phase});
}

void gwi_waves_mark(gwi_stream *stream, const gwi_waves *waves, uint8_t *marks) {
    launch(stream, mark_frontier, wave_shape(stream, waves->planes, 1), Marking{*waves, marks});
}

// ---- The global neighbour lists

// Builds the global neighbour lists: for each cell, one 32-byte sector with its eight neighbours.

namespace {

constexpr unsigned LISTING_THREADS = 256;
constexpr unsigned BLOCKS_PER_PROCESSOR = 8;

struct Listing {
    const gwi_cell *cells;
    gwi_position *neighbours;
    uint32_t pitch;
    size_t entries;
};

__global__ void list_neighbours(Listing listing) {
    const size_t stride = static_cast<size_t>(gridDim.x) * blockDim.x;
    for (size_t entry = blockIdx.x * blockDim.x + threadIdx.x; entry < listing.entries;
         entry += stride) {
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

} // namespace

void gwi_waves_list_neighbours(gwi_stream *stream, const gwi_cell *cells, int32_t pitch,
                               int32_t rows, gwi_position *neighbours) {
    const size_t entries = static_cast<size_t>(pitch) * static_cast<size_t>(rows) * GWI_DIRECTIONS;
    const auto processors = static_cast<unsigned>(gwi_device_gpu(stream->device)->multiprocessors);
    gwi_shape shape = {};
    shape.blocks = GWI_MIN(blocks_for(entries, LISTING_THREADS), processors * BLOCKS_PER_PROCESSOR);
    shape.threads = LISTING_THREADS;
    launch(stream, list_neighbours, shape,
           Listing{cells, neighbours, static_cast<uint32_t>(pitch), entries});
}

// ---- Waves in a resident kernel

// `device-function` and `neighbour-lists`: the kernel stays on the device from wave to wave, and
// evaluates a neighbour by calling a function. A wave costs one barrier, and no launch.

namespace {

struct Residence {
    gwi_waves waves;
    uint64_t steps, ns;
};

template <class Cost, class Neighbours>
__global__ void __launch_bounds__(MOST_THREADS, 1) run_waves(Residence residence) {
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

template <class Neighbours>
auto kernel_for(const gwi_planes &planes) {
    return planes.wide ? run_waves<Wide, Neighbours> : run_waves<Narrow, Neighbours>;
}

// A barrier across the grid is a third of a wave's time, so a small map is left to one block.
gwi_shape resident_shape(const gwi_stream *stream, const gwi_planes &planes) {
    gwi_shape shape = wave_shape(stream, planes, GWI_DIRECTIONS);
    const size_t line = threads_for_line(planes, GWI_DIRECTIONS);
    if (line <= MOST_THREADS) {
        shape.blocks = 1;
        shape.threads = blocks_for(line, WARP) * WARP;
    }
    shape.resident = shape.blocks > 1;
    return shape;
}

} // namespace

void gwi_waves_run_resident(gwi_stream *stream, const gwi_waves *waves, uint64_t steps, double ms) {
    const auto kernel = waves->neighbours != nullptr ? kernel_for<ListedNeighbours>(waves->planes)
                                                     : kernel_for<LocalNeighbours>(waves->planes);
    constexpr double LONGEST_MS = 1e9; // Any longer might not fit the clock.
    const auto ns = static_cast<uint64_t>(GWI_MIN(ms, LONGEST_MS) * 1e6);
    launch(stream, kernel, resident_shape(stream, waves->planes), Residence{*waves, steps, ns});
}

// ---- Waves that the host launches

// `single-kernel`, `streams` and `kernel-per-neighbour`: the host launches each wave, as one kernel
// for all the neighbours or as one for each direction. The end of a kernel is the barrier.

namespace {

struct Launch {
    gwi_waves waves;
    unsigned phase;
    int direction; // The first, if the kernel takes several.
};

template <class Cost, class Neighbours, unsigned DIRECTIONS>
__global__ void __launch_bounds__(MOST_THREADS, 1) run_wave(Launch part) {
    const Wave<Cost> wave(part.waves, part.waves.planes.tallies->heuristic, part.phase);
    if (is_leader() && part.direction == GWI_NORTH)
        wave.lead();
    if (!wave.done())
        wave.template evaluate<Neighbours, DIRECTIONS>(part.direction);
}

template <class Neighbours, unsigned DIRECTIONS>
void launch_wave(gwi_stream *stream, const Launch &part) {
    const gwi_planes &planes = part.waves.planes;
    launch(stream,
           planes.wide ? run_wave<Wide, Neighbours, DIRECTIONS>
                       : run_wave<Narrow, Neighbours, DIRECTIONS>,
           wave_shape(stream, planes, DIRECTIONS), part);
}

} // namespace

void gwi_waves_run_all_directions(gwi_stream *stream, const gwi_waves *waves, unsigned phase) {
    launch_wave<ListedNeighbours, GWI_DIRECTIONS>(stream, {*waves, phase, GWI_NORTH});
}

void gwi_waves_run_direction(gwi_stream *stream, const gwi_waves *waves, unsigned phase,
                             int direction) {
    launch_wave<LocalNeighbours, 1>(stream, {*waves, phase, direction});
}
