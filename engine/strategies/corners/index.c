// Says which maps have a corner graph, and builds it and its tables, with either backend.
#include "index.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/platform/clock.h"

enum { USUAL_DEGREE = 8 }; // Edges to a corner, for a graph that is yet to be built.

typedef struct built_index {
    gwi_corner_index index;
    const gwi_corner_backend *backend;
    void *block, *edges; // A table has only the first: it shares the graph's.
} built_index;

typedef struct build_order {
    const gwi_corner_backend *backend;
    const gwi_setup *setup;
    gwi_table_kind kind;
} build_order;

// Lays out every array but the edges.
static void lay_out(const gwi_layer *layer, gwi_layout *layout, gwi_corner_graph *graph) {
    graph->pitch = layer->pitch;
    graph->rows = layer->rows;
    graph->count = (uint32_t)layer->census.corners;
    const size_t strips = gwi_row_strips(graph);
    graph->strips = gwi_layout_add(layout, 2 * strips, sizeof(gwi_strip));
    graph->corner_bits = gwi_layout_add(layout, strips, sizeof(uint32_t));
    graph->first_corner = gwi_layout_add(layout, strips + 1, sizeof(uint32_t));
    graph->positions = gwi_layout_add(layout, graph->count, sizeof(gwi_position));
    graph->first_edge =
        gwi_layout_add(layout, (size_t)graph->count * GWI_SECTORS + 1, sizeof(uint32_t));
}

static size_t graph_bytes(const gwi_layer *layer, size_t edges) {
    gwi_layout layout = {0};
    gwi_corner_graph graph;
    lay_out(layer, &layout, &graph);
    return gwi_size_sum(layout.bytes, gwi_size_product(edges, sizeof(gwi_edge)));
}

size_t gwi_table_bytes(gwi_table_kind kind, uint32_t corners) {
    return gwi_size_product(gwi_table_sources(kind, corners), corners * sizeof(uint32_t));
}

static size_t index_budget(const gwi_layer *layer) {
    return layer->engine->options.index_budget;
}

static gw_status check_size(const gwi_setup *setup, size_t bytes) {
    if (bytes <= index_budget(setup->layer))
        return GW_OK;
    return gwi_fail(GW_UNSUPPORTED,
                    "%s needs at least %zu bytes for this map's %lld corners, and the index "
                    "budget is %zu",
                    setup->strategy->info.name, bytes, (long long)setup->layer->census.corners,
                    index_budget(setup->layer));
}

gw_status gwi_corners_check(const gwi_setup *setup) {
    const gwi_layer *layer = setup->layer;
    const char *name = setup->strategy->info.name;
    if (layer->heaviest > 1)
        return gwi_fail(GW_UNSUPPORTED, "%s does not support weighted maps", name);
    if (layer->moves != GW_MOVES_NO_CORNERS)
        return gwi_fail(GW_UNSUPPORTED, "%s supports only the no-corners move rule, not %s", name,
                        gw_moves_name(layer->moves));
    if (setup->canonical)
        return gwi_fail(GW_UNSUPPORTED, "%s does not support reproducible paths", name);
    if (layer->census.corners > GWI_MOST_CORNERS)
        return gwi_fail(GW_UNSUPPORTED, "%s supports at most %d corners, and this map has %lld",
                        name, GWI_MOST_CORNERS, (long long)layer->census.corners);
    return check_size(setup, graph_bytes(layer, 0));
}

static gw_status fill_graph(const gwi_setup *setup, built_index *built) {
    const gwi_corner_backend *backend = built->backend;
    gwi_corner_graph *graph = &built->index.graph;
    GWI_TRY(backend->cells(setup->layer, &graph->cells));
    GWI_TRY(backend->allocate(setup->engine, graph_bytes(setup->layer, 0), &built->block));
    lay_out(setup->layer, &(gwi_layout){.base = built->block}, graph);

    uint32_t total = 0;
    GWI_TRY(backend->run_step(setup, graph, GWI_MARK_STOPS));
    GWI_TRY(backend->sum(setup, graph->first_corner, gwi_row_strips(graph), &total));
    GWI_ASSERT(total == graph->count);
    GWI_TRY(backend->run_step(setup, graph, GWI_JOIN_STRIPS));
    GWI_TRY(backend->run_step(setup, graph, GWI_LOCATE_CORNERS));
    GWI_TRY(backend->run_step(setup, graph, GWI_COUNT_EDGES));
    GWI_TRY(backend->sum(setup, graph->first_edge, graph->count * GWI_SECTORS, &total));

    built->index.edge_count = total;
    built->index.bytes = graph_bytes(setup->layer, total);
    GWI_TRY(check_size(setup, built->index.bytes));
    GWI_TRY(backend->allocate(setup->engine, gwi_size_product(GWI_MAX(total, 1), sizeof(gwi_edge)),
                              &built->edges));
    graph->edges = built->edges;
    return backend->run_step(setup, graph, GWI_WRITE_EDGES);
}

