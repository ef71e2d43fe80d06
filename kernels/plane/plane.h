// A plane is the device's record of a search: a cost for each cell. Tiles and waves fill it in
// their own ways, and share the rest: seeding it, tracing the path, and reading it.
#ifndef GWI_KERNELS_PLANE_PLANE_H
#define GWI_KERNELS_PLANE_PLANE_H

#include "engine/device/stream.h"
#include "engine/rules/links.h"
#include "engine/rules/steps.h"

GWI_BEGIN_C

// The cost of an unreached cell is this byte throughout, so two costs add without wrapping.
enum { GWI_UNREACHED_BYTE = 0x7F };

// A narrow search's steps must be cheaper than this, so that a cost does not wrap when a step and
// the sweeps' top bit are added. A step with a cost of its own is never added to that bit.
GWI_INLINE uint32_t gwi_narrow_step_ceiling(const gwi_steps *steps) {
    return steps->each ? (uint32_t)GWI_DEAREST_NARROW_PART : 0x808080U;
}

// What a search's kernels tell each other and the host.
typedef struct gwi_tally {
    // No cell whose f is above this matters. It starts at the cost limit, or at one under the
    // unreached cost. A search may lower it to a target's cost.
    unsigned long long bound;
    unsigned long long expanded, steps;
    unsigned long long launch_starts[2]; // For gwi_time_limit, in the first search's tally.
    gwi_heuristic heuristic;
    gwi_chosen_landmarks landmarks;
    uint32_t done;       // Set by the search once every cell with f <= the bound is settled.
    uint32_t overflowed; // Set by the search if it dropped a cost or f as too large for its type.
} gwi_tally;

// One or more searches of one map. Search i has costs[i * area], tallies[i] and its own points.
typedef struct gwi_planes {
    const gwi_cell *cells; // Their bits say from which neighbours a search may come to each.
    gwi_steps steps;
    gwi_links links;
    void *costs; // uint32_t, or unsigned long long if `wide`. Laid out as the cells are.
    gwi_tally *tallies;
    const gw_point *points;       // For each search, its sources and then its targets.
    const uint64_t *source_costs; // Null, or each search's in turn, in pinned memory.
    uint32_t count, source_count, target_count;
    int32_t width, height, pitch, rows;
    bool wide, backward;

} gwi_planes;

GWI_INLINE size_t gwi_planes_area(const gwi_planes *planes) {
    return (size_t)planes->pitch * (size_t)planes->rows;
}

GWI_INLINE size_t gwi_cost_bytes(const gwi_planes *planes) {
    return planes->wide ? sizeof(unsigned long long) : sizeof(uint32_t);
}

// Takes the tallies and the points from pinned memory, and leaves only the sources reached.
void gwi_launch_seed(gwi_stream *stream, const gwi_planes *planes, const gwi_tally *tallies,
                     const gw_point *points);

// A window of the first search, to be packed as in gw_field or gw_search_view. Null skips an array.
typedef struct gwi_export {
    gw_rect window;
    uint64_t limit; // Cells that cost more count as unreached.
    double unit, base;
    const uint8_t *parents;
    double *costs;
    float *float_costs;
    uint8_t *directions;
    bool choices; // As gwi_field_window has it.
} gwi_export;

void gwi_launch_export(gwi_stream *stream, const gwi_planes *planes, const gwi_export *what);

// Reads the costs of some cells of the first search, or GWI_NO_COST. Both lists are in pinned
// memory.
void gwi_launch_cost_reading(gwi_stream *stream, const gwi_planes *planes, const gw_point *cells,
                             uint32_t count, uint64_t *costs);

// ---- The kernels

enum { GWI_PLANE_THREADS = 256 };

typedef struct gwi_seeding {
    gwi_planes planes;
    const gwi_tally *tallies;
    const gw_point *points;
} gwi_seeding;

typedef struct gwi_exporting {
    gwi_planes planes;
    gwi_export what;
    uint32_t first_block;
} gwi_exporting;

typedef struct gwi_cost_reading {
    gwi_planes planes;
    const gw_point *cells;
    uint32_t count;
    uint64_t *costs;
} gwi_cost_reading;

GWI_KERNEL(gwi_read_costs, gwi_cost_reading);
GWI_KERNEL(gwi_seed_narrow, gwi_seeding);
GWI_KERNEL(gwi_seed_wide, gwi_seeding);
GWI_KERNEL(gwi_export_narrow, gwi_exporting);
GWI_KERNEL(gwi_export_wide, gwi_exporting);

GWI_END_C

#endif
