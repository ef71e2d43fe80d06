#include "region_graph.h"

#include "engine/core/engine_state.h"
#include "engine/core/geometry.h"
#include "engine/core/status.h"

// ---- Vertices and arcs

static gw_status vertex_for(gwi_region_graph *graph, gwi_position component, int32_t *vertex) {
    GWI_TRY(gwi_key_table_lower(&graph->vertex_of, component, graph->vertex_of.count, NULL));
    *vertex = (int32_t)gwi_key_value(&graph->vertex_of, component);
    return GW_OK;
}

// An arc is kept as a point: from vertex x to vertex y.
static gw_status list_arcs(gwi_region_graph *graph, const gwi_region_tree *tree,
                           const gwi_links *links, gwi_points *arcs) {
    gwi_position here = GWI_NOWHERE, from = GWI_NOWHERE, last_from = GWI_NOWHERE,
                 last_to = GWI_NOWHERE;
    GWI_COUNT_WORK(16 * links->count);
    for (uint32_t i = 0; i < links->count; i++) {
        const gwi_link *link = &links->lists[0].items[i];
        if (link->here != here)
            from = gwi_component_of(tree, gwi_point_of(link->here));
        here = link->here;
        const gwi_position to = gwi_component_of(tree, gwi_point_of(link->there));
        if (from == to || (from == last_from && to == last_to))
            continue;
        last_from = from;
        last_to = to;
        gw_point arc;
        GWI_TRY(vertex_for(graph, from, &arc.x));
        GWI_TRY(vertex_for(graph, to, &arc.y));
        GWI_TRY(gwi_points_add(arcs, arc));
    }
    return GW_OK;
}

// Sorts the arcs by the vertex that they leave or, if `reversed`, enter.
static void index_arcs(const gwi_points *arcs, uint32_t vertices, bool reversed, uint32_t *first,
                       uint32_t *ends) {
    memset(first, 0, (vertices + 1) * sizeof *first);
    for (size_t i = 0; i < arcs->count; i++)
        first[reversed ? arcs->items[i].y : arcs->items[i].x]++;
    for (uint32_t vertex = 1; vertex <= vertices; vertex++)
        first[vertex] += first[vertex - 1];
    for (const gw_point *arc = arcs->items; arc < arcs->items + arcs->count; arc++)
        ends[--first[reversed ? arc->y : arc->x]] = (uint32_t)(reversed ? arc->x : arc->y);
}

// ---- Strongly connected sets

typedef struct walk {
    const uint32_t *first, *ends;
    uint32_t *next_arc; // For each vertex, or UINT32_MAX until it is reached.
    uint32_t *stack;
    uint32_t *left; // The vertices in the order that the walk has left them.
    uint32_t left_count;
} walk;

static void walk_from(walk *state, uint32_t root) {
    if (state->next_arc[root] != UINT32_MAX)
        return;
    state->next_arc[root] = state->first[root];
    state->stack[0] = root;
    for (size_t depth = 1; depth > 0;) {
        const uint32_t vertex = state->stack[depth - 1];
        GWI_COUNT_WORK(1);
        if (state->next_arc[vertex] == state->first[vertex + 1]) {
            state->left[state->left_count++] = state->stack[--depth];
            continue;
        }
        const uint32_t next = state->ends[state->next_arc[vertex]++];
        if (state->next_arc[next] == UINT32_MAX) {
            state->next_arc[next] = state->first[next];
            state->stack[depth++] = next;
        }
    }
}

// Each walk against the arcs, from the vertex that a walk along them left last, covers one set.
static void find_regions(gwi_region_graph *graph, const gwi_points *arcs, uint32_t *scratch) {
    const size_t count = graph->count;
    uint32_t *order = scratch + 2 * count, *members = order + count, *first = members + count;
    walk state = {graph->first_arc, graph->arcs, scratch, scratch + count, order, 0};
    memset(state.next_arc, 0xFF, count * sizeof *scratch);
    for (uint32_t vertex = 0; vertex < count; vertex++)
        walk_from(&state, vertex);
    index_arcs(arcs, graph->count, true, first, first + count + 1);
    state = (walk){first, first + count + 1, scratch, scratch + count, members, 0};
    memset(state.next_arc, 0xFF, count * sizeof *scratch);
    for (size_t i = count; i-- > 0;) {
        state.left_count = 0;
        walk_from(&state, order[i]);
        gwi_position name = GWI_NOWHERE;
        for (uint32_t k = 0; k < state.left_count; k++)
            name = GWI_MIN(name, graph->components[members[k]]);
        for (uint32_t k = 0; k < state.left_count; k++)
            graph->regions[members[k]] = name;
        graph->merged += state.left_count ? state.left_count - 1 : 0;
    }
    for (const gw_point *arc = arcs->items; arc < arcs->items + arcs->count; arc++)
        graph->one_way |= graph->regions[arc->x] != graph->regions[arc->y];
}