static gw_status fill_table(const gwi_setup *setup, gwi_table_kind kind, built_index *built) {
    const gwi_corner_backend *backend = built->backend;
    const gwi_corner_index *plain = NULL;
    GWI_TRY(gwi_corners_need(setup, GWI_NO_TABLE, &plain));
    built->index = *plain;
    const size_t bytes = gwi_table_bytes(kind, plain->graph.count);
    GWI_TRY(backend->allocate(setup->engine, bytes, &built->block));
    const gwi_distance_table table = {kind, built->block};
    const gw_status status = backend->fill_table(setup, &plain->graph, table);
    if (status == GW_UNSUPPORTED) {
        backend->release(setup->engine, built->block);
        built->block = NULL;
        return GW_OK;
    }
    built->index.table = table;
    built->index.bytes += bytes;
    return status;
}

void gwi_corners_destroy(gw_engine *engine, void *index) {
    built_index *built = index;
    built->backend->release(engine, built->block);
    built->backend->release(engine, built->edges);
    gwi_free(built);
}

static const char *name_of(gwi_table_kind kind) {
    return kind == GWI_NO_TABLE ? "graph" : kind == GWI_FULL_TABLE ? "table" : "landmarks";
}

gw_status gwi_corners_build(gwi_layer *layer, void *context, void **index) {
    const build_order *order = context;
    built_index *built = gwi_alloc_zeroed(layer->engine->heap, 1, sizeof *built);
    if (!built)
        return GW_OUT_OF_MEMORY;
    built->backend = order->backend;
    const double start = gwi_now_ms();
    const gw_status status = order->kind == GWI_NO_TABLE
                                 ? fill_graph(order->setup, built)
                                 : fill_table(order->setup, order->kind, built);
    if (status != GW_OK) {
        gwi_corners_destroy(layer->engine, built);
        return status;
    }
    if (built->block)
        gwi_log(layer->engine, GW_LOG_INFO,
                "%s built the %s of %u corners in %.2f ms; its index takes %.1f MB",
                order->setup->strategy->info.name, name_of(order->kind), built->index.graph.count,
                gwi_now_ms() - start, (double)built->index.bytes / 1e6);
    *index = built;
    return GW_OK;
}

gw_status gwi_corners_need(const gwi_setup *setup, gwi_table_kind kind,
                           const gwi_corner_index **index) {
    const gwi_corner_backend *backend = gwi_corners_backend(setup->strategy);
    build_order order = {backend, setup, kind};
    void *built = NULL;
    GWI_TRY(gwi_layer_index(setup->layer, &backend->indexes[kind], &order, &built));
    *index = built;
    return GW_OK;
}

gwi_corner_survey gwi_corners_survey(const gwi_corner_backend *backend, gwi_layer *layer) {
    gwi_corner_survey found = {.index =
                                   gwi_layer_peek_index(layer, &backend->indexes[GWI_NO_TABLE])};
    const uint32_t corners = (uint32_t)layer->census.corners;
    const size_t graph =
        found.index ? found.index->bytes : graph_bytes(layer, (size_t)corners * USUAL_DEGREE);
    found.degree = found.index ? found.index->edge_count / (corners + 1.0) : USUAL_DEGREE;
    for (gwi_table_kind kind = GWI_FULL_TABLE; kind > GWI_NO_TABLE && corners > 0; kind--) {
        const gwi_corner_index *built = gwi_layer_peek_index(layer, &backend->indexes[kind]);
        if (built) {
            found.index = built;
            found.table = built->table.kind;
            break;
        }
        const size_t bytes = gwi_table_bytes(kind, corners);
        found.buildable[kind] = gwi_size_sum(graph, bytes) <= layer->engine->options.index_budget &&
                                (!backend->available || bytes <= backend->available(layer->engine));
    }
    found.fullest = found.buildable[GWI_FULL_TABLE]       ? GWI_FULL_TABLE
                    : found.buildable[GWI_LANDMARK_TABLE] ? GWI_LANDMARK_TABLE
                                                          : found.table;
    return found;
}

gw_status gwi_corners_best(const gwi_setup *setup, const gwi_corner_index **index) {
    GWI_TRY(gwi_corners_need(setup, GWI_NO_TABLE, index));
    *index = gwi_corners_survey(gwi_corners_backend(setup->strategy), setup->layer).index;
    return GW_OK;
}

gw_status gwi_corners_prepare(const gwi_setup *setup, size_t *bytes) {
    const gwi_corner_index *index = NULL;
    GWI_TRY(gwi_corners_best(setup, &index));
    const gwi_corner_survey found =
        gwi_corners_survey(gwi_corners_backend(setup->strategy), setup->layer);
    if (found.buildable[found.fullest])
        GWI_TRY(gwi_corners_need(setup, found.fullest, &index));
    *bytes = index->bytes;
    return GW_OK;
}
