// The strategy functions of every search that fills a plane. They own the stream and the plane,
// choose the width of its costs, and trace the path. A `gwi_plane_solver` supplies the search
// itself: make it the strategy's variant, or the first member of the variant.
#ifndef GWI_SEARCH_PLANE_SEARCH_H
#define GWI_SEARCH_PLANE_SEARCH_H

#include "kernels/plane/trace.h"
#include "strategy.h"

// What a solver is given.
typedef struct gwi_plane_run {
    const gwi_setup *setup;
    gwi_stream *stream;
    gwi_planes planes;
    const gwi_tally *tallies; // The host's copy, as of the last advance.
    gwi_time_limit time;      // For the solver's launches, and then the trace's.
    void *state;              // The solver's own.
    size_t device_bytes;      // The solver adds what it allocates.
} gwi_plane_run;

// The search proper, which lowers the costs in the planes until they are exact.
typedef struct gwi_plane_solver {
    // Allocates the state and queues its seeding. The plane's own is already queued: sources cost
    // 0, the rest are unreached, and the tally is set.
    gw_status (*begin)(gwi_plane_run *run);
    // Queues work within the budget. The caller then waits and reads the tally. It may wait too.
    gw_status (*advance)(gwi_plane_run *run, gwi_budget budget);
    // Queues the writing of gw_mark bits into width * height zeroed bytes on the device.
    void (*mark)(gwi_plane_run *run, uint8_t *marks);
    // Frees the state, which a failed `begin` may have left null or half made. The stream is idle.
    void (*end)(gwi_plane_run *run);
    // Null, or queues a wide search's taking over of the costs that a narrow one found.
    void (*take_over)(gwi_plane_run *run, const uint32_t *narrow_costs);
    // Null, or what a search's tally is to have.
    gwi_chosen_landmarks (*choose_landmarks)(const gwi_task *task);
} gwi_plane_solver;

gw_status gwi_plane_begin(const gwi_task *task, void **handle);
gw_status gwi_plane_advance(void *handle, gwi_budget budget, bool *done);
gw_status gwi_plane_inspect(void *handle, float *costs, uint8_t *marks);
gw_status gwi_plane_route(void *handle, bool waypoints, gwi_route *route);
gw_status gwi_plane_field(void *handle, const gwi_field_window *window);
gw_status gwi_plane_probe(void *handle, const gw_point *cells, size_t count, uint64_t *costs);
void gwi_plane_end(void *handle);

#define GWI_PLANE_FUNCTIONS                                                                        \
    .begin = gwi_plane_begin, .advance = gwi_plane_advance, .inspect = gwi_plane_inspect,          \
    .route = gwi_plane_route, .field = gwi_plane_field, .probe = gwi_plane_probe,                  \
    .end = gwi_plane_end

// A batch, for a solver that can run several searches at once.
// It runs at most `most` searches at a time, with `wide` costs if those are known to be needed.
gw_status gwi_plane_batch(const gwi_batch_task *task, size_t most, bool wide);

#endif
