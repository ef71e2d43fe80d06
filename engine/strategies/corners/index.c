// Says which maps have a corner graph, and builds it and its tables, with either backend.
#include "index.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/platform/clock.h"
#include "hierarchy.h"

#include <math.h>

enum {
    USUAL_DEGREE = 8, // Edges to a corner, for a graph that is yet to be built.
    // A hierarchy takes at least this much for each corner.
    LEAST_HUB_BYTES = 2 * sizeof(uint32_t) + 2 * sizeof(gwi_hub)
};

typedef struct build_order {
    const gwi_corner_backend *backend;
    const gwi_setup *setup;
    gwi_corner_part part;
} build_order;

// ---- Sizes and limits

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
    graph->sectors = gwi_layout_add(layout, graph->count, sizeof(gwi_corner_sectors));
    graph->first_edge =
        gwi_layout_add(layout, (size_t)graph->count * GWI_SECTORS + 1, sizeof(uint32_t));
}

static size_t graph_bytes(const gwi_layer *layer, size_t edges) {
    gwi_layout layout = {0};
    gwi_corner_graph graph;
    lay_out(layer, &layout, &graph);
    return gwi_size_sum(layout.bytes, gwi_size_product(edges, sizeof(gwi_edge)));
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
    if (layer->census.corners > GWI_MOST_CORNERS)
        return gwi_fail(GW_UNSUPPORTED, "%s supports at most %d corners, and this map has %lld",
                        name, GWI_MOST_CORNERS, (long long)layer->census.corners);
    return check_size(setup, graph_bytes(layer, 0));
}

// What a new part may take, beside those that take `used`.
static size_t room_for_part(const gwi_corner_backend *backend, const gwi_layer *layer,
                            size_t used) {
    const size_t left = index_budget(layer) - GWI_MIN(used, index_budget(layer));
    const size_t available = backend->available ? backend->available(layer->engine) : SIZE_MAX;
    return GWI_MIN(left, available);
}

// A repair holds the graph and the landmarks twice over, so a backend that repairs leaves room.
static bool landmarks_fit(const gwi_corner_backend *backend, const gwi_layer *layer, size_t graph) {
    const size_t copies = backend->keep ? 2 : 1;
    const size_t bytes = gwi_corner_landmark_bytes(backend, (uint32_t)layer->census.corners);
    return gwi_size_product(copies, bytes) <=
           room_for_part(backend, layer, gwi_size_product(copies, graph));
}

// ---- Building

static gw_status make_empty(const gwi_corner_backend *backend, gw_engine *engine,
                            gwi_stored_index **stored) {
    *stored = gwi_alloc_zeroed(engine->allocator, 1, sizeof **stored);
    if (!*stored)
        return GW_OUT_OF_MEMORY;
    (*stored)->backend = backend;
    atomic_init(&(*stored)->references, 1);
    return GW_OK;
}

static void log_part(const gwi_setup *setup, const gwi_corner_index *index, const char *verb,
                     const char *name, double ms) {
    gwi_log(setup->engine, GW_LOG_INFO,
            "%s %s the %s of %u corners in %.2f ms; its index takes %.1f MB",
            setup->strategy->info.name, verb, name, index->graph.count, ms,
            (double)index->bytes / 1e6);
}

gw_status gwi_corners_begin_graph(const gwi_corner_backend *backend, const gwi_setup *setup,
                                  gwi_stored_index **stored) {
    GWI_TRY(make_empty(backend, setup->engine, stored));
    gwi_stored_index *made = *stored;
    GWI_TRY(backend->cells(setup->layer, &made->index.graph.cells));
    GWI_TRY(backend->allocate(setup->engine, graph_bytes(setup->layer, 0), &made->blocks[0]));
    lay_out(setup->layer, &(gwi_layout){.base = made->blocks[0]}, &made->index.graph);
    return GW_OK;
}