// A long ledge is many links between the same two components, and every walk would pay for each.
static void drop_repeated_arcs(gwi_region_graph *graph, uint32_t *last_from) {
    memset(last_from, 0xFF, graph->count * sizeof *last_from);
    uint32_t kept = 0;
    for (uint32_t vertex = 0; vertex < graph->count; vertex++) {
        const uint32_t first = graph->first_arc[vertex], end = graph->first_arc[vertex + 1];
        graph->first_arc[vertex] = kept;
        for (uint32_t arc = first; arc < end; arc++) {
            const uint32_t to = graph->arcs[arc];
            if (last_from[to] != vertex)
                graph->arcs[kept++] = to;
            last_from[to] = vertex;
        }
    }
    graph->first_arc[graph->count] = kept;
}

static gw_status build_from_arcs(gwi_region_graph *graph, const gwi_points *arcs) {
    const gwi_key_table *vertices = &graph->vertex_of;
    const size_t count = graph->count = (uint32_t)vertices->count;
    graph->components = gwi_alloc(arcs->allocator, 3 * count + 1 + arcs->count, sizeof(uint32_t));
    uint32_t *scratch = gwi_alloc(arcs->allocator, 5 * count + 1 + arcs->count, sizeof(uint32_t));
    const bool allocated = graph->components && scratch;
    if (allocated) {
        graph->regions = graph->components + count;
        graph->first_arc = graph->regions + count;
        graph->arcs = graph->first_arc + count + 1;
        for (size_t slot = 0; slot < vertices->slots; slot++)
            if (vertices->keys[slot] != GWI_NO_KEY)
                graph->components[vertices->values[slot]] = vertices->keys[slot];
        index_arcs(arcs, graph->count, false, graph->first_arc, graph->arcs);
        drop_repeated_arcs(graph, scratch);
        find_regions(graph, arcs, scratch);
    }
    gwi_free(scratch);
    return allocated ? GW_OK : GW_OUT_OF_MEMORY;
}

gw_status gwi_region_graph_build(gwi_region_graph *graph, const gwi_region_tree *tree,
                                 const gwi_layer *layer) {
    gwi_region_graph_empty(graph);
    if (!layer->link_set || tree->components < 2)
        return GW_OK;
    gwi_points arcs = {.allocator = graph->vertex_of.allocator = layer->engine->allocator};
    gw_status status = list_arcs(graph, tree, gwi_layer_links(layer), &arcs);
    if (status == GW_OK && arcs.count)
        status = build_from_arcs(graph, &arcs);
    gwi_free(arcs.items);
    return status;
}

void gwi_region_graph_empty(gwi_region_graph *graph) {
    gwi_free(graph->vertex_of.values);
    gwi_free(graph->components);
    *graph = (gwi_region_graph){0};
}

gw_status gwi_components_from(const gwi_region_graph *graph, gwi_position component,
                              gwi_key_table *reached) {
    GWI_TRY(gwi_key_table_lower(reached, component, 0, NULL));
    const uint64_t root = gwi_key_value(&graph->vertex_of, component);
    if (root == UINT64_MAX)
        return GW_OK;
    const size_t count = graph->count;
    uint32_t *scratch = gwi_alloc(reached->allocator, 3 * count, sizeof *scratch);
    if (!scratch)
        return GW_OUT_OF_MEMORY;
    walk state = {
        graph->first_arc, graph->arcs,         memset(scratch, 0xFF, count * sizeof *scratch),
        scratch + count,  scratch + 2 * count, 0};
    walk_from(&state, (uint32_t)root);
    gw_status status = GW_OK;
    for (uint32_t i = 0; i < state.left_count && status == GW_OK; i++)
        status = gwi_key_table_lower(reached, graph->components[state.left[i]], 0, NULL);
    gwi_free(scratch);
    return status;
}
