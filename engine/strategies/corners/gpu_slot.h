// A batch slot takes one chunk of queries at a time through the device. It has some warps with
// their lists, a stream, and the pinned buffers through which the queries go and the answers come
// back.
#ifndef GWI_CORNERS_GPU_SLOT_H
#define GWI_CORNERS_GPU_SLOT_H

#include "engine/device/stream.h"
#include "index.h"
#include "kernels/corners/work.h"

// What a slot is for. If memory is short it gets fewer queries, and fewer warps.
typedef struct gwi_slot_options {
    const gwi_setup *setup;
    const gwi_corner_index *index;
    gwi_corner_mode mode;
    uint32_t queries, targets_per_query;
    uint32_t slots; // How many share the device.
    bool waypoints;
} gwi_slot_options;

// Arrays that stand in this order on both sides, so that one copy takes the ends and the tally to
// the device, and one brings back the tally and all that follows.
typedef struct gwi_exchange {
    gwi_position *ends;
    gwi_corner_tally *tally;
    uint32_t *answers;
    gwi_corner_path *paths;
    size_t bytes;
} gwi_exchange;

typedef struct gwi_batch_slot {
    gwi_slot_options options;
    struct gwi_list_capacities *learnt;
    gwi_stream *stream;
    void *device_block, *pinned_block;
    size_t device_bytes;
    gwi_exchange host;
    gwi_corner_work work;
    gwi_corner_tally reported; // As it was after the last wait.
    bool running;              // A launch has not been waited for.
} gwi_batch_slot;

// The most queries that a slot takes if they have waypoints, going by the layer's paths so far.
gw_status gwi_slot_queries_with_paths(gwi_layer *layer, uint32_t *queries);

// Close a slot even if it fails to open. A slot of zeros, or a closed one, may be closed.
gw_status gwi_slot_open(gwi_batch_slot *slot, gwi_slot_options options);
void gwi_slot_close(gwi_batch_slot *slot);

// Queues the first queries of host.ends. The last ones must all have been answered.
void gwi_slot_send(gwi_batch_slot *slot, uint32_t queries);
// Queues a launch that goes on with the queries, and a copy of the answers so far.
void gwi_slot_launch(gwi_batch_slot *slot, gwi_budget budget);
// Waits for the launch, and adds its work to a report, which may be null.
gw_status gwi_slot_wait(gwi_batch_slot *slot, gw_report *report);

static inline bool gwi_slot_finished(const gwi_batch_slot *slot) {
    return !slot->running && slot->host.tally->answered == slot->work.queries;
}

// Whether a finished slot's lists were too short. If so its answers are void, and the layer's
// later slots get longer ones.
bool gwi_slot_lists_overflowed(const gwi_batch_slot *slot);

// The device memory that the map's copy and an index take.
static inline size_t gwi_corner_resident_bytes(const gwi_setup *setup,
                                               const gwi_corner_index *index) {
    return gwi_layer_area(setup->layer) * sizeof(gwi_cell) + index->bytes;
}

#endif