gw_status gwi_corners_allocate_edges(const gwi_setup *setup, gwi_stored_index *stored,
                                     size_t count) {
    stored->index.bytes = graph_bytes(setup->layer, count);
    GWI_TRY(check_size(setup, stored->index.bytes));
    const size_t bytes = gwi_size_product(GWI_MAX(count, 1), sizeof(gwi_edge));
    GWI_TRY(stored->backend->allocate(setup->engine, bytes, &stored->blocks[1]));
    stored->index.graph.edges = stored->blocks[1];
    stored->index.edge_count = (uint32_t)count;
    return GW_OK;
}

gw_status gwi_corners_end_graph(const gwi_setup *setup, gwi_stored_index *stored, bool repaired,
                                double ms) {
    const gwi_corner_backend *backend = stored->backend;
    gwi_corner_index *index = &stored->index;
    GWI_ASSERT(index->graph.edges && !index->table.costs);
    if (!landmarks_fit(backend, setup->layer, index->bytes))
        index->landmarks = NULL;
    index->bytes += index->landmarks ? gwi_corner_landmark_bytes(backend, index->graph.count) : 0;
    if (backend->keep)
        GWI_TRY(backend->keep(setup->layer, stored));
    log_part(setup, index, repaired ? "repaired" : "built", "graph", ms);
    return GW_OK;
}

static gw_status add_landmarks(const gwi_setup *setup, gwi_stored_index *stored) {
    gwi_corner_index *index = &stored->index;
    const size_t bytes = gwi_corner_landmark_bytes(stored->backend, index->graph.count);
    if (!stored->blocks[0]) {
        GWI_TRY(stored->backend->allocate(setup->engine, bytes, &stored->blocks[0]));
        index->bytes += index->landmarks ? 0 : bytes;
        index->landmarks = stored->blocks[0];
        index->lost_landmarks = 0;
    }
    return stored->backend->fill_landmarks(setup, stored);
}

static void release_blocks(gw_engine *engine, gwi_stored_index *stored) {
    gwi_abandon_hierarchy(&stored->hierarchy);
    for (size_t i = 0; i < GWI_INDEX_BLOCKS; i++) {
        stored->backend->release(engine, stored->blocks[i]);
        stored->blocks[i] = NULL;
    }
}

// The best that has been built of a part and those below it, or null.
static gwi_stored_index *best_up_to(const gwi_corner_backend *backend, gwi_layer *layer, int part) {
    gwi_stored_index *stored = NULL;
    for (; part >= GWI_GRAPH && !stored; part--)
        stored = gwi_layer_peek_index(layer, &backend->kinds[part]);
    return stored;
}

// If a part does not suit the map, the index below it is stored in its place, so that the part is
// not tried again.
static gw_status add_to_base(const build_order *order, gwi_stored_index *stored) {
    const gwi_setup *setup = order->setup;
    const gwi_corner_backend *backend = order->backend;
    const double start = gwi_now_ms();
    if (!stored->base) {
        stored->base = gwi_corners_retain(best_up_to(backend, setup->layer, (int)order->part - 1));
        stored->index = stored->base->index;
    }
    const size_t room = room_for_part(backend, setup->layer, stored->base->index.bytes);
    const bool table = order->part == GWI_TABLE;
    const gw_status status =
        table ? backend->add_table(setup, room, stored) : add_landmarks(setup, stored);
    stored->ms += gwi_now_ms() - start;
    if (status == GW_UNSUPPORTED) {
        release_blocks(setup->engine, stored);
        stored->index = stored->base->index;
        return GW_OK;
    }
    GWI_TRY(status);
    if (!table && backend->keep)
        GWI_TRY(backend->keep(setup->layer, stored));
    const char *name = stored->index.table.hub_bounds ? "hierarchy" : "table";
    log_part(setup, &stored->index, "built", table ? name : "landmarks", stored->ms);
    return GW_OK;
}

