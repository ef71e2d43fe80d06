// Keeps the corner indexes on the device, and builds them with kernels.
#include "gpu_backend.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/device_cells.h"
#include "engine/search/solve.h"
#include "gpu_slot.h"
#include "kernels/corners/build.h"

enum {
    // A multiprocessor does this many items of any step of the graph in well under a millisecond.
    ITEMS_PER_MILLISECOND = 4096
};

// A table leaves memory for the slots that build it and use it.
static size_t available(const gw_engine *engine) {
    return gwi_device_available(engine->device) / 4 * 3;
}

static gw_status allocate(gw_engine *engine, size_t bytes, void **block) {
    return gwi_device_alloc(engine->device, GWI_ON_DEVICE, bytes, block);
}

static void release(gw_engine *engine, void *block) {
    gwi_device_free(engine->device, block);
}

static gw_status launch_step(const gwi_setup *setup, gwi_stream *stream,
                             const gwi_corner_graph *graph, gwi_build_step step) {
    const uint32_t items = gwi_build_items(graph, step);
    const double affordable = gwi_full_budget(setup).ms * ITEMS_PER_MILLISECOND *
                              gwi_device_gpu(stream->device)->multiprocessors;
    const uint32_t share = (uint32_t)GWI_MIN(GWI_MAX(affordable, ITEMS_PER_MILLISECOND), items);
    for (uint32_t first = 0; first < items; first += share) {
        GWI_TRY(gwi_check_cancelled(setup));
        gwi_launch_build_step(stream, graph, step, first, GWI_MIN(share, items - first));
        GWI_TRY(gwi_stream_wait(stream));
    }
    return GW_OK;
}

static gw_status run_step(const gwi_setup *setup, const gwi_corner_graph *graph,
                          gwi_build_step step) {
    gwi_stream *stream = NULL;
    GWI_TRY(gwi_stream_acquire(setup->engine->device, &stream));
    const gw_status status = launch_step(setup, stream, graph, step);
    gwi_stream_release(stream);
    return status;
}

static gw_status sum(const gwi_setup *setup, uint32_t *counts, uint32_t count, uint32_t *total) {
    gwi_stream *stream = NULL;
    void *scratch = NULL;
    GWI_TRY(gwi_stream_acquire(setup->engine->device, &stream));
    gw_status status =
        allocate(setup->engine, gwi_sum_scratch_words(count) * sizeof(uint32_t), &scratch);
    if (status == GW_OK) {
        gwi_launch_sum(stream, counts, count, scratch);
        gwi_stream_copy(stream, total, counts + count, sizeof *total);
        status = gwi_stream_wait(stream);
    }
    gwi_stream_release(stream);
    release(setup->engine, scratch);
    return status;
}

static gw_status flood_sources(gwi_batch_slot *slot, gwi_slot_options options) {
    GWI_TRY(gwi_slot_open(slot, options));
    gwi_stream_fill(slot->stream, slot->work.table.costs, GWI_FAR_BYTE,
                    gwi_table_bytes(slot->work.table.kind, slot->work.graph.count));
    // Floods pass through no buffers, so a slot can take any number.
    gwi_slot_send(slot, options.queries);
    do {
        GWI_TRY(gwi_check_cancelled(options.setup));
        gwi_slot_launch(slot, gwi_full_budget(options.setup));
        GWI_TRY(gwi_slot_wait(slot, NULL));
    } while (!gwi_slot_finished(slot));
    return GW_OK;
}

static gw_status fill_table(const gwi_setup *setup, const gwi_corner_graph *graph,
                            gwi_distance_table table) {
    const gwi_corner_index index = {.graph = *graph, .table = table};
    const gwi_slot_options options = {.setup = setup,
                                      .index = &index,
                                      .mode = GWI_FLOOD,
                                      .queries = gwi_table_sources(table.kind, graph->count),
                                      .slots = 1};
    for (;;) {
        gwi_batch_slot slot;
        const gw_status status = flood_sources(&slot, options);
        const bool again = status == GW_OK && gwi_slot_lists_overflowed(&slot);
        gwi_slot_close(&slot);
        if (!again)
            return status;
    }
}

const gwi_corner_backend gwi_device_corners = {
    .indexes = GWI_CORNER_INDEXES,
    .available = available,
    .allocate = allocate,
    .release = release,
    .cells = gwi_layer_device_cells,
    .run_step = run_step,
    .sum = sum,
    .fill_table = fill_table,
};
