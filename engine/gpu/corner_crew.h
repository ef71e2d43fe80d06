// A crew is some warps with their lists, a stream, and pinned buffers through which rows go to them
// and answers come back.
#ifndef GWI_CORNER_CREW_H
#define GWI_CORNER_CREW_H

#include "corners.h"
#include "corners/corners.h"
#include "drive.h"

// What a crew is for. If memory is short it gets fewer rows, and fewer warps.
typedef struct gwi_crew_order {
    const gwi_call *call;
    const gwi_corner_index *index;
    gwi_corner_mode mode;
    uint32_t rows, targets_per_row;
    uint32_t crews; // How many share the device.
    bool waypoints;
} gwi_crew_order;

// Arrays that stand in this order on both sides, so that one copy takes the ends and the tally to
// the device, and one brings back the tally and all that follows.
typedef struct gwi_exchange {
    gwi_place *ends;
    gwi_corner_tally *tally;
    uint32_t *answers;
    gwi_corner_path *paths;
    size_t bytes;
} gwi_exchange;

typedef struct gwi_crew {
    gwi_crew_order order;
    struct gwi_list_rooms *learnt;
    gwi_stream *stream;
    void *device_block, *pinned_block;
    size_t device_bytes;
    gwi_exchange host;
    gwi_corner_job job;
    gwi_corner_tally reported; // As it was after the last wait.
    bool running;              // A launch has not been waited for.
} gwi_crew;

// The most rows that a crew takes if they have waypoints, going by the layer's paths so far.
gw_status gwi_crew_rows_with_paths(gwi_layer *layer, uint32_t *rows);

// Close a crew even if it fails to open. A crew of zeros, or a closed one, may be closed.
gw_status gwi_crew_open(gwi_crew *crew, gwi_crew_order order);
void gwi_crew_close(gwi_crew *crew);

// Queues the first rows of host.ends. The last ones must all have been answered.
void gwi_crew_send(gwi_crew *crew, uint32_t rows);
// Queues a launch that goes on with the rows, and a copy of the answers so far.
void gwi_crew_launch(gwi_crew *crew, gwi_budget budget);
// Waits for the launch, and adds its work to a report, which may be null.
gw_status gwi_crew_wait(gwi_crew *crew, gw_report *report);

static inline bool gwi_crew_finished(const gwi_crew *crew) {
    return !crew->running && crew->host.tally->answered == crew->job.rows;
}

// Whether a finished crew's lists were too short. If so its answers are void, and the layer's
// later crews get longer ones.
bool gwi_crew_cramped(const gwi_crew *crew);

// The device memory that the map's copy and an index take.
static inline size_t gwi_corner_resident_bytes(const gwi_call *call,
                                               const gwi_corner_index *index) {
    return gwi_layer_area(call->layer) * sizeof(gwi_cell) + index->bytes;
}

extern const gwi_corner_home gwi_device_corners;

gw_status gwi_corner_batch(const gwi_batch_task *task);

#endif
