// The wave search with its evaluation left to a plugin. One kernel selects the cells to expand;
// the plugin's lower their neighbours' costs; another collects the neighbours that gained.
#include "plugin.h"

#include "search.cuh"

namespace {

template <class Cost>
__device__ void select_cells(const gwi_half_wave &half) {
    const gwi_planes &planes = half.waves.planes;
    const Wave<Cost> wave(half.waves, planes.tallies->heuristic, half.phase);
    if (is_leader())
        wave.lead();
    if (wave.done())
        return;
    wave.for_each(wave.count, [&](uint32_t item, bool present) {
        Offer<Cost> offer;
        uint32_t index = 0;
        if (present) {
            index = index_of(planes, wave.current.list[item]);
            wave.take(wave.current.list[item], wave.costs[index], offer);
        }
        const uint32_t place = reserve(half.selection.count, offer.expanded);
        if (offer.expanded)
            half.selection.cells[place] = index;
        return offer;
    });
}

template <class Cost>
__device__ Offer<Cost> collect_neighbour(const Wave<Cost> &wave, Cost *known, gwi_position from,
                                         int direction) {
    const Neighbour to = LocalNeighbours::find(wave.waves, from, direction);
    if (!to.legal)
        return {};
    const auto step = wave.look(from, to.position, direction);
    const uint32_t index = index_of(wave.waves.planes, to.position);
    // A cost that overflowed left no mark on the plane, so a neighbour that is still unreached is
    // judged by what it should have got.
    const Wide f = wave.f_of(to.position, step.known == UNREACHED<Cost> ? step.end : step.known);
    if (!wave.matters(f) || step.known >= atomicMin(&known[index], step.known))
        return {};
    return {static_cast<Cost>(f), to.position};
}

template <class Cost>
__device__ void collect_gains(const gwi_half_wave &half) {
    const gwi_planes &planes = half.waves.planes;
    const Wave<Cost> wave(half.waves, planes.tallies->heuristic, half.phase);
    wave.for_each(*half.selection.count * GWI_DIRECTIONS, [&](uint32_t item, bool present) {
        if (!present)
            return Offer<Cost>{};
        const auto index = static_cast<int>(half.selection.cells[item / GWI_DIRECTIONS]);
        return collect_neighbour(wave, static_cast<Cost *>(half.selection.known),
                                 gwi_position_at(index % planes.pitch, index / planes.pitch),
                                 static_cast<int>(item % GWI_DIRECTIONS));
    });
}

} // namespace

KERNEL(gwi_select_cells_narrow, (GWI_MOST_WAVE_THREADS, 1), select_cells<Narrow>)
KERNEL(gwi_select_cells_wide, (GWI_MOST_WAVE_THREADS, 1), select_cells<Wide>)
KERNEL(gwi_collect_gains_narrow, (GWI_MOST_WAVE_THREADS, 1), collect_gains<Narrow>)
KERNEL(gwi_collect_gains_wide, (GWI_MOST_WAVE_THREADS, 1), collect_gains<Wide>)
