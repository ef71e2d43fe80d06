// `device-function` and `neighbour-lists`: the kernel stays on the device from wave to wave, and
// evaluates a neighbour by calling a function. A wave costs one barrier, and no launch.
#include "waves/search.cuh"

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
