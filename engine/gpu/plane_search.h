// The strategy functions of every search that fills a plane. They own the stream and the plane,
// redo the search with wide costs if it overflows, and trace the path. A `gwi_filler` supplies the
// search itself: make it the strategy's variant, or the first member of the variant.
#ifndef GWI_PLANE_SEARCH_H
#define GWI_PLANE_SEARCH_H

#include "plane.h"
#include "strategy.h"

GWI_BEGIN_C

typedef struct gwi_filling {
    const gwi_call *call;
    gwi_stream *stream;
    gwi_planes planes;
    const gwi_tally *tallies; // The host's copy, as of the last advance.
    void *state;              // The filler's own.
    size_t device_bytes;      // The filler adds what it allocates.
} gwi_filling;

typedef struct gwi_filler {
    // Allocates the state and queues its seeding. The plane's own is already queued: sources cost
    // 0, the rest are unreached, and the tally is set.
    gw_status (*begin)(gwi_filling *filling);
    // Queues work within the budget. The caller then waits and reads the tally. It may wait too.
    gw_status (*advance)(gwi_filling *filling, gwi_budget budget);
    // Queues the writing of gw_mark bits into width * height zeroed bytes on the device.
    void (*mark)(gwi_filling *filling, uint8_t *marks);
    // Frees the state, which a failed `begin` may have left null or half made. The stream is idle.
    void (*end)(gwi_filling *filling);
} gwi_filler;

gw_status gwi_plane_begin(const gwi_task *task, void **handle);
gw_status gwi_plane_advance(void *handle, gwi_budget budget, bool *done);
gw_status gwi_plane_inspect(void *handle, float *costs, uint8_t *marks);
gw_status gwi_plane_route(void *handle, bool waypoints, gwi_route *route);
gw_status gwi_plane_field(void *handle, gw_rect window, double *costs, uint8_t *directions);
void gwi_plane_end(void *handle);

// A batch, `most` searches at a time, for a filler that can fill several planes at once.
gw_status gwi_plane_batch(const gwi_batch_task *task, size_t most);

#define GWI_PLANE_FUNCTIONS                                                                        \
    .begin = gwi_plane_begin, .advance = gwi_plane_advance, .inspect = gwi_plane_inspect,          \
    .route = gwi_plane_route, .field = gwi_plane_field, .end = gwi_plane_end

GWI_END_C

#endif
