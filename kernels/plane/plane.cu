// Seeding a plane, and reading it out.
#include "plane.h"

#include "plane.cuh"

#include <cmath>

namespace {

constexpr unsigned THREADS = 256;

struct Seeding {
    gwi_planes planes;
    const gwi_tally *tallies;
    const gw_point *points;
};

template <class Cost>
__global__ void seed(Seeding seeding) {
    const gwi_planes &planes = seeding.planes;
    const Plane<Cost> plane(planes);
    const unsigned i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= planes.source_count + planes.target_count)
        return;
    const gw_point point = seeding.points[plane.sources - planes.points + i];
    const_cast<gw_point *>(plane.sources)[i] = point;
    if (i < planes.source_count)
        plane.costs[index_in(planes, point.x, point.y)] = 0;
    if (i == 0)
        *plane.tally = seeding.tallies[blockIdx.y];
}

struct Exporting {
    gwi_planes planes;
    gwi_export what;
};

template <class Cost>
__global__ void export_window(Exporting exporting) {
    const gwi_export &what = exporting.what;
    const int i = static_cast<int>(blockIdx.x * THREADS + threadIdx.x);
    if (i >= what.window.width * what.window.height)
        return;
    const int at = index_in(exporting.planes, what.window.x + i % what.window.width,
                            what.window.y + i / what.window.width);
    const Cost cost = Plane<Cost>(exporting.planes).costs[at];
    const bool reached = cost < UNREACHED<Cost> && cost <= what.limit;
    const double real = reached ? static_cast<double>(cost) / double{GWI_STRAIGHT} : INFINITY;
    if (what.costs)
        what.costs[i] = real;
    if (what.float_costs)
        what.float_costs[i] = static_cast<float>(real);
    if (what.directions)
        what.directions[i] = reached && cost ? static_cast<uint8_t>(__ffs(what.parents[at]) - 1)
                                             : uint8_t{GW_NO_DIRECTION};
}

} // namespace

void gwi_launch_seed(gwi_stream *stream, const gwi_planes *planes, const gwi_tally *tallies,
                     const gw_point *points) {
    gwi_stream_fill(stream, planes->costs, GWI_UNREACHED_BYTE,
                    planes->count * gwi_planes_area(planes) * gwi_cost_bytes(planes));
    const unsigned blocks = blocks_for(planes->source_count + planes->target_count, THREADS);
    launch(stream, planes->wide ? seed<Wide> : seed<Narrow>,
           {blocks, planes->count, THREADS, 0, false}, {*planes, tallies, points});
}

void gwi_launch_export(gwi_stream *stream, const gwi_planes *planes, const gwi_export *what) {
    const size_t cells =
        static_cast<size_t>(what->window.width) * static_cast<size_t>(what->window.height);
    launch(stream, planes->wide ? export_window<Wide> : export_window<Narrow>,
           {blocks_for(cells, THREADS), 1, THREADS, 0, false}, {*planes, *what});
}
