// Keeps the corner indexes on the device, and builds them with kernels. Only a hierarchy is built
// on the host, and then uploaded.

#include "cpu_index.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/device_cells.h"
#include "engine/platform/clock.h"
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

// Replaces each count by the sum of those before it, and puts the total after them.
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

static gw_status make_graph(const gwi_setup *setup, gwi_stored_index **stored) {
    const double start = gwi_now_ms();
    GWI_TRY(gwi_corners_begin_graph(&gwi_device_corners, setup, stored));
    const gwi_corner_graph *graph = &(*stored)->index.graph;
    uint32_t total = 0;
    GWI_TRY(run_step(setup, graph, GWI_MARK_STOPS));
    GWI_TRY(sum(setup, graph->first_corner, gwi_row_strips(graph), &total));
    GWI_ASSERT(total == graph->count);
    GWI_TRY(run_step(setup, graph, GWI_JOIN_STRIPS));
    GWI_TRY(run_step(setup, graph, GWI_LOCATE_CORNERS));
    GWI_TRY(run_step(setup, graph, GWI_COUNT_EDGES));
    GWI_TRY(sum(setup, graph->first_edge, graph->count * GWI_SECTORS, &total));
    GWI_TRY(gwi_corners_allocate_edges(setup, *stored, total));
    GWI_TRY(run_step(setup, graph, GWI_WRITE_EDGES));
    return gwi_corners_end_graph(setup, *stored, false, gwi_now_ms() - start);
}

static gw_status flood_sources(gwi_batch_slot *slot, gwi_slot_options options) {
    GWI_TRY(gwi_slot_open(slot, options));
    const gwi_corner_index *index = options.index;
    gwi_stream_fill(slot->stream, index->table.costs ? index->table.costs : index->landmarks,
                    GWI_FAR_BYTE, (size_t)options.queries * index->graph.count * sizeof(uint32_t));
    // Floods pass through no buffers, so a slot can take any number.
    gwi_slot_send(slot, options.queries);
    do {
        GWI_TRY(gwi_check_cancelled(options.setup));
        gwi_slot_launch(slot, gwi_full_budget(options.setup));
        GWI_TRY(gwi_slot_wait(slot, NULL));
    } while (!gwi_slot_finished(slot));
    return GW_OK;
}

static gw_status flood(const gwi_setup *setup, const gwi_corner_index *index, uint32_t sources) {
    const gwi_slot_options options = {
        .setup = setup, .index = index, .mode = GWI_FLOOD, .queries = sources, .slots = 1};
    for (;;) {
        gwi_batch_slot slot;
        const gw_status status = flood_sources(&slot, options);
        const bool again = status == GW_OK && gwi_slot_lists_overflowed(&slot);
        gwi_slot_close(&slot);
        if (!again)
            return status;
    }
}

static gw_status fill_landmarks(const gwi_setup *setup, gwi_stored_index *stored) {
    return flood(setup, &stored->index, gwi_landmark_count(stored->index.graph.count));
}

// The device floods a full table in milliseconds, and reads it quicker than hubs. So it has one if
// that takes no more than half of the budget.
static bool table_is_full(const gwi_layer *layer, size_t room) {
    const size_t bytes = gwi_square_table_bytes((uint32_t)layer->census.corners);
    return bytes <= room && bytes <= layer->engine->options.index_budget / 2;
}

static gw_status flood_table(const gwi_setup *setup, gwi_stored_index *stored) {
    gwi_corner_index *index = &stored->index;
    const size_t bytes = gwi_square_table_bytes(index->graph.count);
    GWI_TRY(allocate(setup->engine, bytes, &stored->blocks[0]));
    index->table = (gwi_corner_table){.side = index->graph.count, .costs = stored->blocks[0]};
    index->bytes += bytes;
    return flood(setup, index, index->graph.count);
}

static gw_status upload(gw_engine *engine, const void *from, size_t bytes, void **block) {
    *block = NULL;
    if (!from)
        return GW_OK;
    gwi_stream *stream = NULL;
    GWI_TRY(allocate(engine, bytes, block));
    GWI_TRY(gwi_stream_acquire(engine->device, &stream));
    gwi_stream_copy(stream, *block, from, bytes);
    const gw_status status = gwi_stream_wait(stream);
    gwi_stream_release(stream);
    return status;
}

// Both graphs number their corners alike, so the host's table serves the device too.
static gw_status upload_table(const gwi_setup *setup, size_t room, gwi_stored_index *stored) {
    GWI_TRY(gwi_check_hierarchy_prospects(setup, &stored->index));
    const gwi_corner_index *host = NULL;
    GWI_TRY(gwi_corners_need(&gwi_host_corners, setup, GWI_TABLE, &host));
    const gwi_corner_table *table = &host->table;
    const size_t costs = gwi_square_table_bytes(table->side);
    const size_t bounds = table->hub_bounds ? gwi_hub_bounds_bytes(host->graph.count) : 0;
    const size_t hubs = host->hub_count * sizeof(gwi_hub);
    if (!table->costs || costs + bounds + hubs > room)
        return gwi_fail(GW_UNSUPPORTED, "no table of corners fits on the device");
    void **blocks = stored->blocks;
    GWI_TRY(upload(setup->engine, table->costs, costs, &blocks[0]));
    GWI_TRY(upload(setup->engine, table->hub_bounds, bounds, &blocks[1]));
    GWI_TRY(upload(setup->engine, table->hubs, hubs, &blocks[2]));
    stored->index.table = (gwi_corner_table){table->side, blocks[0], blocks[1], blocks[2]};
    stored->index.hub_count = host->hub_count;
    stored->index.bytes += costs + bounds + hubs;
    return GW_OK;
}

static gw_status add_table(const gwi_setup *setup, size_t room, gwi_stored_index *stored) {
    return table_is_full(setup->layer, room) ? flood_table(setup, stored)
                                             : upload_table(setup, room, stored);
}

const gwi_corner_backend gwi_device_corners = {
    .kinds = GWI_CORNER_KINDS,
    .hierarchy_source = &gwi_host_corners,
    .landmark_count = gwi_landmark_count,
    .table_is_full = table_is_full,
    .available = available,
    .allocate = allocate,
    .release = release,
    .cells = gwi_layer_device_cells,
    .make_graph = make_graph,
    .fill_landmarks = fill_landmarks,
    .add_table = add_table,
};
