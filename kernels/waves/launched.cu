// `single-kernel`, `streams` and `kernel-per-neighbour`: the host launches each wave, as one kernel
// for all the neighbours or as one for each direction. The end of a kernel is the barrier.
#include "waves/search.cuh"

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