static gw_status make_part(const build_order *order, gwi_stored_index **stored) {
    if (order->part == GWI_GRAPH)
        return order->backend->make_graph(order->setup, stored);
    if (!*stored)
        GWI_TRY(make_empty(order->backend, order->setup->engine, stored));
    return add_to_base(order, *stored);
}

gw_status gwi_corners_build(gwi_layer *layer, void *context, void **stored) {
    gwi_stored_index *made = *stored;
    const gw_status status = make_part(context, &made);
    if (status == GW_OK || status == GWI_PAUSED)
        *stored = made;
    else
        gwi_corners_release(layer->engine, made);
    return status;
}

gwi_stored_index *gwi_corners_retain(gwi_stored_index *stored) {
    if (stored)
        atomic_fetch_add(&stored->references, 1);
    return stored;
}

void gwi_corners_release(gw_engine *engine, void *stored) {
    GWI_ASSERT(!stored || atomic_load(&((gwi_stored_index *)stored)->references) > 0);
    for (gwi_stored_index *held = stored; held && atomic_fetch_sub(&held->references, 1) == 1;) {
        gwi_stored_index *base = held->base;
        release_blocks(engine, held);
        gwi_free(held);
        held = base;
    }
}

// ---- Choosing

static gwi_corner_survey survey_parts(const gwi_corner_backend *backend, gwi_layer *layer) {
    const gwi_corner_index *index = (gwi_corner_index *)best_up_to(backend, layer, GWI_TABLE);
    const uint32_t corners = (uint32_t)layer->census.corners;
    gwi_corner_survey found = {.index = index,
                               .degree = index ? index->edge_count / (corners + 1.0) : USUAL_DEGREE,
                               .buildable = {[GWI_GRAPH] = !index},
                               .landmarks = backend->landmark_count(corners),
                               .full_table =
                                   index && index->table.costs && !index->table.hub_bounds};
    if (corners == 0 || gwi_layer_peek_index(layer, &backend->kinds[GWI_TABLE]))
        return found;
    const size_t used = index ? index->bytes : graph_bytes(layer, (size_t)corners * USUAL_DEGREE);
    const size_t room = room_for_part(backend, layer, used);
    found.full_table = backend->table_is_full(layer, room);
    found.buildable[GWI_TABLE] = found.full_table || room / LEAST_HUB_BYTES >= corners;
    found.buildable[GWI_LANDMARKS] = !(index && index->landmarks) &&
                                     !gwi_layer_peek_index(layer, &backend->kinds[GWI_LANDMARKS]) &&
                                     landmarks_fit(backend, layer, used);
    // Landmarks that do not survive edits are of no use beside a full table.
    if (found.full_table && !backend->keep)
        found.buildable[GWI_LANDMARKS] = false;
    return found;
}

static bool is_busy(const gwi_corner_backend *backend, gwi_layer *layer) {
    return gwi_layer_is_building(layer, &backend->kinds[GWI_LANDMARKS]) ||
           gwi_layer_is_building(layer, &backend->kinds[GWI_TABLE]);
}

gwi_corner_survey gwi_corners_survey(const gwi_corner_backend *backend, gwi_layer *layer) {
    gwi_corner_survey found = survey_parts(backend, layer);
    if (is_busy(backend, layer))
        found.buildable[GWI_LANDMARKS] = found.buildable[GWI_TABLE] = false;
    if (!found.full_table && backend->hierarchy_source && is_busy(backend->hierarchy_source, layer))
        found.buildable[GWI_TABLE] = false;
    return found;
}

gw_status gwi_corners_need(const gwi_corner_backend *backend, const gwi_setup *setup,
                           gwi_corner_part last, const gwi_corner_index **index) {
    for (gwi_corner_part part = GWI_GRAPH; part <= last; part++) {
        build_order order = {backend, setup, part};
        void *stored = NULL;
        if (part == GWI_GRAPH || survey_parts(backend, setup->layer).buildable[part])
            GWI_TRY(gwi_layer_index(setup->layer, &backend->kinds[part], &order, &stored));
    }
    *index = &best_up_to(backend, setup->layer, GWI_TABLE)->index;
    return GW_OK;
}

