// Seeding a plane, and reading it out.
#include "plane.h"

#include "plane.cuh"

#include <cmath>

namespace {

template <class Cost>
__device__ void seed(const gwi_seeding &seeding) {
    const gwi_planes &planes = seeding.planes;
    const Plane<Cost> plane(planes);
    const unsigned i = blockIdx.x * GWI_PLANE_THREADS + threadIdx.x;
    if (i >= planes.source_count + planes.target_count)
        return;
    const gw_point point = seeding.points[plane.sources - planes.points + i];
    const_cast<gw_point *>(plane.sources)[i] = point;
    // A map that was made on the device may have walls for sources.
    if (i < planes.source_count && planes.cells[index_in(planes, point.x, point.y)]) {
        const Wide cost = source_cost(planes, i);
        atomicMin(&plane.costs[index_in(planes, point.x, point.y)],
                  static_cast<Cost>(min(cost, Wide{UNREACHED<Cost>})));
    }
    if (i == 0)
        *plane.tally = seeding.tallies[blockIdx.y];
}

template <class Cost>
__device__ void export_window(const gwi_exporting &exporting) {
    const gwi_export &what = exporting.what;
    const int i =
        static_cast<int>((exporting.first_block + blockIdx.x) * GWI_PLANE_THREADS + threadIdx.x);
    if (i >= what.window.width * what.window.height)
        return;
    const int at = index_in(exporting.planes, what.window.x + i % what.window.width,
                            what.window.y + i / what.window.width);
    const Cost cost = Plane<Cost>(exporting.planes).costs[at];
    const bool reached = cost < UNREACHED<Cost> && cost <= what.limit;
    const double real = reached ? static_cast<double>(cost) / what.unit + what.base : INFINITY;
    if (what.costs)
        what.costs[i] = real;
    if (what.float_costs)
        what.float_costs[i] = static_cast<float>(real);
    if (!what.directions)
        return;
    static_assert(GW_NO_DIRECTION == static_cast<uint8_t>(-1));
    const int choices = reached && cost ? what.parents[at] : 0;
    what.directions[i] = static_cast<uint8_t>(what.choices ? choices : __ffs(choices) - 1);
}

template <class Cost>
__device__ uint64_t cost_of(const gwi_planes &planes, gw_point cell) {
    const Cost cost = Plane<Cost>(planes).costs[index_in(planes, cell.x, cell.y)];
    return cost < UNREACHED<Cost> ? cost : GWI_NO_COST;
}

__device__ void read_costs(const gwi_cost_reading &reading) {
    const unsigned i = blockIdx.x * GWI_PLANE_THREADS + threadIdx.x;
    if (i < reading.count)
        reading.costs[i] = reading.planes.wide ? cost_of<Wide>(reading.planes, reading.cells[i])
                                               : cost_of<Narrow>(reading.planes, reading.cells[i]);
}

} // namespace

KERNEL(gwi_read_costs, (GWI_PLANE_THREADS), read_costs)
KERNEL(gwi_seed_narrow, (GWI_PLANE_THREADS), seed<Narrow>)
KERNEL(gwi_seed_wide, (GWI_PLANE_THREADS), seed<Wide>)
KERNEL(gwi_export_narrow, (GWI_PLANE_THREADS), export_window<Narrow>)
KERNEL(gwi_export_wide, (GWI_PLANE_THREADS), export_window<Wide>)
