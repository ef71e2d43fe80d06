// The corner indexes' home on the device, where kernels build them.
#include "gpu/corner_crew.h"

enum {
    WARPS_PER_MULTIPROCESSOR = 32,
    // A multiprocessor does this many items of any step of the graph in well under a millisecond.
    ITEMS_PER_MILLISECOND = 4096
};

static double workers(const gw_engine *engine) {
    return WARPS_PER_MULTIPROCESSOR * gwi_device_gpu(gwi_engine_device(engine))->multiprocessors;
}

// A guide leaves room for the crews that build it and use it.
static size_t room(const gw_engine *engine) {
    return gwi_device_room(gwi_engine_device(engine)) / 4 * 3;
}

static gw_status allocate(gw_engine *engine, size_t bytes, void **block) {
    return gwi_device_alloc(gwi_engine_device(engine), GWI_ON_DEVICE, bytes, block);
}

static void release(gw_engine *engine, void *block) {
    gwi_device_free(gwi_engine_device(engine), block);
}

static gw_status launch_step(const gwi_call *call, gwi_stream *stream,
                             const gwi_corner_graph *graph, gwi_build_step step) {
    const uint32_t items = gwi_build_items(graph, step);
    const double affordable = gwi_full_budget(call).ms * ITEMS_PER_MILLISECOND *
                              gwi_device_gpu(stream->device)->multiprocessors;
    const uint32_t share = (uint32_t)GWI_MIN(GWI_MAX(affordable, ITEMS_PER_MILLISECOND), items);
    for (uint32_t first = 0; first < items; first += share) {
        GWI_TRY(gwi_call_check(call));
        gwi_launch_build_step(stream, graph, step, first, GWI_MIN(share, items - first));
        GWI_TRY(gwi_stream_wait(stream));
    }
    return GW_OK;
}

static gw_status run_step(const gwi_call *call, const gwi_corner_graph *graph,
                          gwi_build_step step) {
    gwi_stream *stream = NULL;
    GWI_TRY(gwi_stream_acquire(gwi_engine_device(call->engine), &stream));
    const gw_status status = launch_step(call, stream, graph, step);
    gwi_stream_release(stream);
    return status;
}

static gw_status sum(const gwi_call *call, uint32_t *counts, uint32_t count, uint32_t *total) {
    gwi_stream *stream = NULL;
    void *scratch = NULL;
    GWI_TRY(gwi_stream_acquire(gwi_engine_device(call->engine), &stream));
    gw_status status =
        allocate(call->engine, gwi_sum_scratch_words(count) * sizeof(uint32_t), &scratch);
    if (status == GW_OK) {
        gwi_launch_sum(stream, counts, count, scratch);
        gwi_stream_copy(stream, total, counts + count, sizeof *total);
        status = gwi_stream_wait(stream);
    }
    gwi_stream_release(stream);
    release(call->engine, scratch);
    return status;
}

static gw_status flood_rows(gwi_crew *crew, gwi_crew_order order) {
    GWI_TRY(gwi_crew_open(crew, order));
    gwi_stream_fill(crew->stream, crew->job.guide.costs, GWI_FAR_BYTE,
                    gwi_guide_bytes(crew->job.guide.kind, crew->job.graph.count));
    // Floods pass through no buffers, so a crew can take any number.
    gwi_crew_send(crew, order.rows);
    do {
        GWI_TRY(gwi_call_check(order.call));
        gwi_crew_launch(crew, gwi_full_budget(order.call));
        GWI_TRY(gwi_crew_wait(crew, NULL));
    } while (!gwi_crew_finished(crew));
    return GW_OK;
}

static gw_status fill_guide(const gwi_call *call, const gwi_corner_graph *graph, gwi_guide guide) {
    const gwi_corner_index index = {.graph = *graph, .guide = guide};
    const gwi_crew_order order = {.call = call,
                                  .index = &index,
                                  .mode = GWI_FLOOD,
                                  .rows = gwi_guide_rows(guide.kind, graph->count),
                                  .crews = 1};
    for (;;) {
        gwi_crew crew;
        const gw_status status = flood_rows(&crew, order);
        const bool again = status == GW_OK && gwi_crew_cramped(&crew);
        gwi_crew_close(&crew);
        if (!again)
            return status;
    }
}

const gwi_corner_home gwi_device_corners = {
    .indexes = GWI_CORNER_INDEXES,
    .rates = {.call = 28,
              .start = 0,
              .row = 0.008,
              .waypoint = 0.0006,
              .graph = 350,
              .graph_cell = 0.3,
              .graph_corner = 10,
              .link = 1.8,
              .expansion = 0.5,
              .hop = 0.7,
              .guide_cost = 0.2},
    .workers = workers,
    .room = room,
    .allocate = allocate,
    .release = release,
    .cells = gwi_layer_device_cells,
    .run_step = run_step,
    .sum = sum,
    .fill_guide = fill_guide,
};