gw_status gwi_corners_best(const gwi_setup *setup, const gwi_corner_index **index) {
    return gwi_corners_need(gwi_corners_backend(setup->strategy), setup, GWI_GRAPH, index);
}

// Only the graph's edges are in doubt, and no corner has more than one to each of the others.
gw_status gwi_corners_confirm(const gwi_setup *setup) {
    const size_t corners = (size_t)setup->layer->census.corners;
    const gwi_corner_index *index = NULL;
    if (graph_bytes(setup->layer, gwi_size_product(corners, corners)) <=
        setup->engine->options.index_budget)
        return GW_OK;
    return gwi_corners_best(setup, &index);
}

gw_status gwi_corners_improve(const gwi_setup *setup) {
    const gwi_corner_backend *backend = gwi_corners_backend(setup->strategy);
    const gwi_corner_survey found = gwi_corners_survey(backend, setup->layer);
    const gwi_corner_index *index = NULL;
    for (gwi_corner_part part = GWI_GRAPH; part <= GWI_TABLE; part++)
        if (found.buildable[part])
            return gwi_corners_need(backend, setup, part, &index);
    return GW_OK;
}

gw_status gwi_corners_prepare(const gwi_setup *setup, size_t *bytes) {
    const gwi_corner_index *index = NULL;
    GWI_TRY(gwi_corners_need(gwi_corners_backend(setup->strategy), setup, GWI_TABLE, &index));
    *bytes = index->bytes;
    return GW_OK;
}

// ---- Answers

double gwi_corners_exact_cost(uint32_t cost, uint32_t diagonal_steps) {
    GWI_ASSERT((cost - diagonal_steps * GWI_DIAGONAL) % GWI_STRAIGHT == 0);
    const uint32_t straight_steps = (cost - diagonal_steps * GWI_DIAGONAL) / GWI_STRAIGHT;
    return straight_steps + diagonal_steps * GWI_ROOT_TWO;
}

gw_status gwi_corners_too_long(const gwi_setup *setup) {
    return gwi_fail(GW_UNSUPPORTED, "%s does not support searches that cost more than %d",
                    setup->strategy->info.name, GWI_CEILING / GWI_STRAIGHT);
}

void gwi_corners_unwind(const gwi_position *turn_list, size_t count, gw_point *waypoints) {
    for (size_t i = 0; i < count; i++)
        waypoints[i] = gwi_point_of(turn_list[count - 1 - i]);
}

static size_t view_index(const gwi_layer *layer, gwi_position position) {
    return (size_t)gwi_position_y(position) * (size_t)layer->width +
           (size_t)gwi_position_x(position);
}

void gwi_corners_show_costs(const gwi_task *task, gwi_corner_state state, float *costs,
                            uint8_t *marks) {
    const gwi_layer *layer = task->setup->layer;
    const size_t cells = (size_t)layer->width * (size_t)layer->height;
    for (size_t i = 0; i < cells; i++)
        costs[i] = INFINITY;
    memset(marks, 0, cells);
    for (uint32_t corner = 0; corner < state.count; corner++)
        if (state.costs[corner] != GWI_FAR)
            costs[view_index(layer, state.positions[corner])] =
                (float)state.costs[corner] / GWI_STRAIGHT;
    costs[view_index(layer, gwi_position_of(*task->sources))] = 0;
    if (state.arrival.cost != GWI_FAR)
        costs[view_index(layer, gwi_position_of(task->targets[state.arrival.target]))] =
            (float)state.arrival.cost / GWI_STRAIGHT;
}

void gwi_corners_show_visit(const gwi_task *task, gwi_corner_state state, gwi_visit visit,
                            uint8_t *marks) {
    const uint32_t corner = gwi_arc_corner(visit.arc);
    if (state.costs[corner] == visit.cost)
        marks[view_index(task->setup->layer, state.positions[corner])] = GW_MARK_FRONTIER;
}
