// Keeps the corner indexes in host memory, and builds them on the engine's threads.
#include "cpu_backend.h"

#include "answer.h"
#include "cpu_search.h"
#include "engine/core/status.h"

enum { ITEMS_PER_SHARE = 4096 };

static gw_status allocate(gw_engine *engine, size_t bytes, void **block) {
    *block = gwi_alloc(engine->heap, bytes, 1);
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
    const gwi_setup *setup;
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
    return gwi_check_cancelled(work->setup);
}

static gw_status run_step(const gwi_setup *setup, const gwi_corner_graph *graph,
                          gwi_build_step step) {
    step_work work = {setup, graph, step};
    const size_t shares = (gwi_build_items(graph, step) + ITEMS_PER_SHARE - 1) / ITEMS_PER_SHARE;
    return gwi_parallel(setup->engine, shares, build_share, &work);
}

static gw_status sum(const gwi_setup *setup, uint32_t *counts, uint32_t count, uint32_t *total) {
    (void)setup;
    uint32_t before = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t own = counts[i];
        counts[i] = before;
        before += own;
    }
    *total = counts[count] = before;
    return GW_OK;
}

typedef struct table_work {
    const gwi_setup *setup;
    gwi_corner_index plain;
    gwi_distance_table table;
} table_work;

static gw_status flood(const table_work *work, gwi_corner_search *search, uint32_t source) {
    const gwi_corner_graph *graph = &work->plain.graph;
    GWI_TRY(gwi_corner_search_flood(search, gwi_table_source(graph, work->table.kind, source)));
    GWI_TRY(gwi_corner_search_finish(search));
    memcpy(work->table.costs + (size_t)source * graph->count, search->costs,
           graph->count * sizeof(uint32_t));
    return search->overflowed ? gwi_corners_too_long(work->setup) : GW_OK;
}

static gw_status fill_from_source(void *context, size_t source, size_t worker) {
    (void)worker;
    const table_work *work = context;
    gwi_corner_search *search = NULL;
    GWI_TRY(gwi_corner_search_open(work->setup, &work->plain, &search));
    const gw_status status = flood(work, search, (uint32_t)source);
    gwi_corner_search_close(search);
    return status;
}

static gw_status fill_table(const gwi_setup *setup, const gwi_corner_graph *graph,
                            gwi_distance_table table) {
    table_work work = {setup, {.graph = *graph}, table};
    return gwi_parallel(setup->engine, gwi_table_sources(table.kind, graph->count),
                        fill_from_source, &work);
}

const gwi_corner_backend gwi_host_corners = {
    .indexes = GWI_CORNER_INDEXES,
    .allocate = allocate,
    .release = release,
    .cells = host_cells,
    .run_step = run_step,
    .sum = sum,
    .fill_table = fill_table,
};
