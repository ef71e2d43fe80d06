// The corner indexes' home in host memory, where the engine's threads build them.
#include "cpu/corner_search.h"

enum { ITEMS_PER_SHARE = 4096 };

static double workers(const gw_engine *engine) {
    return (double)gwi_engine_threads(engine);
}

static gw_status allocate(gw_engine *engine, size_t bytes, void **block) {
    *block = gwi_alloc(gwi_engine_heap(engine), bytes, 1);
    return *block ? GW_OK : GW_OUT_OF_MEMORY;
}

static void release(gw_engine *engine, void *block) {
    (void)engine;
    gwi_free(block);
}

static gw_status host_cells(gwi_layer *layer, const gwi_cell **cells) {
    *cells = layer->cells;
    return GW_OK;
}

typedef struct step_work {
    const gwi_call *call;
    const gwi_corner_graph *graph;
    gwi_build_step step;
} step_work;

static gw_status build_share(void *context, size_t share, size_t worker) {
    (void)worker;
    const step_work *work = context;
    const gwi_corner_graph graph = *work->graph;
    const size_t end = GWI_MIN((share + 1) * ITEMS_PER_SHARE, gwi_build_items(&graph, work->step));
    for (size_t item = share * ITEMS_PER_SHARE; item < end; item++)
        gwi_build_item(&graph, work->step, (uint32_t)item);
    return gwi_call_check(work->call);
}

static gw_status run_step(const gwi_call *call, const gwi_corner_graph *graph,
                          gwi_build_step step) {
    step_work work = {call, graph, step};
    const size_t shares = (gwi_build_items(graph, step) + ITEMS_PER_SHARE - 1) / ITEMS_PER_SHARE;
    return gwi_parallel(call->engine, shares, build_share, &work);
}

static gw_status sum(const gwi_call *call, uint32_t *counts, uint32_t count, uint32_t *total) {
    (void)call;
    uint32_t before = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t own = counts[i];
        counts[i] = before;
        before += own;
    }
    *total = counts[count] = before;
    return GW_OK;
}

typedef struct guide_work {
    const gwi_call *call;
    gwi_corner_index plain;
    gwi_guide guide;
} guide_work;

static gw_status flood(const guide_work *work, gwi_corner_search *search, uint32_t row) {
    const gwi_corner_graph *graph = &work->plain.graph;
    GWI_TRY(gwi_corner_search_flood(search, gwi_row_source(graph, work->guide.kind, row)));
    GWI_TRY(gwi_corner_search_finish(search));
    memcpy(work->guide.costs + (size_t)row * graph->count, search->costs,
           graph->count * sizeof(uint32_t));
    return search->overflowed ? gwi_corners_too_long(work->call) : GW_OK;
}

static gw_status fill_row(void *context, size_t row, size_t worker) {
    (void)worker;
    const guide_work *work = context;
    gwi_corner_search *search = NULL;
    GWI_TRY(gwi_corner_search_open(work->call, &work->plain, &search));
    const gw_status status = flood(work, search, (uint32_t)row);
    gwi_corner_search_close(search);
    return status;
}

static gw_status fill_guide(const gwi_call *call, const gwi_corner_graph *graph, gwi_guide guide) {
    guide_work work = {call, {.graph = *graph}, guide};
    return gwi_parallel(call->engine, gwi_guide_rows(guide.kind, graph->count), fill_row, &work);
}

const gwi_corner_home gwi_host_corners = {
    .indexes = GWI_CORNER_INDEXES,
    .rates = {.call = 1,
              .start = 70,
              .row = 0.02,
              .graph = 20,
              .graph_cell = 0.015,
              .graph_corner = 1.5,
              .link = 0.55,
              .expansion = 0.1,
              .hop = 0.05,
              .guide_cost = 0.07},
    .workers = workers,
    .allocate = allocate,
    .release = release,
    .cells = host_cells,
    .run_step = run_step,
    .sum = sum,
    .fill_guide = fill_guide,
};
