// Says which maps have a corner graph, and builds it and its guides, in either home.
#include "corners.h"

typedef struct built_index {
    gwi_corner_index index;
    const gwi_corner_home *home;
    void *block, *edges; // A guide has only the first: it shares the graph's.
} built_index;

typedef struct build_order {
    const gwi_corner_home *home;
    const gwi_call *call;
    gwi_guide_kind kind;
} build_order;

// Lays out every array but the edges.
static void carve(const gwi_layer *layer, gwi_carver *carver, gwi_corner_graph *graph) {
    graph->pitch = layer->pitch;
    graph->rows = layer->rows;
    graph->count = (uint32_t)layer->census.corners;
    const size_t strips = gwi_row_strips(graph);
    graph->strips = gwi_carve(carver, 2 * strips, sizeof(gwi_strip));
    graph->corner_bits = gwi_carve(carver, strips, sizeof(uint32_t));
    graph->first_corner = gwi_carve(carver, strips + 1, sizeof(uint32_t));
    graph->places = gwi_carve(carver, graph->count, sizeof(gwi_place));
    graph->first_edge = gwi_carve(carver, (size_t)graph->count * GWI_SECTORS + 1, sizeof(uint32_t));
}

size_t gwi_corners_graph_bytes(const gwi_layer *layer, size_t edges) {
    gwi_carver carver = {0};
    gwi_corner_graph graph;
    carve(layer, &carver, &graph);
    return carver.bytes + edges * sizeof(gwi_edge);
}

size_t gwi_guide_bytes(gwi_guide_kind kind, uint32_t corners) {
    return (size_t)gwi_guide_rows(kind, corners) * corners * sizeof(uint32_t);
}

static size_t index_budget(const gwi_layer *layer) {
    return gwi_engine_options(layer->engine)->index_budget;
}

static gw_status check_size(const gwi_call *call, size_t bytes) {
    if (bytes <= index_budget(call->layer))
        return GW_OK;
    return gwi_fail(GW_UNSUPPORTED,
                    "%s needs at least %zu bytes for this map's %lld corners, and the index "
                    "budget is %zu",
                    call->strategy->info.name, bytes, (long long)call->layer->census.corners,
                    index_budget(call->layer));
}

gw_status gwi_corners_check(const gwi_call *call) {
    const gwi_layer *layer = call->layer;
    const char *name = call->strategy->info.name;
    if (layer->heaviest > 1)
        return gwi_fail(GW_UNSUPPORTED, "%s does not support weighted maps", name);
    if (layer->moves != GW_MOVES_NO_CORNERS)
        return gwi_fail(GW_UNSUPPORTED, "%s supports only the no-corners move rule, not %s", name,
                        gw_moves_name(layer->moves));
    if (call->canonical)
        return gwi_fail(GW_UNSUPPORTED, "%s does not support reproducible paths", name);
    if (layer->census.corners > GWI_MOST_CORNERS)
        return gwi_fail(GW_UNSUPPORTED, "%s supports at most %d corners, and this map has %lld",
                        name, GWI_MOST_CORNERS, (long long)layer->census.corners);
    return check_size(call, gwi_corners_graph_bytes(layer, 0));
}

static gw_status fill_graph(const gwi_call *call, built_index *built) {
    const gwi_corner_home *home = built->home;
    gwi_corner_graph *graph = &built->index.graph;
    GWI_TRY(home->cells(call->layer, &graph->cells));
    GWI_TRY(home->allocate(call->engine, gwi_corners_graph_bytes(call->layer, 0), &built->block));
    carve(call->layer, &(gwi_carver){.base = built->block}, graph);

    uint32_t total = 0;
    GWI_TRY(home->run_step(call, graph, GWI_MARK_STOPS));
    GWI_TRY(home->sum(call, graph->first_corner, gwi_row_strips(graph), &total));
    GWI_TRY(home->run_step(call, graph, GWI_JOIN_STRIPS));
    GWI_TRY(home->run_step(call, graph, GWI_PLACE_CORNERS));
    GWI_TRY(home->run_step(call, graph, GWI_COUNT_EDGES));
    GWI_TRY(home->sum(call, graph->first_edge, graph->count * GWI_SECTORS, &total));

    built->index.edge_count = total;
    built->index.bytes = gwi_corners_graph_bytes(call->layer, total);
    GWI_TRY(check_size(call, built->index.bytes));
    GWI_TRY(home->allocate(call->engine, GWI_MAX(total, 1) * sizeof(gwi_edge), &built->edges));
    graph->edges = built->edges;
    return home->run_step(call, graph, GWI_WRITE_EDGES);
}

static gw_status fill_guide(const gwi_call *call, gwi_guide_kind kind, built_index *built) {
    const gwi_corner_home *home = built->home;
    const gwi_corner_index *plain = NULL;
    GWI_TRY(gwi_corners_need(home, call, GWI_NO_GUIDE, &plain));
    built->index = *plain;
    const size_t bytes = gwi_guide_bytes(kind, plain->graph.count);
    GWI_TRY(home->allocate(call->engine, bytes, &built->block));
    const gwi_guide guide = {kind, built->block};
    const gw_status status = home->fill_guide(call, &plain->graph, guide);
    if (status == GW_UNSUPPORTED) {
        home->release(call->engine, built->block);
        built->block = NULL;
        return GW_OK;
    }
    built->index.guide = guide;
    built->index.bytes += bytes;
    return status;
}

void gwi_corners_destroy(gw_engine *engine, void *index) {
    built_index *built = index;
    built->home->release(engine, built->block);
    built->home->release(engine, built->edges);
    gwi_free(built);
}

static const char *name_of(gwi_guide_kind kind) {
    return kind == GWI_NO_GUIDE ? "graph" : kind == GWI_TABLE_GUIDE ? "table" : "landmarks";
}

gw_status gwi_corners_build(gwi_layer *layer, void *context, void **index) {
    const build_order *order = context;
    built_index *built = gwi_alloc_zeroed(gwi_engine_heap(layer->engine), 1, sizeof *built);
    if (!built)
        return GW_OUT_OF_MEMORY;
    built->home = order->home;
    const double start = gwi_now_ms();
    const gw_status status = order->kind == GWI_NO_GUIDE
                                 ? fill_graph(order->call, built)
                                 : fill_guide(order->call, order->kind, built);
    if (status != GW_OK) {
        gwi_corners_destroy(layer->engine, built);
        return status;
    }
    if (built->block)
        gwi_log(layer->engine, GW_LOG_INFO,
                "%s built the %s of %u corners in %.2f ms; its index takes %.1f MB",
                order->call->strategy->info.name, name_of(order->kind), built->index.graph.count,
                gwi_now_ms() - start, (double)built->index.bytes / 1e6);
    *index = built;
    return GW_OK;
}

gw_status gwi_corners_need(const gwi_corner_home *home, const gwi_call *call, gwi_guide_kind kind,
                           const gwi_corner_index **index) {
    build_order order = {home, call, kind};
    void *built = NULL;
    GWI_TRY(gwi_layer_index(call->layer, &home->indexes[kind], &order, &built));
    *index = built;
    return GW_OK;
}
