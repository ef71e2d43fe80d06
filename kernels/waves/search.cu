// The kernels that every wave strategy needs round its waves: to seed, report and mark a search.
#include "waves/search.cuh"

namespace {

constexpr unsigned THREADS = 128;

__device__ gwi_position position_of_point(gw_point point) {
    return position_of(point.x, point.y);
}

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
    const gwi_position position = position_of_point(planes.points[item]);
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
        marking.marks[y_of(position) * waves.planes.width + x_of(position)] = GW_MARK_FRONTIER;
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
